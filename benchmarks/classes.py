"""How a class's first run and its regrade scale."""

from __future__ import annotations

import csv
import sys
from itertools import cycle, islice
from pathlib import Path

from autograder import ROOT
from autograder.course.config import DEFAULT
from autograder.course.files import Files, read_folder
from autograder.course.loading import load_config
from autograder.parts.tests.implementations import CORRECT, FAULTY, FILES
from benchmarks.measuring import watched
from support.checks.files import write_atomically

SMALL, LARGE = 30, 300


def batch(folder: Path, small: int = SMALL, large: int = LARGE) -> str:
    """The large class is the small one over again, so that only the size differs."""
    kinds = _kinds(small)
    for size in (small, large):
        for number, files in enumerate(islice(cycle(kinds), size)):
            for name, content in files.items():
                write_atomically(folder / f"class-{size}" / f"student-{number}" / name, content)
    new_policy = folder / "new-policy.toml"
    text = DEFAULT.read_text(encoding="utf-8").replace("points = 15", "points = 16")
    write_atomically(new_policy, text.replace("[late]\nenabled = false", "[late]\nenabled = true"))

    def measure(size: int, config: Path, jobs: int = 2) -> tuple[float, float]:
        command = [sys.executable, "-m", "autograder.cli", "batch", f"{folder}/class-{size}"]
        out = folder / f"out-{size}-{jobs}"
        figures = watched([*command, f"--out={out}", f"--config={config}", f"--jobs={jobs}"], 0.1)
        with (out / "gradebook.csv").open(encoding="utf-8-sig") as file:
            scores = [float(row["score"]) for row in csv.DictReader(file)]
        if len(scores) != size or max(scores) != load_config(config).total_points:
            raise AssertionError("the class was not graded under these points")
        return figures

    one_core, _ = measure(small, DEFAULT, jobs=1)
    (few, few_mb), (many, many_mb) = measure(small, DEFAULT), measure(large, DEFAULT)
    (few_again, _), (again, again_mb) = measure(small, new_policy), measure(large, new_policy)
    return (
        f"A regrade of {large} under new points and late policy is {many / again:.0f}x faster than "
        f"the first run ({again:.1f} s and {again_mb:.0f} MB, {many:.0f} s). "
        f"{large} take {many / few:.1f}x the time of {small} ({again / few_again:.1f}x in a "
        f"regrade) and {many_mb / few_mb:.2f}x the memory ({many_mb:.0f} MB). "
        f"2 cores grade at {one_core / few:.2f}x the rate of 1."
    )


def _kinds(amount: int) -> list[Files]:
    """Return the solution, the stencil, and an even sample of the other implementations."""
    blank, solution = load_config().stencil.starter, read_folder(ROOT / "solution")
    solved = {name: solution.get(name, content) for name, content in blank.items()}
    others = [each for each in (*CORRECT, *FAULTY) if each.parts]
    sample = (others[index * len(others) // (amount - 2)] for index in range(amount - 2))
    edited = [{FILES[each.parts[0]]: each.source(each.parts[0]).encode()} for each in sample]
    return [solved, blank, *(solved | files for files in edited)]
