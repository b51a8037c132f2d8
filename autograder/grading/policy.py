"""The late penalty and the cap on submissions, from Gradescope's metadata and never the clock."""

from __future__ import annotations

import math
from datetime import datetime, timedelta
from typing import Annotated, Any

from msgspec import Meta, Struct

from autograder.course.config import Attempts, Late

DAY = timedelta(days=1)
Moment = Annotated[datetime, Meta(tz=True)]


class Dates(Struct):
    due_date: Moment | None = None


class User(Struct):
    assignment: Dates | None = None  # their own dates, after an extension


class Earlier(Struct):
    submission_time: Moment
    score: float | None = None
    autograder_error: Any = False
    results: dict[str, Any] | None = None


class Metadata(Struct):
    created_at: Moment
    assignment: Dates | None = None
    users: list[User] | None = None
    previous_submissions: list[Earlier] | None = None

    @property
    def due(self) -> datetime | None:
        """The latest deadline of anyone in the group."""
        usual = (self.assignment or Dates()).due_date
        own = [(user.assignment or Dates()).due_date or usual for user in self.users or []]
        return max(filter(None, own or [usual]), default=None)

    @property
    def attempts(self) -> list[Earlier]:
        """The earlier submissions, oldest first, less those on which the grader failed."""
        earlier = [
            attempt
            for attempt in self.previous_submissions or []
            if not attempt.autograder_error and attempt.submission_time < self.created_at
        ]
        return sorted(earlier, key=lambda attempt: attempt.submission_time)


def late_penalty(metadata: Metadata, late: Late) -> tuple[float, str]:
    """Return the share of the score that is kept, and why."""
    if not late.enabled or metadata.due is None:
        return 1, ""
    days = math.ceil(
        (metadata.created_at - metadata.due - timedelta(minutes=late.grace_minutes)) / DAY
    )
    if days <= 0:
        return 1, ""
    percent = min(100, days * late.percent_per_day)
    return 1 - percent / 100, (
        f"This submission is {days} day{'s' * (days > 1)} late (due {_when(metadata.due)}), "
        f"so {percent:g}% is taken off the points that the checks give."
    )


def attempt_allowed(metadata: Metadata, attempts: Attempts) -> tuple[bool, str]:
    """Say whether this submission is graded, and what is left. A refused one does not count."""
    if not attempts.enabled:
        return True, ""
    counted: list[datetime] = []
    for moment in (
        *(earlier.submission_time for earlier in metadata.attempts),
        metadata.created_at,
    ):
        counted = [earlier for earlier in counted if moment - earlier < DAY]
        if allowed := len(counted) < attempts.per_day:
            counted.append(moment)
    left = attempts.per_day - len(counted)
    text = f"Submissions left: {left} of {attempts.per_day} in any 24 hours."
    if not left:
        text += f" The next one is graded from {_when(counted[0] + DAY)}."
    if not allowed:
        text = f"Over the limit, so this was not graded and your previous result stands. {text}"
    return allowed, text


def _when(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S %z}"
