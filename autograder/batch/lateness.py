"""Applies the late policy to a submission whose time is known."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo

from autograder import StaffError
from autograder.batch.people import Record
from autograder.batch.times import time_or_none
from autograder.course import Course
from autograder.grading.policy import after_penalty, days_late, penalty_at, show_time

LAST_ZONE = timezone(timedelta(hours=-12))  # in which a day ends last


@dataclass(frozen=True)
class Lateness:
    late: bool = False
    judged: bool = False  # whether the time and the deadline were both known
    kept: float = 1  # the share of the score
    why: str = ""  # for the student too
    extension: str = ""  # the time to which the deadline was moved
    floor: float = 0  # the best earlier score in Gradescope's export, which stands if it is better
    committed_late: bool = False

    def cannot_lower(self, config: Course) -> bool:
        """Under the late rule, the handout promises that a late upload lowers no score."""
        return config.late.enabled and (self.late or self.committed_late)

    def applied_to(self, score: float) -> float:
        return max(after_penalty(score, self.kept), self.floor)


def lateness(record: Record, config: Course) -> Lateness:
    """The latest deadline of anyone in the group counts."""
    if record.late_share is not None:
        floor = max((upload.score for upload in record.history), default=0)
        return Lateness(record.flagged_late, True, record.late_share, floor=floor)
    deadlines, policy, zone = _deadlines(record), config.late, _zone(record, config)
    if not (deadlines and (record.submitted or record.committed)):
        return Lateness(late=record.flagged_late)
    if not record.submitted:
        assert record.committed
        deadline = max(_placed(each, zone or LAST_ZONE) for each in deadlines)
        too_late = days_late(record.committed, deadline, policy) > 0
        return Lateness(late=record.flagged_late, committed_late=too_late)

    _need_one_clock([record.submitted, *deadlines], zone)
    deadline, usual = max(_placed(each, zone) for each in deadlines), record.given_due or record.due
    submitted = _placed(record.submitted, zone)
    if record.date_only:
        on_clock = deadline.astimezone(zone) if zone else deadline
        submitted = datetime.combine(submitted.date(), on_clock.timetz())
    kept, why = penalty_at(submitted, deadline, policy, zone)

    def share_at(time: datetime | None) -> float:
        comparable = time and bool(time.tzinfo) == bool(deadline.tzinfo)
        return penalty_at(time, deadline, policy, zone)[0] if time and comparable else kept

    others = [
        upload.score
        if upload.has_penalty
        else after_penalty(upload.score, share_at(upload.submitted))
        for upload in record.history
    ]
    late = days_late(submitted, deadline, policy) > 0
    return Lateness(
        late=late,
        judged=True,
        kept=kept,
        why=why,
        extension=show_time(deadline, zone) if usual and deadline > _placed(usual, zone) else "",
        floor=min(max(others, default=0), config.total_points) if late else 0,
    )


def last_deadline(records: Iterable[Record], config: Course) -> datetime | None:
    """Return the moment after which nobody's work is on time, if the class's deadline is known."""
    printed, times, known = time_or_none(config.due), [], False
    for record in records:
        known = known or bool(printed or record.given_due or record.due)
        zone = _zone(record, config) or LAST_ZONE
        times += [_placed(time, zone) for time in (printed, *_deadlines(record)) if time]
    return max(times) + timedelta(minutes=config.late.grace_minutes) if known else None


def _deadlines(record: Record) -> list[datetime]:
    own = (due for person in record.people for due in (person.due, *person.extensions))
    return [time for time in (record.given_due, record.due, *own) if time]


def _zone(record: Record, config: Course) -> tzinfo | None:
    """The offset of Gradescope's own times says nothing of where the course is."""
    return config.zone or (record.given_due.tzinfo if record.given_due else None)


def _placed(time: datetime, zone: tzinfo | None) -> datetime:
    return time if time.tzinfo else time.replace(tzinfo=zone)


def _need_one_clock(times: list[datetime], zone: tzinfo | None) -> None:
    plain = [time for time in times if not time.tzinfo]
    if not zone and 0 < len(plain) < len(times):
        raise StaffError(
            f"the time {show_time(plain[0])} could be in any zone: write its offset after it, as "
            'in -05:00, or set time_zone in the config, as in time_zone = "America/New_York"'
        )
