"""Finds out whether an upload was made with a handout whose public checks have changed since."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

import msgspec

from autograder.course import Course
from autograder.course.public_checks import check_prints
from support.checks.grading.assignment import CHECKS_FILE
from support.checks.uploads.choosing import MAX_FILE_BYTES, refuse_over
from support.checks.uploads.items import Item, Refused

RECORDS = (CHECKS_FILE, "support/course.json")  # in a zip from lab.py, and in a whole handout
MOST_HANDOUTS = 20


class Record(msgspec.Struct):
    checks: dict[str, str]


def changed_parts(items: Iterable[Item], config: Course) -> tuple[str, ...]:
    """Name the parts that differ. Of several handouts, the one closest to ours counts.

    An upload that does not say which handout it came from is not called out of date.
    """
    found, handouts = [item for item in items if any(map(item.path.match, RECORDS))], []
    for item in found[:MOST_HANDOUTS]:
        with suppress(Refused, msgspec.MsgspecError, ValueError, RecursionError):
            refuse_over(MAX_FILE_BYTES, item)
            handouts.append(msgspec.json.decode(item.read(), type=Record).checks)
    ours = check_prints(config) if handouts else {}
    changed = (
        tuple(name for name in ours if theirs.get(name) != ours[name]) for theirs in handouts
    )
    return min(changed, key=len, default=())


def how_to_update(parts: Iterable[str]) -> str:
    return (
        f"Your handout is out of date: the public checks of {', '.join(parts)} have changed, so "
        "`python lab.py check` may disagree with this result. Download the handout again, replace "
        "your whole support/ folder with the new one, and copy in any file that you lack. Keep "
        "your own files. If you already have the newest handout, tell the course staff."
    )
