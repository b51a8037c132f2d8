"""Prints each speed and memory figure. `python -m benchmarks grade check` prints only those."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from autograder import ROOT
from autograder.course.files import Files, read_folder, write_files
from autograder.course.loading import load_config
from autograder.course.stencil import stencil
from autograder.parts.tests.implementations import CORRECT, FAULTY
from autograder.release import contents
from benchmarks.classes import batch
from benchmarks.drafts import drafts
from benchmarks.feedback import shrinking, viewer
from benchmarks.guide import guide
from benchmarks.heuristics import heuristics
from benchmarks.measuring import run, seconds, watched
from benchmarks.slips import slips
from benchmarks.suites import forked_verdicts, usual_verdicts
from benchmarks.typos import typos
from support.checks.parts import astar, bfs, dfs
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import Algorithm, Run

SEARCHLAB = [sys.executable, "-m", "autograder.cli"]
GRADE = [*SEARCHLAB, "grade", str(ROOT / "solution")]


def solved() -> Files:
    solution = read_folder(ROOT / "solution")
    return {name: solution[name] for name in stencil(load_config().enabled)}


def suite(folder: Path) -> str:
    write_files(folder, {name: data for name, data in solved().items() if name.startswith("test_")})
    every = [*CORRECT, *FAULTY]
    verdicts = {}

    def way(function: Callable[..., object]) -> None:
        verdicts[function] = function(folder, every)

    usual, ours = seconds(partial(way, usual_verdicts), partial(way, forked_verdicts), repeat=3)
    if verdicts[usual_verdicts] != verdicts[forked_verdicts]:
        raise AssertionError("the two ways disagree")
    return (
        f"{len(every)} implementations, same verdicts: {usual / ours:.1f}x faster than a pytest "
        f"for each ({ours:.2f} s, {usual:.1f} s)."
    )


def grade(folder: Path) -> str:
    write_files(folder, solved())
    pytest = [sys.executable, "-m", "pytest", "-q"]
    usual, ours = seconds(
        lambda: [run(pytest, folder) for _ in range(36)], partial(run, GRADE), repeat=5
    )
    times = f"{ours:.2f} s, {usual:.1f} s"
    return f"{usual / ours:.1f}x faster than 36 pytest runs ({times})."


def check(folder: Path) -> str:
    write_files(folder, contents.handout(load_config()) | solved())
    lab = partial(run, [sys.executable, "lab.py", "check", "bfs", "dfs", "astar"], folder)
    ours, bare = seconds(lab, partial(run, [sys.executable, "-c", "pass"]), repeat=21)
    cases = sum(len(each.cases([""])) for part in (bfs, dfs, astar) for each in part.CHECKS)
    return (
        f"{cases} cases in {ours / bare:.1f}x the time of `python -c pass` "
        f"({ours * 1000:.0f} ms, {bare * 1000:.1f} ms)."
    )


def memory(folder: Path) -> str:
    peak = max(watched(GRADE, every=0.005)[1] for _ in range(3))
    return f"{peak:.0f} MB at the peak of a grade, all processes."


def judging(folder: Path) -> str:
    def judge_a_record(algorithm: Algorithm, size: int) -> Callable[[], None]:
        """Any of the searches may expand a binary tree with these costs in this order."""
        edges = {s: {t: 1.0 for t in (2 * s, 2 * s + 1) if t <= size} for s in range(1, size + 1)}
        order = sorted(edges, key=bin) if algorithm.stack else list(edges)
        stats: dict[str, float | str] = {"states_expanded": size, "max_frontier_size": 1}

        def work() -> None:
            if "order" in judge(
                Run(algorithm, Case("", edges, 1, frozenset()), order, stats=stats)
            ):
                raise AssertionError("the record was not replayed to its end")

        return work

    ratios = []
    for algorithm in (bfs.BFS, dfs.DFS, astar.ASTAR):
        short, long = seconds(*(judge_a_record(algorithm, n) for n in (2_000, 20_000)), repeat=15)
        ratios.append(f"{algorithm.name} {long / short:.1f}x")
    return f"20,000 expansions against 2,000: {', '.join(ratios)}."


if __name__ == "__main__":
    # As on a student's machine: bytecode is cached, and pytest has no plugins to load.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    FIGURES = {
        figure.__name__: figure
        for figure in (
            suite,
            grade,
            check,
            memory,
            judging,
            shrinking,
            viewer,
            slips,
            drafts,
            typos,
            guide,
            heuristics,
            batch,
        )
    }
    if not set(sys.argv[1:]) <= FIGURES.keys():
        sys.exit(f"Choose from: {', '.join(FIGURES)}")
    for name in sys.argv[1:] or FIGURES:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"{name:10} {FIGURES[name](Path(scratch))}", flush=True)
