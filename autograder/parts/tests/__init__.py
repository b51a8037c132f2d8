"""Scores the student's tests by the planted faults that they catch."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace

from autograder import StaffError
from autograder.parts.tests import feedback
from autograder.parts.tests.implementations import CORRECT, FAULTY, FILES
from autograder.parts.tests.running import Suite
from autograder.parts.tests.scoring import Findings, examine
from support.checks.part import Check, Context, Sample, Settings, Verdict
from support.checks.parts import tests

GROUPS = {
    "bfs": Check("catch faults in bfs", 4, id="bfs"),
    "dfs": Check("catch faults in dfs", 4, id="dfs"),
    "astar": Check("catch faults in astar", 8, id="astar"),
    "statistics": Check("catch faults in the statistics", 3, id="statistics"),
    "puzzle": Check("catch faults in the eight puzzle", 6, id="puzzle"),
}
CHECKS = tuple(GROUPS.values())


def grade(context: Context) -> list[Verdict | None]:
    context.close()  # the other workers are not needed meanwhile
    # Students cannot be asked to test what they were not asked to write.
    faulty = [each for each in FAULTY if set(each.parts) & set(context.parts)] or list(FAULTY)
    with closing(Suite(context)) as suite:
        findings = examine(suite, CORRECT, faulty) if suite.files else Findings()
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


def samples(settings: Settings) -> list[Sample]:
    """Offer each implementation as a submission, so that `verify` proves what it is said to be."""
    for each in (*CORRECT, *FAULTY):
        try:
            each.bytecode()
        except SyntaxError as error:
            raise StaffError(f"the implementation {each.name}: {error}") from None
    for mutant in FAULTY:
        if mutant.group not in GROUPS or not mutant.hint:
            raise StaffError(
                f"{mutant.name} needs a hint, and a name that starts with one of {[*GROUPS]}"
            )
    return [
        Sample(e.name, e.parts, {FILES[e.parts[0]]: e.source(e.parts[0])}, faulty=e in FAULTY)
        for e in (*CORRECT, *FAULTY)
        if e.parts
    ]


PART = replace(
    tests.PART,
    checks=CHECKS,
    grade=grade,
    mistakes=feedback.NOTHING_CAUGHT | {each.name: each.about for each in FAULTY},
    samples=samples,
)
