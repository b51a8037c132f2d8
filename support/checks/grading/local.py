"""Grades one part on a student's machine, with progress on the terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace

from support.checks.findings import Judgement
from support.checks.grading.assignment import Assignment
from support.checks.grading.loop import Round, grade_rounds
from support.checks.grading.report import Report
from support.checks.grading.stored import Stored
from support.checks.part import Context
from support.checks.points import total

LOOKING = "Looking for the faulty lines (Ctrl-C skips this)"


def check_part(
    assignment: Assignment, context: Context, round: Round
) -> Iterator[tuple[Judgement, Report]]:
    """Yield a part's result, and then again if its faults are located. Ctrl-C goes on without.

    Locating is done once for the same code, and so is a part that has no file of its own.
    """
    seconds, status = assignment.limits.deadline_seconds, Status()
    is_slow = round.part.file is None
    if is_slow and (known := Stored(context.submission, round).load()):
        yield known, _report(assignment, round, known)
        return
    results = grade_rounds([round], context, lambda: seconds, status.show)
    _, judgement = next(results)
    yield judgement, _report(assignment, round, judgement)
    if is_slow and not context.deprecated:  # of which a later run would not hear
        Stored(context.submission, round).save(judgement)
    if is_slow or not judgement.findings:
        return

    stored = Stored(context.submission, round)
    if (located := stored.load()) and _credits(located) == _credits(judgement):
        located = replace(located, verdicts=judgement.verdicts)
    else:
        located = None
        with suppress(KeyboardInterrupt), closing(status):
            for _, found in results:
                located = found if assignment.slips.show_line else found.without_lines()
                stored.save(located)
    if located:
        yield located, _report(assignment, round, located)


def _credits(judgement: Judgement) -> list[float | None]:
    return [verdict.credit if verdict else None for verdict in judgement.verdicts]


def _report(assignment: Assignment, round: Round, judgement: Judgement) -> Report:
    # What only the grader can judge is not earned yet, so its points are not shared out.
    shares = round.part.shares(round.points, round.settings.weights)
    pairs = zip(shares, judgement.verdicts, strict=True)
    points = total(share for (_, share), verdict in pairs if verdict)
    return Report.of(replace(round, points=points), judgement, assignment.slips)


class Status:
    """A line on the terminal that is written over. In a log it is written once."""

    shown = False

    def show(self, share: float) -> None:
        if sys.stderr.isatty():
            print(f"\r{LOOKING} {min(share, 1):4.0%}", end="", file=sys.stderr, flush=True)
        elif not self.shown:
            print(LOOKING, file=sys.stderr, flush=True)
        self.shown = True

    def close(self) -> None:
        if self.shown and sys.stderr.isatty():
            print("\r" + " " * (len(LOOKING) + 7), end="\r", file=sys.stderr, flush=True)
