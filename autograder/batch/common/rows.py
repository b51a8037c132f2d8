"""A row for each submission: whose it is, what the grader made of it, and how late it was."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import Any, NamedTuple

from autograder.batch.common.people import Person, Record
from autograder.grading.metadata import diagnoses
from autograder.grading.policy import after_penalty, score_that_stands
from support.checks.grading.loop import OUR_FAULT
from support.checks.points import total

ALL_FILES = ""  # stands for the whole submission where a part's name is expected
NO_FILES = "the export lists this submission, but has no files for it"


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

    @property
    def who(self) -> str:
        return ", ".join(filter(None, (person.label for person in self.people))) or self.name

    def set_people(self, people: Sequence[Person]) -> None:
        self.record = replace(self.record, people=tuple(people))

    def to_store(self) -> StoredRow:
        return StoredRow(*(getattr(self, each.name) for each in fields(StoredRow)))


def with_marks(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if not row.mark.error]


def digest(*values: object) -> str:
    return hash_bytes(ascii(values).encode())


def hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
