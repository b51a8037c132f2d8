"""What the search homework is as a whole: its mazes, its background text, its answers."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence

from autograder import ROOT, StaffError
from autograder.course.config import Config
from autograder.course.homework import Homework, Noted, OralCheck
from support.checks import Context, Part

TRIAL_SECONDS = 120


def is_used(config: Config) -> bool:
    return any(not config.own_folder(name) or _is_search(config, name) for name in config.on)


def is_maze(path: str) -> bool:
    from support.maze import Maze  # and with it numpy, which grading may never need

    try:
        Maze.load(path)
    except ValueError:
        return False
    return True


def find_searches(code: Mapping[str, str], config: Config) -> list[str]:
    """Name each function that finds a path, unless it is the kind of search that is given."""
    if not written_searches(config):
        return []
    start = f"import sys; sys.path[0] = {str(ROOT)!a}; import {__name__}.trial as t; t.main()"
    with tempfile.TemporaryDirectory() as folder:
        try:
            done = subprocess.run(
                [sys.executable, "-B", "-c", start],
                input=json.dumps(dict(code)).encode(),
                cwd=folder,
                capture_output=True,
                timeout=TRIAL_SECONDS,
                check=True,
            )
        except subprocess.SubprocessError as error:
            last = (getattr(error, "stderr", None) or b"").decode(errors="replace")[-300:]
            raise StaffError(f"could not try the handout's code for answers:\n{last}") from None
    return [
        f"{file} holds {function}, which finds paths as {kind} does: hide it with markers, "
        f"or set `given = true` under [parts.{kind}]"
        for file, function, kind in json.loads(done.stdout.splitlines()[-1])
        if kind not in config.given
    ]


def written_searches(config: Config) -> list[str]:
    return [name for name in config.enabled if _is_search(config, name)]


def oral_check(
    context: Context, parts: Mapping[str, Part], found: Mapping[str, Sequence[Noted]], seed: str
) -> OralCheck:
    from autograder.parts.homework import oral  # which no other command needs

    return oral.oral_check(context, parts, found, seed)


def _is_search(config: Config, name: str) -> bool:
    return hasattr(config.public_part(name), "algorithms")


HOMEWORK = Homework(is_used, "mazes", is_maze, find_searches, written_searches, oral_check)
