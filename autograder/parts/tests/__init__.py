"""Scores the student's tests by the planted faults that they catch."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace

from autograder.parts.tests import feedback, mutants
from autograder.parts.tests.implementations import FAULTY
from autograder.parts.tests.mutants import GROUPS
from autograder.parts.tests.scoring import SuiteReport, examine
from autograder.parts.tests.suite_runner import Suite
from support.checks import Context, Verdict
from support.checks.parts import tests
from support.checks.parts.tests.reading import TooManyTests, uncollected

CHECKS = tuple(GROUPS.values())
GIVEN_FILES = {
    "test_search.py": ("bfs", "dfs", "astar", "statistics"),
    "test_eight_puzzle.py": ("puzzle",),
}


def grade(context: Context) -> list[Verdict | None]:
    context.close()  # the other workers are not needed meanwhile
    faulty = mutants.planted(context.settings, context.settings.written)
    every = mutants.implementations(context.settings)
    correct = [each for each in every if each.correct]
    own = [*dict.fromkeys(each.own for each in every if each.own)]  # in the order of their checks
    with closing(Suite(context, own)) as suite:
        try:
            report = examine(suite, correct, faulty) if suite.files else SuiteReport()
        except TooManyTests:
            report = SuiteReport(too_many=True)
    if not report.too_many:
        report.uncollected = uncollected(context.submission.folder, suite.files)
    words = feedback.OwnWords(context.submission.folder)
    overview = feedback.overview(report, words)
    diagnosis = None if report.caught and not report.lucky else feedback.why_nothing(report)
    nothing_valid = Verdict(0, overview, diagnosis)
    not_begun = _not_begun(report, overview) if set(suite.files) <= GIVEN_FILES.keys() else {}
    verdicts: list[Verdict | None] = []
    for group in (*GROUPS, *(each.part for each in own)):
        planted = [each for each in faulty if each.group == group]
        caught = [each.name for each in planted if each.name in report.caught]
        data = {"caught": caught, "survived": [e.name for e in planted if e.name not in caught]}
        if not planted:
            verdicts.append(None)
        elif not report.valid - report.idle:
            verdicts.append(replace(nothing_valid, data=data))
        elif group in not_begun:
            verdicts.append(replace(not_begun[group], data=data))
        else:
            credit, text = len(caught) / len(planted), feedback.group_report(planted, report, words)
            named = None if any(verdicts) else diagnosis
            verdicts.append(Verdict(credit, text, named, data, preface=overview))
    return verdicts


def _not_begun(report: SuiteReport, preface: str) -> dict[str, Verdict]:
    """Find the groups whose given test file is still unwritten, and which no other test covers."""
    verdicts: dict[str, Verdict] = {}
    for file, groups in GIVEN_FILES.items():
        tests = {test for test in (*report.valid, *report.failing) if test.startswith(f"{file}::")}
        covered = any(name.partition("-")[0] in groups for name in report.caught)
        if report.caught and tests and tests <= set(report.unwritten) and not covered:
            verdict = Verdict(0, f"{file} is not written yet.", "not-written", preface=preface)
            verdicts |= dict.fromkeys(groups, verdict)
    return verdicts


PART = replace(
    tests.PART,
    checks=CHECKS,
    grade=grade,
    quick_grade=None,
    mistakes=feedback.NOTHING_CAUGHT | {each.name: each.about for each in FAULTY},
    validate_mutant=mutants.read_own,
    samples=mutants.samples,
)
