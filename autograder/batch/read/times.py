"""Reads a time as an export, a worksheet or a person writes it."""

import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from itertools import product

DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y", "%d.%m.%Y")
EITHER_WAY_ROUND = ("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y")
CLOCKS = ("%H:%M:%S", "%H:%M", "%I:%M %p", "%I:%M:%S %p")
EXAMPLE = "2026-03-06 23:59 -05:00"
PIECES = re.compile(
    r"(?:[a-z]+day )?(?P<date>.+?)"
    r"(?:[ T](?P<clock>\d\d?:\d\d(?::\d\d)?(?: [ap]m)?)(?:\.\d+)?"
    r" ?(?P<zone>Z|UTC|[+-]\d\d:?\d\d)?)?",
    re.IGNORECASE,
)


@lru_cache(maxsize=1000)
def read_time(text: str) -> datetime:
    """A date alone means the end of that day. Raise ValueError unless there is one reading."""
    readings = set()
    if pieces := PIECES.fullmatch(" ".join(text[:100].replace(",", " ").split())):
        zone = (pieces["zone"] or "").upper().replace("UTC", "Z")
        zone_info = datetime.strptime(zone, "%z").tzinfo if zone else None
        days = _readings(pieces["date"], DATES + EITHER_WAY_ROUND)
        clocks = _readings(pieces["clock"] or "23:59:59", CLOCKS)
        readings = {datetime.combine(d, c.time(), zone_info) for d, c in product(days, clocks)}
    if len(readings) != 1:
        problem = "could be either of two dates" if readings else "is not a time that we can read"
        raise ValueError(f"{text!r} {problem}: write it like {EXAMPLE}")
    return readings.pop()


def time_or_none(text: object) -> datetime | None:
    with suppress(ValueError):
        return read_time(text) if isinstance(text, str) else None
    return None


def _readings(text: str, formats: tuple[str, ...]) -> list[datetime]:
    readings = []
    for format in formats:
        with suppress(ValueError):
            readings.append(datetime.strptime(text, format))
    return readings
