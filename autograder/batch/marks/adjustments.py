"""Reads adjustments.csv, in which the staff give marks, changes and comments of their own."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

from autograder import StaffError
from autograder.batch.folders import ADJUSTMENTS
from autograder.batch.match import Directory, Member
from autograder.batch.read.sheet import (
    Cells,
    Sheet,
    as_text,
    csv_bytes,
    from_text,
    heading_key,
    read_sheet,
    readable,
)
from autograder.batch.rows import ALL_FILES, Row, bare_id, digest
from support.checks.files import write_atomically
from support.checks.text import printable
from support.checks.uploads.names import listed

HEADINGS = ("student", "part", "mark", "change", "comment")
OUT_OF = "outof"  # a column that the staff may add
TOTAL = ALL_FILES  # the "part" of a row that adjusts the total
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)")
MOST_ERRORS = 20


@dataclass(frozen=True)
class Adjustment:
    row: int  # as a spreadsheet numbers it
    student: str
    part: str
    mark: float | None
    change: float | None
    comment: str
    out_of: float | None  # if the row says what its numbers are out of
    who: str  # `student`, in a form that a spreadsheet's reformatting does not change
    key: str  # identifies the row in later runs, even if it has moved

    @property
    def has_points(self) -> bool:
        return self.mark is not None or self.change is not None


@dataclass
class AdjustmentsFile:
    """It scales the marks when a part's points change, by remembering what each was out of."""

    path: Path
    points: dict[str, float]  # of each part and of the total, now
    last_points: Mapping[str, float]  # and in the last run
    out_of: dict[str, dict[str, float]]  # by cell, what its earlier numbers were out of
    seen_work: dict[str, list[str]]  # by the key of a row, the hashes of the work that it marked
    is_older: bool  # whether the file was saved before the config

    def __post_init__(self) -> None:
        self.seen_rows = set(self.seen_work)  # by earlier runs
        self.in_file: dict[str, dict[str, float]] = {}  # like `out_of`, but now
        self.notes: dict[str, set[int]] = {}  # each warning's row numbers

    def read(self, rows: Sequence[Row], marked: Sequence[Row]) -> dict[Member, list[Adjustment]]:
        """Return each student's adjustments at today's points, a group's before a member's own.

        A new one is noted as being about the work in `marked`.
        """
        found = self._rows(Directory(rows)) if self.path.exists() else {}
        by_member, directory = defaultdict(list), Directory(marked)
        for each in sorted(found, key=lambda each: -len(found[each])):
            for member in found[each]:
                by_member[member].append(each)
            with suppress(LookupError):
                hashes = (member.row.mark.work for member in directory.find(each.student))
                if work := {by_part[each.part] for by_part in hashes if each.part in by_part}:
                    self.seen_work.setdefault(each.key, sorted(work))
        return by_member

    def create(self, rows: Sequence[Row]) -> None:
        """Unless the file exists, write it with a row for each piece of work that staff mark."""
        if not self.path.exists():
            blanks = [(as_text(r.name), part, "", "", "") for r in rows for part in r.mark.to_mark]
            write_atomically(self.path, csv_bytes([HEADINGS, *blanks]))

    def warnings(self) -> list[str]:
        advice = f"A column out_of in {ADJUSTMENTS} can say otherwise."
        return [
            f"{ADJUSTMENTS}, row{'s' * (len(rows) > 1)} {listed(map(str, sorted(rows)))}: "
            f"{note} {advice}"
            for note, rows in self.notes.items()
        ]

    def _rows(self, directory: Directory) -> dict[Adjustment, list[Member]]:
        """Return whom each row is about, or raise StaffError with all that cannot be used."""
        path, parts = self.path, [part for part in self.points if part]
        sheet = read_sheet(path, _header_rank, f"these: {', '.join(HEADINGS)}")
        if misspelt := next(filter(_is_misspelt, sheet.headings), None):
            raise StaffError(f'{path}: the heading "{misspelt}" is none of {", ".join(HEADINGS)}')
        found, errors = {}, []
        marks: dict[tuple[frozenset[Member], str], Adjustment] = {}
        for number in sheet.body:
            try:
                if not (typed := _adjustment(sheet, number, parts)):
                    continue
                mark = self._scaled(typed, "mark", typed.mark)
                row = replace(typed, mark=mark, change=self._scaled(typed, "change", typed.change))
                found[row] = members = directory.find(row.student)
                if mark is not None:
                    first = marks.setdefault((frozenset(members), row.part), row)
                    if first.mark != mark:
                        raise ValueError(f"row {first.row} gives another mark for the same work")
            except (ValueError, LookupError) as error:
                errors.append(printable(f"{path}, row {number + 1}: {error}", 500))
        if errors:
            more = [f"and {len(errors) - MOST_ERRORS} more"] * (len(errors) > MOST_ERRORS)
            raise StaffError("\n  ".join(errors[:MOST_ERRORS] + more))
        return found

    def _scaled(self, row: Adjustment, column: str, number: float | None) -> float | None:
        """Bring a number to today's points. Raise ValueError if it is out of range."""
        if number is None:
            return None
        points = self.points[row.part]
        is_share = (row.part, column) != (TOTAL, "change")  # 5 off the total stays 5
        out_of = self._out_of(row, column, number) if is_share else points
        least = 0 if column == "mark" else -out_of
        if not least <= number <= out_of:
            raise ValueError(
                f"the {column} {number:g} is out of range: it must be from {least:g} to {out_of:g}"
            )
        if out_of == points or not number:
            return number
        if not row.out_of:
            note = (
                f"scaled from {out_of:g} to the {points:g} points that {row.part or 'the total'} "
                f"now has. A number that you type now is out of {points:g}."
            )
            self.notes.setdefault(note, set()).add(row.row)
        return points if number == out_of else round(number * points / out_of, 2)

    def _out_of(self, row: Adjustment, column: str, number: float) -> float:
        """Each cell is remembered apart, so that editing the rest of its row rescales nothing."""
        cell = digest(row.who, row.part, column)
        out_of = row.out_of or self.out_of.get(cell, {}).get(repr(number))
        out_of = out_of or self._points_when_typed(row, number)
        self.in_file.setdefault(cell, {})[repr(number)] = out_of
        return out_of

    def _points_when_typed(self, row: Adjustment, number: float) -> float:
        """A new number is out of the old points if the file was saved before they were changed."""
        now = self.points[row.part]
        before = self.last_points.get(row.part, now)
        was_typed_before = row.key in self.seen_rows or self.is_older
        if was_typed_before and abs(number) <= before:
            return before
        if before != now:
            had = f"{row.part or 'the total'} had {before:g} points in the last run"
            self.notes.setdefault(f"taken as out of {now:g}, although {had}.", set()).add(row.row)
        return now


