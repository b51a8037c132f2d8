"""How well the local guide to a student's tests agrees with the grader."""

from __future__ import annotations

import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import psutil

from autograder import ROOT
from autograder.course.config import read_toml
from autograder.course.loading import load_config
from autograder.parts.tests.implementations import CORRECT
from autograder.parts.tests.scoring import examine
from autograder.parts.tests.suite_runner import Suite
from autograder.release import contents
from autograder.sandbox import Sandbox
from support.checks.grading.loop import judge
from support.checks.part import Context
from support.checks.student import Clock, Limits, Submission
from support.lab.own_folder import local_context

SUITES = Path(__file__).with_name("student_tests")
GIVEN = "informed_search.py"
CODE_FILES = ("search.py", "eight_puzzle.py")


@dataclass(frozen=True)
class Comparison:
    name: str
    valid: set[str]  # by the grader's word
    invalid: set[str]
    flagged: set[str]  # by the guide
    seconds: float  # of CPU, for the guide


def guide(folder: Path, suites: str = "fresh") -> str:
    found = list(comparisons(folder, suites))
    invalid, valid = sum(len(e.invalid) for e in found), sum(len(e.valid) for e in found)
    right = sum(len(each.flagged & each.invalid) for each in found)
    wrong = sum(len(each.flagged & each.valid) for each in found)
    seconds = [each.seconds for each in found]
    return (
        f"{len(found)} suites: {right} of {invalid} invalid tests flagged ({right / invalid:.0%}), "
        f"and {wrong} of {valid} valid ones. CPU: median {statistics.median(seconds):.1f} s, "
        f"at most {max(seconds):.1f} s."
    )


def comparisons(folder: Path, suites: str, thorough: bool = True) -> Iterator[Comparison]:
    solution = {name: (ROOT / "solution" / name).read_text("utf-8") for name in CODE_FILES}
    given = {GIVEN: (ROOT / "solution" / GIVEN).read_text("utf-8")}
    programs = cycle([*read_toml(SUITES / "code.toml").values(), solution])
    for name, files in read_toml(SUITES / f"{suites}.toml").items():
        for path, text in (given | files | next(programs)).items():
            (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / name / path).write_text(text, encoding="utf-8")
        yield _compare(folder / name, thorough)


def _compare(folder: Path, thorough: bool) -> Comparison:
    with closing(Sandbox(folder, Limits())) as sandbox:
        submission = Submission(folder, {name: name for name in CODE_FILES})
        context = Context(submission, sandbox.launch, Limits(), Clock(float("inf")))
        with closing(Suite(context)) as suite:
            report = examine(suite, CORRECT, ())
    course, began = contents.assignment(load_config()), _cpu_seconds()
    with closing(local_context(folder, course)) as context:
        round = course.round("tests", quick=not thorough)
        _, freedoms, _ = judge(round, context, 300).verdicts
    return Comparison(
        folder.name,
        report.valid,
        set(report.invalid),
        set(freedoms.data["invalid"]) if freedoms else set(),
        _cpu_seconds() - began,
    )


def _cpu_seconds() -> float:
    times = psutil.Process().cpu_times()
    return time.process_time() + times.children_user + times.children_system
