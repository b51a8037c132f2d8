"""The search homework as a whole. `Homework` in course/parts.py lists what the engine uses."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import cast

from autograder import ROOT, StaffError
from support.checks.part import Context, Part, Table

EXAMPLES = "mazes"
SECONDS = 120  # to try all of a handout's functions


def is_search(part: Part) -> bool:
    return hasattr(part, "algorithms")


def is_example(path: Path) -> bool:
    from support.maze import Maze  # and with it numpy, which grading may never need

    try:
        Maze.load(path)
    except ValueError:
        return False
    return True


def breaks_a_rule(context: Context, part: Part, cases: Sequence[Table]) -> bool:
    """Run a part's search on a course's own cases alone, and say whether it goes wrong on any."""
    from support.checks.parts.searches import own_cases, rules, run
    from support.checks.parts.searches.part import SearchPart

    [algorithm] = cast(SearchPart, part).algorithms
    graphs = [each for case in map(own_cases.read, cases) for each in (case, case.mirrored())]
    return any(map(rules.judge, run.perform(context.student(algorithm.file), algorithm, graphs)))


def find_searches(code: Mapping[str, str], given: Collection[str]) -> list[str]:
    """Name each function that finds a path, unless it is the kind of search that is given."""
    start = (
        f"import sys; sys.path[0] = {str(ROOT)!a}; import {__name__}.path_finders as p; p.main()"
    )
    with tempfile.TemporaryDirectory() as folder:
        try:
            done = subprocess.run(
                [sys.executable, "-B", "-c", start],
                input=json.dumps(dict(code)).encode(),
                cwd=folder,
                capture_output=True,
                timeout=SECONDS,
                check=True,
            )
        except subprocess.SubprocessError as error:
            last = (getattr(error, "stderr", None) or b"").decode(errors="replace")[-300:]
            raise StaffError(f"could not try the handout's code for answers:\n{last}") from None
    return [
        f"{file} holds {function}, which finds paths as {kind} does: hide it with markers, "
        f"or set `given = true` under [parts.{kind}]"
        for file, function, kind in json.loads(done.stdout.splitlines()[-1])
        if kind not in given
    ]
