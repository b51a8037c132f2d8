"""Applies the late policy to a submission whose time is known."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from autograder import StaffError
from autograder.batch.people import Record
from autograder.batch.times import EXAMPLE
from autograder.course.config import Late
from autograder.grading.policy import after_penalty, penalty_at, show_time


@dataclass(frozen=True)
class Lateness:
    late: bool = False
    judged: bool = False  # whether the time and the deadline were both known
    kept: float = 1  # the share of the score
    why: str = ""  # for the student too
    extension: str = ""  # the time to which the deadline was moved
    floor: float = 0  # an earlier upload's score, which stands if the penalty leaves less

    def applied_to(self, score: float) -> float:
        return max(after_penalty(score, self.kept), self.floor)


def lateness(record: Record, due: datetime | None, policy: Late, total: float) -> Lateness:
    """The latest deadline of anyone in the group counts. A time without a zone is in `due`'s."""
    deadlines = [own for own in (due, record.due, *(p.due for p in record.people)) if own]
    if not (record.submitted and deadlines):
        return Lateness(late=record.flagged_late)
    zone = next((each.tzinfo for each in deadlines if each.tzinfo), None)
    if record.submitted.tzinfo and not zone:
        raise StaffError(f"the deadline needs its offset from UTC, as in --due '{EXAMPLE}'")

    def placed(time: datetime) -> datetime:
        return time if time.tzinfo else time.replace(tzinfo=zone or timezone.utc)

    submitted, deadline = placed(record.submitted), max(map(placed, deadlines))
    usual = due or record.due
    kept, why = penalty_at(submitted, deadline, policy)
    return Lateness(
        late=submitted > deadline + timedelta(minutes=policy.grace_minutes),
        judged=True,
        kept=kept,
        why=why,
        extension=show_time(deadline) if usual and deadline > placed(usual) else "",
        floor=min(record.best_earlier or 0, total) if kept < 1 else 0,
    )
