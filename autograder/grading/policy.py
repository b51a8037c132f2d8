"""The late penalty and the cap on submissions, from the times of submission and never the clock."""

from __future__ import annotations

import math
from collections.abc import Iterable
from datetime import datetime, timedelta

from autograder.course.config import Attempts, Late
from autograder.grading.metadata import Metadata, group_deadline

DAY = timedelta(days=1)


def penalty_at(
    submitted: datetime,
    due: datetime | None,
    late: Late,
    extensions: Iterable[datetime | None] = (),
) -> tuple[float, str]:
    """Return the share of the score that is kept, and why.

    `extensions` has each member's own deadline, or None for one who has the usual. A group has the
    latest of them.
    """
    deadline = group_deadline(due, extensions)
    if not late.enabled or deadline is None:
        return 1, ""
    days = math.ceil((submitted - deadline - timedelta(minutes=late.grace_minutes)) / DAY)
    percent = min(100, days * late.percent_per_day)
    if percent <= 0:
        return 1, ""
    return 1 - percent / 100, (
        f"This submission is {days} day{'s' * (days > 1)} late (due {show_time(deadline)}), "
        f"so {percent:g}% is taken off the points that the checks give."
    )


def late_penalty(metadata: Metadata, late: Late) -> tuple[float, str]:
    """Return `penalty_at` for the dates in Gradescope's metadata."""
    return penalty_at(metadata.created_at, metadata.due, late)


def after_penalty(score: float, kept: float) -> float:
    """Return the share `kept` of a score. One that is kept whole is not rounded."""
    return score if kept == 1 else min(score, round(score * kept, 2))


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
        text += f" The next one is graded from {show_time(counted[0] + DAY)}."
    if not allowed:
        text = f"Over the limit, so this was not graded and your previous result stands. {text}"
    return allowed, text


def show_time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S %z}"
