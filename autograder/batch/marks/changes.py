"""Keeps each student's earlier marks, and compares today's scores with the export's."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise

from autograder.batch.common.people import Person, Register
from autograder.batch.common.rows import Row
from autograder.batch.marks import Student
from support.checks.points import total

NOISE = 0.0051  # gradebooks and older results round to hundredths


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
            marks = _marks_with(earlier, PastMark(now, student.final, dict(student.parts)))
            present[student] = History(student.person, row.name, marks)
    gone = [
        History(each.person, each.submission, _marks_with(each, PastMark(now, removed=True)))
        for each in histories
        if each not in used
    ]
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


def _marks_with(history: History | None, mark: PastMark) -> list[PastMark]:
    if not history:
        return [mark]
    return history.marks + [mark] * Change("", "", history.marks[-1], mark).is_real
