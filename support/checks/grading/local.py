"""Grades one part on a student's machine, with progress on the terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from support.checks.findings import Judgement
from support.checks.grading.assignment import Assignment
from support.checks.grading.loop import Round, grade_rounds
from support.checks.grading.report import Entry, entries
from support.checks.part import Context
from support.checks.points import total

LOOKING = "Looking for the faulty lines (Ctrl-C skips this)"


def check_part(
    assignment: Assignment, context: Context, round: Round
) -> Iterator[tuple[Judgement, list[Entry]]]:
    """Yield a part's result, and then again if its faults are located. Ctrl-C goes on without."""
    seconds, status = assignment.limits.deadline_seconds, Status()
    results = grade_rounds([round], context, lambda: seconds, assignment.slips.wanted, status.show)
    _, judgement = next(results)
    yield judgement, _entries(assignment, round, judgement)
    with suppress(KeyboardInterrupt):
        try:
            located = list(results)
        finally:
            status.clear()
        yield from ((each, _entries(assignment, round, each)) for _, each in located)


def _entries(assignment: Assignment, round: Round, judgement: Judgement) -> list[Entry]:
    # What only the grader can judge is not earned yet, so its points are not shared out.
    shares = round.part.shares(round.points, round.settings.weights)
    pairs = zip(shares, judgement.verdicts, strict=True)
    points = total(share for (_, share), verdict in pairs if verdict)
    return entries(replace(round, points=points), judgement, assignment.slips, with_prints=True)


class Status:
    """A line on the terminal that is written over. In a log it is written once."""

    shown = False

    def show(self, share: float) -> None:
        if sys.stderr.isatty():
            print(f"\r{LOOKING} {min(share, 1):4.0%}", end="", file=sys.stderr, flush=True)
        elif not self.shown:
            print(LOOKING, file=sys.stderr, flush=True)
        self.shown = True

    def clear(self) -> None:
        if self.shown and sys.stderr.isatty():
            print("\r" + " " * (len(LOOKING) + 7), end="\r", file=sys.stderr, flush=True)
