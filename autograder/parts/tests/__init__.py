"""Scores the student's tests by the planted faults that they catch."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace

from autograder.parts.tests import feedback, mutants
from autograder.parts.tests.implementations import FAULTY
from autograder.parts.tests.mutants import GROUPS
from autograder.parts.tests.scoring import SuiteReport, examine
from autograder.parts.tests.suite_runner import OverTheLimit, Suite
from support.checks import Context, Mistake, Verdict
from support.checks.parts import tests
from support.checks.parts.tests.uncollected import uncollected

CHECKS = tuple(GROUPS.values())


def grade(context: Context) -> list[Verdict | None]:
    context.close()  # the other workers are not needed meanwhile
    faulty = mutants.planted(context.settings, context.settings.written)
    correct, own = mutants.every_correct(context.settings), mutants.own_code(context.settings)
    with closing(Suite(context, own)) as suite:
        try:
            report = examine(suite, correct, faulty) if suite.files else SuiteReport()
        except OverTheLimit:
            report = SuiteReport(too_many=True)
    if not report.too_many:
        report.uncollected = uncollected(context.submission.folder, suite.files)
    words = feedback.OwnWords(context.submission.folder)
    overview = feedback.overview(report, words)
    diagnosis = None if report.caught and not report.lucky else feedback.why_nothing(report)
    nothing_valid = Verdict(0, overview, diagnosis)
    verdicts: list[Verdict | None] = []
    for group in (*GROUPS, *(each.part for each in own)):
        planted = [each for each in faulty if each.group == group]
        caught = [each.name for each in planted if each.name in report.caught]
        data = {"caught": caught, "survived": [e.name for e in planted if e.name not in caught]}
        if not planted:
            verdicts.append(None)
        elif not report.valid - report.idle:
            verdicts.append(replace(nothing_valid, data=data))
        else:
            credit, text = len(caught) / len(planted), feedback.group_report(planted, report, words)
            named = None if any(verdicts) else diagnosis
            verdicts.append(Verdict(credit, text, named, data, preface=overview))
    return verdicts


PART = replace(
    tests.PART,
    checks=CHECKS,
    grade=grade,
    quick_grade=None,
    mistakes=(
        *feedback.NOTHING_CAUGHT,
        *(Mistake(each.name, summary=each.about) for each in FAULTY),
    ),
    validate_mutant=mutants.read_own,
    samples=mutants.samples,
)
