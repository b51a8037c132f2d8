"""Compares a run's scores with the export's, and with the previous run's in the same folder."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from autograder.batch import gradebook
from autograder.batch.people import Person
from autograder.batch.rows import Row
from autograder.batch.sheet import number

NOISE = 0.005  # older scores were rounded to hundredths


@dataclass(frozen=True)
class Before:
    score: float | None = None  # after any late penalty
    parts: Mapping[str, float | None] = field(default_factory=dict)
    submission: str = ""
    person: Person = field(default_factory=Person)


@dataclass(frozen=True)
class Change:
    submission: str
    who: str
    before: float | None
    now: float | None
    parts: Sequence[tuple[str, float | None, float | None]] = ()  # (part, before, now)
    gone: bool = False

    @property
    def size(self) -> float:
        return round((self.now or 0) - (self.before or 0), 6)


@dataclass(frozen=True)
class Comparison:
    compared: int
    changes: Sequence[Change]


def read_previous(path: Path) -> list[Before]:
    """Read the gradebook that a run is about to replace, if there is one."""
    with suppress(OSError, ValueError, LookupError):
        headings, lines = gradebook.read(path.read_bytes())
        parts = headings[len(gradebook.BEFORE_PARTS) : headings.index("export_score")]
        return [
            Before(
                number(line.get("final_score", line["score"])),
                {part: number(line[part]) for part in parts},
                gradebook.from_text(line["submission"]),
                Person(gradebook.from_text(line["name"]), line["sid"], line["email"]),
            )
            for line in lines
            if line["submission"]
        ]
    return []


def with_export(rows: Sequence[Row]) -> Comparison | None:
    if all(row.record.score is None for row in rows):
        return None
    pairs = [(row, Before(row.record.score, row.record.parts)) for row in rows if row.name]
    return _compared(pairs, [])


def with_previous(rows: Sequence[Row], previous: Sequence[Before]) -> Comparison | None:
    """A new upload may have a new name, so a submission is also known by its students' ids."""
    if not previous:
        return None
    by_name = {before.submission: before for before in previous}
    by_id = {_ids(before.person): before for before in previous if any(_ids(before.person))}
    pairs = []
    for row in (row for row in rows if row.name):
        candidates = [by_name.get(row.name), *(by_id.get(_ids(p)) for p in row.record.people)]
        pairs.append((row, next(filter(None, candidates), Before())))
    still_here = {before.submission for _, before in pairs}
    gone = [
        Change(each.submission, each.person.label or each.submission, each.score, None, gone=True)
        for each in previous
        if each.submission not in still_here
    ]
    return _compared(pairs, gone)


def _ids(person: Person) -> tuple[str, str]:
    return gradebook.from_text(person.sid), gradebook.from_text(person.email)


def _compared(pairs: Sequence[tuple[Row, Before]], gone: Sequence[Change]) -> Comparison:
    changes = list(gone)
    for row, before in pairs:
        now = row.mark.parts
        names = dict.fromkeys([*now, *before.parts]) if before.parts and now else {}
        figures = [(name, before.parts.get(name), now.get(name)) for name in names]
        parts = [(name, old, new) for name, old, new in figures if _differ(old, new)]
        if parts or _differ(before.score, row.final_score):
            changes.append(Change(row.name, row.who, before.score, row.final_score, parts))
    return Comparison(len(pairs) + len(gone), sorted(changes, key=lambda each: -abs(each.size)))


def _differ(old: float | None, new: float | None) -> bool:
    return old != new if old is None or new is None else abs(old - new) > NOISE