def _header_rank(row: Cells, below: Cells) -> int:
    headings = set(map(heading_key, row))
    return len(headings.intersection(HEADINGS)) if "student" in headings else 0


def _adjustment(sheet: Sheet, row: int, parts: Collection[str]) -> Adjustment | None:
    """Return None for a row that is still to be filled in."""
    student, part, mark, change, comment = (from_text(sheet.under(row, each)) for each in HEADINGS)
    cells, last = sheet.rows[row], len(sheet.headings) - 1
    # Extra cells come from unquoted commas: accept them in a comment, but not in a mark like 13,5.
    if len(cells) > last + 1 and ((mark and change) or any(cells[last + 1 :])):
        if not comment or sheet.column("comment") != last or (mark and change):
            raise ValueError("it has more cells than there are headings: put a comma in quotes")
        comment = readable(sheet.separator.join(cells[last:])).rstrip(sheet.separator)
    if not (mark or change or comment):
        return None
    if "\ufffd" in student + comment:
        raise ValueError('some of its letters cannot be read: save the file as "CSV UTF-8"')
    names = {"total": TOTAL, "": TOTAL} | {name.casefold(): name for name in parts}
    if part.casefold() not in names:
        raise ValueError(f'there is no part "{part}": choose from {", ".join(parts)}')
    part, who = names[part.casefold()], bare_id(student.casefold())
    figures = _number(mark, "mark"), _number(change, "change")
    out_of = _number(sheet.under(row, OUT_OF), "out_of")
    if out_of is not None and out_of <= 0:
        raise ValueError(f"out_of is {out_of:g}: it must be more than 0, or empty")
    key = digest(who, part, *figures, comment)
    return Adjustment(row + 1, student, part, *figures, comment, out_of, who, key)


def _is_misspelt(heading: str) -> bool:
    """The staff may add columns of their own, but "marks" must not be taken for one."""
    key = heading_key(heading)
    return key not in HEADINGS and bool(get_close_matches(key, HEADINGS, 1, 0.85))


def _number(text: str, heading: str) -> float | None:
    if not text:
        return None
    spelt = re.sub("[\u2212\u2013]", "-", normalize("NFKC", text)).replace(" ", "")
    if not NUMBER.fullmatch(spelt):
        raise ValueError(f'the {heading} "{text}" is not a number')
    return float(spelt.replace(",", "."))
