"""Who a submission belongs to, by the ids that the systems use."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from datetime import datetime

#: An id, after its kind: "sid", "email", "account", "canvas", "moodle" or "group".
Key = tuple[str, str]


@dataclass(frozen=True)
class Person:
    name: str = ""
    sid: str = ""
    email: str = ""
    keys: frozenset[Key] = frozenset()
    due: datetime | None = None  # their own deadline, after an extension

    @property
    def label(self) -> str:
        """Two people may share a name, so it comes with an id."""
        known_by = self.sid or self.email
        return f"{self.name} ({known_by})" if self.name and known_by else self.name or known_by


@dataclass(frozen=True)
class Record:
    """What a download says about a submission. No raw score depends on it."""

    people: tuple[Person, ...] = ()
    score: float | None = None
    parts: dict[str, float] = field(default_factory=dict)
    submitted: datetime | None = None
    due: datetime | None = None  # the deadline under which it was graded then
    flagged_late: bool = False
    best_earlier: float | None = None  # the best score of the uploads before it


def keys(**ids: str) -> frozenset[Key]:
    return frozenset((kind, id.strip().casefold()) for kind, id in ids.items() if id.strip())


def loosely(key: Key) -> Key:
    """Undo what a spreadsheet does to an id that it takes for a number."""
    kind, id = key
    number = re.fullmatch(r"0*(\d+|\d{1,3}(?:[,.'\s]\d{3})+?)(?:[.,]00?)?", id)
    return (kind, re.sub(r"\D", "", number[1])) if number else key
