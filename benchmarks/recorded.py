"""Holds a change to the recorded results of the mutants, the correct programs and faulty ones.

`python -m benchmarks.recorded` lists each difference, and exits with 1 if there is one.
`--write` records the present results, after a change that is meant to move marks.
"""

from __future__ import annotations

import json
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from autograder import ROOT
from autograder.course.config import read_toml
from autograder.course.loading import load_config
from autograder.grading import grade
from autograder.grading.results import to_gradescope
from autograder.parts.tests.implementations import CORRECT, FAULTY, FILES

RECORD = Path(__file__).with_name("recorded.json")
EVERY = 4  # of the planted slips, one in so many is recorded
#: Faults in the parts that have no mutants, as (part, file, old text, new text).
OTHER_FAULTS = (
    ("variants", "more_search.py", "min(least, beyond)", "max(least, beyond)"),
    ("formulations", "formulations.py", "all(peg == self.pegs", "any(peg == self.pegs"),
    ("table", "search.py", "g + problem.heuristic(state)", "g"),
    ("bfs", "search.py", "while frontier:", "while frontier"),
    ("puzzle", "eight_puzzle.py", "moved = list(tiles)", "moved = lst(tiles)"),
    ("tests", "test_search.py", "assert ", "assert not "),
)

Program = tuple[str, str, dict[str, str]]  # its name, the part to grade and its files


def programs() -> Iterator[Program]:
    solution, stencil = (
        {path.name: path.read_text(encoding="utf-8") for path in (ROOT / folder).glob("*.*")}
        for folder in ("solution", "stencil")
    )
    for part in load_config().parts:
        yield "solution", part, solution
        yield "stencil", part, stencil
    for each in (*CORRECT, *FAULTY):
        for part in each.parts[:1]:
            yield each.name, part, {FILES[part]: each.source(part)}
    planted = read_toml(Path(__file__).with_name("slip_sets") / "tuning-2.toml")
    for number, slip in enumerate(planted["slips"][::EVERY]):
        program = planted["programs"][slip["program"]]
        source = program["source"].replace(slip["old"], slip["new"])
        yield f"slip {number * EVERY}", program["part"], {FILES[program["part"]]: source}
    for part, file, old, new in OTHER_FAULTS:
        yield new, part, solution | {file: solution[file].replace(old, new)}


def result_of(program: Program) -> dict[str, Any]:
    """Return the score, the checks that fail, and each fault with its line and price."""
    _, part, files = program
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        result = to_gradescope(grade(Path(folder), load_config(), [part]))
    whole, *checks = result["tests"]
    failing = [test["extra_data"]["check"] for test in checks if test["status"] == "failed"]
    findings = [[f["id"], f.get("line"), f["points"]] for f in whole["extra_data"]["findings"]]
    return {"score": result["score"], "failing": failing, "findings": findings}


def main() -> int:
    every = list(programs())
    with ProcessPoolExecutor() as pool:
        names = (f"{part}: {name}" for name, part, _ in every)
        results = dict(zip(names, pool.map(result_of, every), strict=True))
    if "--write" in sys.argv:
        lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(results[name])}" for name in results)
        RECORD.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    recorded = json.loads(RECORD.read_bytes())
    changed = [name for name in results if results[name] != recorded.get(name)]
    for name in changed:
        print(f"{name}\n  recorded {recorded.get(name)}\n  now      {results[name]}")
    print(f"{len(changed)} of {len(results)} results differ from the record.")
    return int(bool(changed))


if __name__ == "__main__":
    sys.exit(main())
