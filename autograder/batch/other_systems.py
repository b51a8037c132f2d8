"""Recognises the downloads that we do not read, and says how to lay one out so that we do."""

from __future__ import annotations

import re
from collections.abc import Collection

# The start of each name in a download. Blackboard writes "attempt" in the site's language.
NAMES = {
    "Brightspace": re.compile(r"(?P<student>\d+)-\d+ ?- ?\S.*[ _]-[ _].*\d\d"),
    "Blackboard": re.compile(r"(?P<student>.+?_.+?)_(attempt_\d|[^\W\d_]+_\d{4}(-\d\d){5})"),
}
HOW_TO_LAY_OUT = """\
For any system but Gradescope, Canvas and Moodle, give each student a folder that is named after
their account or id, with each file under the name that the student gave it:

    submissions/abc123/search.py
    submissions/xyz789/work.zip

Then pass that folder, and as --roster a plain CSV with the same accounts or ids:

    name,id,account
    Student One,0012,abc123
    Student Two,0047,xyz789"""


def other_system(names: Collection[str], least_students: int = 1) -> str | None:
    """Name the system that gave at least half of a folder's entries their names, if one did."""
    for system, pattern in NAMES.items():
        students = [found["student"] for found in map(pattern.match, names) if found]
        if 2 * len(students) >= len(names) and len(set(students)) >= least_students:
            return system
    return None
