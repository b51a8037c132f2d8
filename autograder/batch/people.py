"""Who a submission belongs to, by the ids that the systems use."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, NamedTuple, TypeVar

#: An id, after its kind: "sid", "email", "account", "canvas", "moodle" or "group". The name on a
#: folder from Moodle is of the kind "folder", until a roster shows whether it is a group's.
Key = tuple[str, str]
Value = TypeVar("Value")


@dataclass(frozen=True)
class Person:
    name: str = ""
    sid: str = ""
    email: str = ""
    keys: frozenset[Key] = frozenset()
    due: datetime | None = None  # their own deadline, after an extension
    lines: tuple[int, ...] = ()  # their rows of the roster
    extensions: tuple[datetime, ...] = ()  # their dates in the file of --extensions

    @property
    def label(self) -> str:
        """Two people may share a name, so it comes with an id."""
        known_by = self.sid or self.email
        return f"{self.name} ({known_by})" if self.name and known_by else self.name or known_by

    @property
    def ids(self) -> frozenset[Key]:
        """The keys that are known to be a person's."""
        return frozenset(() if self.key("folder") else (k for k in self.keys if k[0] != "group"))

    @property
    def is_test_student(self) -> bool:
        """Canvas adds one to a course when its staff look at it as a student would."""
        name = re.sub(r"\W", "", self.name.casefold())
        return bool(self.key("canvas")) and name in ("studenttest", "teststudent")

    def key(self, kind: str) -> str:
        return min((id for each, id in self.keys if each == kind), default="")

    def is_same(self, other: Person) -> bool:
        """A sid or an account is not proof: students type the one, and may share the other."""
        kinds = {kind for kind, _ in self.ids & other.ids}
        if kinds - {"sid", "account"}:
            return True
        pairs = [(self.email.casefold(), other.email.casefold())]
        if "sid" not in kinds:
            pairs += [(self.sid, other.sid), (self.name, other.name)]
        return bool(kinds) and not any(mine and theirs and mine != theirs for mine, theirs in pairs)


class OtherUpload(NamedTuple):
    """An entry of a submission's history on Gradescope."""

    submitted: datetime | None
    score: float
    has_penalty: bool  # whether any late penalty is in the score already


@dataclass(frozen=True)
class Record:
    """What is known of a submission, apart from its files."""

    people: tuple[Person, ...] = ()
    verified: bool = False  # whether Gradescope vouches for their email addresses
    score: float | None = None
    parts: dict[str, float] = field(default_factory=dict)
    submitted: datetime | None = None
    date_only: bool = False  # whether the time of day in `submitted` is unknown
    committed: datetime | None = None  # by the student's own clock
    attachment: int = 0  # on Canvas, where a later upload has a higher one
    due: datetime | None = None  # the deadline under which it was graded then
    given_due: datetime | None = None  # by --due
    flagged_late: bool = False
    history: tuple[OtherUpload, ...] = ()
    late_share: float | None = None  # of the score that was left, from a folder that kept no times


class Register(Generic[Value]):
    """Finds what was filed under a person, in a time that does not grow with the class."""

    def __init__(self, entries: Iterable[tuple[Person, Value]]) -> None:
        self.by_id: dict[Key, list[tuple[Person, Value]]] = defaultdict(list)
        for person, value in entries:
            for key in person.ids:
                self.by_id[key].append((person, value))

    def find(self, *people: Person) -> list[Value]:
        found = {
            id(value): value
            for person in people
            for key in sorted(person.ids)
            for other, value in self.by_id.get(key, ())
            if person.is_same(other)
        }
        return list(found.values())


def keys(**ids: str) -> frozenset[Key]:
    return frozenset((kind, id.strip().casefold()) for kind, id in ids.items() if id.strip())


def loosely(id: str) -> str:
    """Undo what a spreadsheet does to an id that it takes for a number."""
    number = re.fullmatch(r"0*(\d+|\d{1,3}(?:[,.'\s]\d{3})+?)(?:[.,]00?)?", id)
    return re.sub(r"\D", "", number[1]) if number else id
