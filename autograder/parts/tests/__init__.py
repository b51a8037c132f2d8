"""Scores the student's tests by the planted faults that they catch."""

from __future__ import annotations

from contextlib import closing

from autograder.parts.tests import feedback
from autograder.parts.tests.implementations import CORRECT, FAULTY
from autograder.parts.tests.running import Suite
from autograder.parts.tests.scoring import Findings, examine
from support.checks.part import Check, Context, Verdict

FILE = None
UNSEEN = False
GROUPS = {
    "bfs": Check("catch faults in bfs", 4),
    "dfs": Check("catch faults in dfs", 4),
    "astar": Check("catch faults in astar", 8),
    "statistics": Check("catch faults in the statistics", 3),
    "puzzle": Check("catch faults in the eight puzzle", 6),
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
