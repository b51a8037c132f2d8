"""What one run leaves for the next in the folder state/: the class, and each one's past marks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise
from typing import Literal

from autograder.batch.marks import Student
from autograder.batch.rows import Person, Register, Row, StoredRow
from support.checks.points import total

NOISE = 0.0051  # gradebooks and older results round to hundredths
CLASS, ROSTER, EXTENSIONS = "state/class.json", "state/roster.csv", "state/extensions.csv"


@dataclass(frozen=True)
class PastMark:
    since: datetime | None = None
    final: float | None = None
    parts: dict[str, float | None] = field(default_factory=dict)
    removed: bool = False


@dataclass(eq=False)
class History:
    person: Person
    submission: str
    marks: list[PastMark]  # the oldest first

    def marks_with(self, mark: PastMark) -> list[PastMark]:
        """Return the marks, and then this one if it is a change."""
        return self.marks + [mark] * Change("", "", self.marks[-1], mark).is_real


@dataclass(frozen=True)
class Change:
    submission: str
    who: str
    before: PastMark
    now: PastMark

    @property
    def size(self) -> float:
        before, now = self.before.final, self.now.final
        if before is None or now is None or not differ(before, now):
            return 0
        return total((now, -before))

    @property
    def parts(self) -> list[tuple[str, float | None, float | None]]:
        """Return each part that differs, with its points before and now."""
        before, now = self.before.parts, self.now.parts
        names = dict.fromkeys([*now, *before]) if before and now else {}
        return [(n, before.get(n), now.get(n)) for n in names if differ(before.get(n), now.get(n))]

    @property
    def is_real(self) -> bool:
        removal = self.before.removed != self.now.removed
        return bool(self.parts) or removal or differ(self.before.final, self.now.final)


def differ(old: float | None, new: float | None) -> bool:
    return old != new if old is None or new is None else abs(old - new) > NOISE


def extend_histories(
    histories: Sequence[History], students: Sequence[Student], now: datetime
) -> tuple[dict[Student, History], list[History]]:
    """Add today's marks. Return each student's history, and those of the people who have gone."""
    by_person = Register((history.person, history) for history in histories)
    by_name = {history.submission: history for history in histories if not history.person.ids}
    present, used = {}, set()
    for student in students:
        row = student.row
        found = by_person.find(student.person)
        found += [by_name[name] for name in (row.name, *row.other_names) if name in by_name]
        earlier = min(found, key=lambda each: each.submission != row.name, default=None)
        used.add(earlier)
        if earlier or row.name or student.adjustments:
            mark = PastMark(now, student.final, dict(student.parts))
            marks = earlier.marks_with(mark) if earlier else [mark]
            present[student] = History(student.person, row.name, marks)
    removal = PastMark(now, removed=True)
    gone = [replace(each, marks=each.marks_with(removal)) for each in histories if each not in used]
    return present, gone


def all_changes(histories: Sequence[History]) -> list[Change]:
    """Return every change of a mark: the latest first, and then the largest."""
    changes = [
        Change(history.submission, history.person.label or history.submission, before, now)
        for history in histories
        for before, now in pairwise(history.marks)
    ]
    return sorted(changes, key=lambda each: (each.now.since, abs(each.size)), reverse=True)


def changes_since_export(rows: Sequence[Row]) -> list[Change] | None:
    """Compare the grader's own scores, after the late rule. Return None if there is no export."""
    if all(row.record.score is None for row in rows):
        return None
    changes = []
    for row in (row for row in rows if row.name):
        score = None if row.mark.error else row.lateness.applied_to(row.mark.score)
        before = PastMark(None, row.record.score, dict(row.record.parts))
        now = PastMark(None, score, dict(row.mark.parts))
        changes.append(Change(row.name, row.who, before, now))
    return sorted(changes, key=lambda each: -abs(each.size))


@dataclass(frozen=True)
class Homework:
    """Which homework a folder holds. A field is None if it was not recorded."""

    title: str | None
    parts: list[str]
    course: str | None = None
    config_file: str | None = None

    def difference(self, new: Homework) -> str:
        """Say what shows `new` to be another homework. One config may gain or lose a part."""
        if self.title not in (None, new.title):
            return f'the title "{self.title}"'
        if self.course not in (None, new.course):
            return f'the course "{self.course}"'
        elsewhere = self.config_file not in (None, new.config_file)
        before, now = set(self.parts), set(new.parts)
        if before.isdisjoint(now) or (elsewhere and before != now):
            return f"the parts {', '.join(self.parts)}"
        return ""


@dataclass
class State:
    format: Literal[1, 2] = 2
    homework: Homework | None = None
    rows: list[StoredRow] = field(default_factory=list)
    histories: list[History] = field(default_factory=list)
    column: str | None = None  # of the roster
    #: For each adjustment, the hashes of the work that it was made to.
    adjusted_work: dict[str, list[str]] = field(default_factory=dict)
    points: dict[str, float] = field(default_factory=dict)  # of each part, and of the total
    #: For each student, part and column of adjustments.csv: its numbers, and what each is out of.
    out_of: dict[str, dict[str, float]] = field(default_factory=dict)
