"""Scores the student's tests by the planted faults that they catch."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace

from autograder.parts.tests import feedback, mutants
from autograder.parts.tests.implementations import CORRECT, FAULTY
from autograder.parts.tests.mutants import GROUPS
from autograder.parts.tests.running import OverTheLimit, Suite
from autograder.parts.tests.scoring import Findings, examine
from support.checks.part import Context, Verdict
from support.checks.parts import tests

CHECKS = tuple(GROUPS.values())


def grade(context: Context) -> list[Verdict | None]:
    context.close()  # the other workers are not needed meanwhile
    faulty = mutants.planted(context.settings, context.parts)
    with closing(Suite(context)) as suite:
        try:
            findings = examine(suite, CORRECT, faulty) if suite.files else Findings()
        except OverTheLimit:
            findings = Findings(too_many=True)
    words = feedback.OwnWords(context.submission.folder)
    overview = feedback.overview(findings, words)
    diagnosis = None if findings.caught else feedback.why_nothing(findings)
    verdicts: list[Verdict | None] = []
    for group in GROUPS:
        planted = [each for each in faulty if each.group == group]
        caught = [each.name for each in planted if each.name in findings.caught]
        data = {"caught": caught, "survived": [e.name for e in planted if e.name not in caught]}
        if not planted:
            verdicts.append(None)
        elif not findings.valid - findings.idle:
            verdicts.append(Verdict(0, overview, diagnosis, data))
        else:
            first = not any(verdicts)
            text = f"{overview}\n\n" * first + feedback.group_report(planted, findings, words)
            verdicts.append(
                Verdict(len(caught) / len(planted), text, diagnosis if first else None, data)
            )
    return verdicts


PART = replace(
    tests.PART,
    checks=CHECKS,
    grade=grade,
    mistakes=feedback.NOTHING_CAUGHT | {each.name: each.about for each in FAULTY},
    validate_mutant=mutants.read_own,
    samples=mutants.samples,
)
