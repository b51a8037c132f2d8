"""Who a submission belongs to, and when it was handed in."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, NamedTuple, TypeVar
from unicodedata import normalize

#: A kind of id, and the id. The kinds are "sid", "email", "account", "group", a source's own, and
#: "folder": a name in a download that may be a person's or a group's, until a roster shows which.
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
    extensions: tuple[datetime, ...] = ()  # their deadlines in the --extensions file

    @property
    def label(self) -> str:
        """The name with an id, since two people may share a name."""
        known_by = self.sid or self.email
        return f"{self.name} ({known_by})" if self.name and known_by else self.name or known_by

    @property
    def ids(self) -> frozenset[Key]:
        """The keys that identify one person, and not a group."""
        return frozenset(() if self.key("folder") else (k for k in self.keys if k[0] != "group"))

    def key(self, kind: str) -> str:
        return min((id for each, id in self.keys if each == kind), default="")

    def is_same(self, other: Person) -> bool:
        """A shared sid may be a typo, and an account a team's, so the rest must not disagree."""
        kinds = {kind for kind, _ in self.ids & other.ids}
        if kinds - {"sid", "account"}:
            return True
        pairs = [(self.email.casefold(), other.email.casefold())]
        if "sid" not in kinds:
            pairs += [(self.sid, other.sid), (self.name, other.name)]
        return bool(kinds) and not any(mine and theirs and mine != theirs for mine, theirs in pairs)


class OtherUpload(NamedTuple):
    """Another upload by the same students, as the download lists it."""

    submitted: datetime | None
    score: float
    has_penalty: bool  # whether any late penalty is in the score already


@dataclass(frozen=True)
class Record:
    """What is known of a submission, apart from its files."""

    people: tuple[Person, ...] = ()
    verified: bool = False  # whether the download's system has checked their email addresses
    score: float | None = None
    parts: dict[str, float] = field(default_factory=dict)
    submitted: datetime | None = None
    date_only: bool = False  # whether the time of day in `submitted` is unknown
    committed: datetime | None = None  # a clone's last commit, by the student's own clock
    attachment: int = 0  # the upload's number, if the download has one; later is higher
    due: datetime | None = None  # the deadline that the download's system applied
    given_due: datetime | None = None  # the deadline given with --due
    flagged_late: bool = False
    history: tuple[OtherUpload, ...] = ()
    late_share: float | None = None  # the share that a late penalty left, if its times are lost


class Register(Generic[Value]):
    """Looks values up by person, through an index of their ids."""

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


def bare_id(id: str) -> str:
    """Drop the leading zeros and separators, which a spreadsheet may change in a numeric id."""
    number = re.fullmatch(r"0*(\d+|\d{1,3}(?:[,.'\s]\d{3})+?)(?:[.,]00?)?", id)
    return re.sub(r"\D", "", number[1]) if number else id


def as_in_folder(name: str) -> str:
    """Spell a name in lower case, without the characters that downloads drop from folder names."""
    kept = re.sub(r"""[&<>"`|':\\/*?]""", "", normalize("NFC", name).replace("_", " "))
    return " ".join(kept.casefold().split())
