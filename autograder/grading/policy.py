"""The late penalty. It goes by the time of submission, never by the time now."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone, tzinfo

from autograder.course.config import Late

DAY = timedelta(days=1)


def days_late(submitted: datetime, due: datetime, late: Late, zone: tzinfo | None = None) -> int:
    """Count the days begun on the clock of `zone`, where a day may have 23 or 25 hours."""
    last_moment = _on_clock(due, timezone.utc) + timedelta(minutes=late.grace_minutes)
    if submitted <= last_moment:
        return 0
    # Python subtracts two times in the same zone as their clock shows them.
    return max(1, math.ceil((_on_clock(submitted, zone) - _on_clock(last_moment, zone)) / DAY))


def penalty_at(
    submitted: datetime, due: datetime | None, late: Late, zone: tzinfo | None = None
) -> tuple[float, str]:
    """Return the share of the score that is kept, and why."""
    days = days_late(submitted, due, late, zone) if late.enabled and due else 0
    percent = min(100, days * late.percent_per_day)
    if not (due and percent):
        return 1, ""
    return 1 - percent / 100, (
        f"This submission is {days} day{'s' * (days > 1)} late (due {show_time(due, zone)}), "
        f"so {percent:g}% is taken off the points that the checks give."
    )


def after_penalty(score: float, kept: float) -> float:
    """Return the share `kept` of a score. One that is kept whole is not rounded."""
    return score if kept == 1 else min(score, round(score * kept, 2))


def score_that_stands(score: float, earlier: Iterable[float], most: float) -> float:
    """Return the best of a score and the earlier ones.

    An earlier one counts for `most` at most, because the points may have been lowered since.
    """
    return max(score, round(min(max(earlier, default=0), most), 6))


def show_time(moment: datetime, zone: tzinfo | None = None) -> str:
    return f"{_on_clock(moment, zone):%Y-%m-%d %H:%M:%S %z}".strip()


def _on_clock(moment: datetime, zone: tzinfo | None) -> datetime:
    """A time with no offset is left as it is."""
    return moment.astimezone(zone) if zone and moment.tzinfo else moment
