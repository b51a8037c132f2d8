"""A row for each submission: whose it is, what the grader made of it, and how late it was."""

from __future__ import annotations

import hashlib
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar
from unicodedata import normalize

from autograder.grading.metadata import diagnoses
from autograder.grading.policy import after_penalty, score_that_stands
from support.checks.grading.loop import OUR_FAULT
from support.checks.points import total

#: A kind of id, and the id. The kinds are "sid", "email", "account", "group", a source's own, and
#: "folder": a name in a download that may be a person's or a group's, until a roster shows which.
Key = tuple[str, str]
Value = TypeVar("Value")
ALL_FILES = ""  # stands for the whole submission where a part's name is expected
NO_FILES = "the export lists this submission, but has no files for it"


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


class Concern(NamedTuple):
    """A reason for the staff to look at a submission."""

    kind: str
    why: str


class PricedFault(NamedTuple):
    """A finding as the staff see it, with the edit that students are never shown."""

    part: str
    id: str
    words: str
    points: float
    where: str = ""
    source: str = ""  # the text of that line
    repair: str = ""
    is_mistake: bool = True  # False for work that is not begun
    unexplained: bool = False


@dataclass(frozen=True)
class Mark:
    """What the grader made of one submission. Its full result stays on disk."""

    score: float = 0
    parts: dict[str, float] = field(default_factory=dict)
    caught: frozenset[str] = frozenset()  # the mutants that the student's tests caught
    survived: frozenset[str] = frozenset()
    address: str = ""  # the email address whose variant of `questions` was answered
    error: str = ""  # why there is no score to rely on
    missing_protections: frozenset[str] = frozenset()
    faults: tuple[PricedFault, ...] = ()
    concerns: tuple[Concern, ...] = ()
    to_mark: dict[str, str] = field(default_factory=dict)  # by part, the file that staff mark
    code_copies: tuple[str, ...] = ()  # in the folder code/
    work: dict[str, str] = field(default_factory=dict)  # hashes, to notice that the work changed
    written: dict[str, str] = field(default_factory=dict)  # hashes by file, to find identical files
    settings: str = ""  # a hash of the grader and the course's marking

    @classmethod
    def of(cls, result: dict[str, Any]) -> Mark:
        """Read a results.json."""
        parts: dict[str, float] = {}
        caught, survived, broken, address = set(), set(), set(), ""
        for test in result["tests"]:
            part, extra = test["tags"][0], test["extra_data"]
            parts[part] = total((parts.get(part, 0), test.get("score", 0)))
            if OUR_FAULT in diagnoses(test):
                broken.add(part)
            caught.update(extra.get("caught", ()))
            survived.update(extra.get("survived", ()))
            address = extra.get("student", address) if part == "questions" else address
        if broken:
            where = ", ".join(sorted(broken))
            return cls.failed("our failure", f"the grader itself failed in {where}")
        return cls(result["score"], parts, frozenset(caught), frozenset(survived), address)

    @classmethod
    def failed(cls, kind: str, error: str) -> Mark:
        return cls(error=error, concerns=(Concern(kind, f"Not graded: {error}."),))


@dataclass(frozen=True)
class GradedUpload:
    """What an upload earned, which is remembered so that a late one lowers no score."""

    shares: dict[str, float]  # the share of each part that it earned, since points may change
    submitted: datetime | None
    date_only: bool
    all_files: str  # a hash of the student's files; a new handout may change it too
    graded_files: str  # a hash of the graded files, with their upload's number or commit date

    @classmethod
    def of(cls, record: Record, mark: Mark, points: Mapping[str, float]) -> GradedUpload:
        """`points` has the parts that count, and what each was out of."""
        shares = {name: got / points[name] for name, got in mark.parts.items() if points.get(name)}
        committed = record.committed and record.committed.timestamp()
        graded = digest(sorted(mark.written.items()), record.attachment, committed)
        return cls(shares, record.submitted, record.date_only, mark.work[ALL_FILES], graded)

    def is_same_work_as(self, later: GradedUpload) -> bool:
        """Say whether `later` is this work again, regraded or handed in once more."""
        same_time = self.submitted in (None, later.submitted)
        return self.all_files == later.all_files or (
            same_time and self.graded_files == later.graded_files
        )


@dataclass(frozen=True)
class Lateness:
    late: bool = False
    judged: bool = False  # whether the time and the deadline were both known
    kept: float = 1  # the share of the score that the penalty leaves
    why: str = ""  # the reason for the penalty, which the student sees
    extension: str = ""  # the time to which the deadline was moved
    earlier: tuple[float, ...] = ()  # the scores of the other uploads that the download lists
    most: float = math.inf  # the cap on an earlier score
    committed_late: bool = False

    def applied_to(self, score: float, *more_earlier: float) -> float:
        """Return `score` less its penalty, or an earlier score if that is better."""
        earlier = (*self.earlier, *more_earlier)
        return score_that_stands(after_penalty(score, self.kept), earlier, self.most)


@dataclass(eq=False)
class StoredRow:
    """What is kept of a submission from one run to the next."""

    name: str  # empty for a student who submitted nothing
    record: Record
    mark: Mark = field(default_factory=Mark)
    folder: str = ""  # its name in the download
    feedback_name: str = ""  # in feedback.zip
    remarks: list[Concern] = field(default_factory=list)  # notes on the upload, for the staff
    other_names: list[str] = field(default_factory=list)  # the names of their other uploads
    not_regraded: str = ""  # why the latest attempt failed, and left this mark standing
    uploads: list[GradedUpload] = field(default_factory=list)  # oldest first, and this one last


@dataclass(eq=False)
class Row(StoredRow):
    """A stored row, with what each run works out anew."""

    flags: list[Concern] = field(default_factory=list)
    lateness: Lateness = field(default_factory=Lateness)
    withheld: list[str] = field(default_factory=list)  # parts unmarked until the staff decide
    reused: bool = False  # whether its mark came from stored verdicts, with no code run

    @property
    def people(self) -> tuple[Person, ...]:
        return self.record.people

    def set_people(self, people: Iterable[Person]) -> None:
        self.record = replace(self.record, people=tuple(people))

    def to_store(self) -> StoredRow:
        return StoredRow(*(getattr(self, each.name) for each in fields(StoredRow)))

    @property
    def who(self) -> str:
        return ", ".join(filter(None, (person.label for person in self.people))) or self.name


def with_marks(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if not row.mark.error]


def digest(*values: object) -> str:
    return hash_bytes(ascii(values).encode())


def hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
