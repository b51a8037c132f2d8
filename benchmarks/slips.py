"""Measures how often a slip is located. `python -m benchmarks.slips SET [WORD]` lists each one."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from difflib import SequenceMatcher
from pathlib import Path

from autograder.course.config import read_toml
from benchmarks.grades import Graded, graded

SETS = Path(__file__).with_name("slip_sets")
REPORTED = "fresh"  # the others were tuned on


def faulty_lines(right: str, wrong: str) -> set[int]:
    """The lines of `wrong` that differ. Where one is only missing, the line before the gap."""
    matcher = SequenceMatcher(None, right.splitlines(), wrong.splitlines(), autojunk=False)
    changes = [(low, high) for tag, _, _, low, high in matcher.get_opcodes() if tag != "equal"]
    return {line for low, high in changes for line in range(low + 1, high + 1) or [low]}


def trials(name: str, word: str = "") -> Iterator[tuple[str, dict[str, str], Graded]]:
    """Yield what became of each slip of a set."""
    table = read_toml(SETS / f"{name}.toml")
    labelled = (
        slip | {"label": f"{slip['program']}:{number}:"}
        for number, slip in enumerate(table["slips"])
    )
    chosen = [slip for slip in labelled if any(each in slip["label"] for each in word.split(","))]
    with ProcessPoolExecutor() as pool:
        yield from pool.map(_trial, chosen, (table["programs"][slip["program"]] for slip in chosen))


def _trial(slip: dict[str, str], program: dict[str, str]) -> tuple[str, dict[str, str], Graded]:
    wrong = program["source"].replace(slip["old"], slip["new"])
    result, lines = graded(program["part"], wrong), faulty_lines(program["source"], wrong)
    near = any(abs(first - line) <= 1 for _, first in result.named[:1] for line in lines)
    outcome = "located" if near else "elsewhere" if result.named else "no line"
    return outcome, slip | {"lines": str(sorted(lines))}, result


def slips(folder: Path) -> str:
    programs = read_toml(SETS / f"{REPORTED}.toml")["programs"].values()
    full = sum(graded(each["part"], each["source"]).share >= 1 for each in programs)
    return f"{summary(list(trials(REPORTED)))} Full marks: {full} of {len(programs)} programs."


def summary(done: list[tuple[str, dict[str, str], Graded]]) -> str:
    counts = Counter(outcome for outcome, _, _ in done)
    shares = ", ".join(f"{key} {counts[key]} ({counts[key] / len(done):.0%})" for key in counts)
    return f"{len(done)} slips: {shares}."


if __name__ == "__main__":
    done = []
    for outcome, slip, result in trials(sys.argv[1], "".join(sys.argv[2:])):
        done.append((outcome, slip, result))
        print(
            f"{outcome:9} {slip['label']} {result.named or result.ids} for {slip['lines']}, "
            f"{result.share:.0%}, {result.seconds:.1f} s: {slip['about']}",
            flush=True,
        )
    print(summary(done))
