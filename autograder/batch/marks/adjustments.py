"""Reads adjustments.csv, in which the staff give marks, changes and comments of their own."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

from autograder import StaffError
from autograder.batch.common.out_folder import ADJUSTMENTS
from autograder.batch.common.people import bare_id
from autograder.batch.common.rows import ALL_FILES, Row, digest
from autograder.batch.match.directory import Directory, Member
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
class Scales:
    """Scales the staff's marks when a part's points change, by remembering what each was out of."""

    points: dict[str, float]  # of each part and of the total, now
    last_points: Mapping[str, float]  # and in the last run
    out_of: dict[str, dict[str, float]]  # by cell, what its earlier numbers were out of
    seen_rows: Collection[str]  # the keys of the rows that earlier runs read
    file_is_older: bool  # whether adjustments.csv was saved before the config
    in_file: dict[str, dict[str, float]] = field(default_factory=dict)  # like `out_of`, but now
    notes: dict[str, set[int]] = field(default_factory=dict)  # each warning's row numbers

    def scaled(self, row: Adjustment) -> Adjustment:
        """Bring a row to today's points. Raise ValueError if a number is out of range."""
        mark = None if row.mark is None else self._scaled(row, "mark", row.mark)
        change = None if row.change is None else self._scaled(row, "change", row.change)
        return replace(row, mark=mark, change=change)

    def warnings(self) -> list[str]:
        advice = f"A column out_of in {ADJUSTMENTS} can say otherwise."
        return [
            f"{ADJUSTMENTS}, row{'s' * (len(rows) > 1)} {listed(map(str, sorted(rows)))}: "
            f"{note} {advice}"
            for note, rows in self.notes.items()
        ]

    def _scaled(self, row: Adjustment, column: str, number: float) -> float:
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
        was_typed_before = row.key in self.seen_rows or self.file_is_older
        if was_typed_before and abs(number) <= before:
            return before
        if before != now:
            had = f"{row.part or 'the total'} had {before:g} points in the last run"
            self.notes.setdefault(f"taken as out of {now:g}, although {had}.", set()).add(row.row)
        return now


def blank_file(rows: Sequence[Row]) -> bytes:
    """Return the file with a row for each piece of work that the staff have to mark."""
    to_mark = [(as_text(row.name), part, "", "", "") for row in rows for part in row.mark.to_mark]
    return csv_bytes([HEADINGS, *to_mark])


def read(path: Path, rows: Sequence[Row], scales: Scales) -> dict[Member, list[Adjustment]]:
    """Return each student's adjustments at today's points, a group's before a member's own.

    Raise StaffError with every row that cannot be used.
    """
    if not path.exists():
        return {}
    sheet = read_sheet(path, _header_rank, f"these: {', '.join(HEADINGS)}")
    if misspelt := next(filter(_is_misspelt, sheet.headings), None):
        raise StaffError(f'{path}: the heading "{misspelt}" is none of {", ".join(HEADINGS)}')
    directory, errors = Directory(rows), []
    found: dict[Adjustment, list[Member]] = {}
    marks: dict[tuple[frozenset[Member], str], Adjustment] = {}
    for number in sheet.body:
        try:
            if typed := _adjustment(sheet, number, [part for part in scales.points if part]):
                adjustment = scales.scaled(typed)
                found[adjustment] = members = directory.find(adjustment.student)
                if adjustment.mark is not None:
                    first = marks.setdefault((frozenset(members), adjustment.part), adjustment)
                    if first.mark != adjustment.mark:
                        raise ValueError(f"row {first.row} gives another mark for the same work")
        except (ValueError, LookupError) as error:
            errors.append(printable(f"{path}, row {number + 1}: {error}", 500))
    if errors:
        more = [f"and {len(errors) - MOST_ERRORS} more"] * (len(errors) > MOST_ERRORS)
        raise StaffError("\n  ".join(errors[:MOST_ERRORS] + more))
    by_member = defaultdict(list)
    for adjustment in sorted(found, key=lambda each: -len(found[each])):
        for member in found[adjustment]:
            by_member[member].append(adjustment)
    return dict(by_member)


def note_work(
    seen: dict[str, list[str]], adjusted: Mapping[Member, Sequence[Adjustment]], rows: Sequence[Row]
) -> None:
    """For each new adjustment, store in `seen` the hashes of the work in `rows` that it marks."""
    directory = Directory(rows)
    for adjustment in {each for of_member in adjusted.values() for each in of_member}:
        with suppress(LookupError):
            marks = [member.row.mark for member in directory.find(adjustment.student)]
            work = {mark.work[adjustment.part] for mark in marks if adjustment.part in mark.work}
            if work:
                seen.setdefault(adjustment.key, sorted(work))


def _header_rank(row: Cells, below: Cells) -> int:
    headings = set(map(heading_key, row))
    return len(headings.intersection(HEADINGS)) if "student" in headings else 0


def _adjustment(sheet: Sheet, row: int, parts: Collection[str]) -> Adjustment | None:
    """Return None for a row that is still to be filled in."""
    student, part, mark, change, comment = (
        from_text(sheet.cell(row, sheet.column(heading))) for heading in HEADINGS
    )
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
    out_of = _number(sheet.cell(row, sheet.column(OUT_OF)), "out_of")
    if out_of is not None and out_of <= 0:
        raise ValueError(f"out_of is {out_of:g}: it must be more than 0, or empty")
    key = digest(who, part, *figures, comment)
    return Adjustment(row + 1, student, part, *figures, comment, out_of, who, key)


def _is_misspelt(heading: str) -> bool:
    """The staff may add columns of their own, but "marks" must not be taken for one."""
    return heading_key(heading) not in HEADINGS and bool(
        get_close_matches(heading_key(heading), HEADINGS, 1, 0.85)
    )


def _number(text: str, heading: str) -> float | None:
    if not text:
        return None
    spelt = re.sub("[\u2212\u2013]", "-", normalize("NFKC", text)).replace(" ", "")
    if not NUMBER.fullmatch(spelt):
        raise ValueError(f'the {heading} "{text}" is not a number')
    return float(spelt.replace(",", "."))
