"""Reads adjustments.csv, in which the staff give marks, changes and comments of their own."""

from __future__ import annotations

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

from autograder import StaffError
from autograder.batch.fingerprints import digest
from autograder.batch.marks import ALL_FILES
from autograder.batch.naming import Directory, Member
from autograder.batch.people import loosely
from autograder.batch.rows import Row
from autograder.batch.sheet import (
    ENCODING,
    Cells,
    Sheet,
    as_text,
    from_text,
    plain,
    read_sheet,
    shown,
)
from autograder.course import Course
from support.checks.text import printable

FILE = "adjustments.csv"
HEADINGS = ("student", "part", "mark", "change", "comment")
OUT_OF = "outof"  # a column that the staff may add
TOTAL = ALL_FILES  # in place of a part's name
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
    who: str  # the student, however the file was saved
    key: str  # by which a later run knows the row again, wherever it then stands

    @property
    def has_points(self) -> bool:
        return self.mark is not None or self.change is not None


def points_of(config: Course) -> dict[str, float]:
    parts = {name: config.parts[name].points for name in config.enabled}
    return {TOTAL: config.whole_points, **parts}


def blank_file(rows: Sequence[Row]) -> bytes:
    """Return the file with a row for each piece of work that the staff have to mark."""
    stream = io.StringIO()
    to_mark = [(as_text(row.name), part, "", "", "") for row in rows for part in row.mark.to_mark]
    csv.writer(stream).writerows([HEADINGS, *to_mark])
    return stream.getvalue().encode(ENCODING, "backslashreplace")


def read(
    path: Path, config: Course, rows: Sequence[Row], scaled: Callable[[Adjustment], Adjustment]
) -> dict[Member, list[Adjustment]]:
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
            if typed := _adjustment(sheet, number, config):
                adjustment = scaled(typed)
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
    """Note in `seen` the work that each new adjustment is about, if that is among `rows`."""
    directory = Directory(rows)
    for adjustment in {each for of_member in adjusted.values() for each in of_member}:
        with suppress(LookupError):
            marks = [member.row.mark for member in directory.find(adjustment.student)]
            if work := {
                mark.work[adjustment.part] for mark in marks if adjustment.part in mark.work
            }:
                seen.setdefault(adjustment.key, sorted(work))


def _header_rank(row: Cells, below: Cells) -> int:
    headings = set(map(plain, row))
    return len(headings.intersection(HEADINGS)) if "student" in headings else 0


def _adjustment(sheet: Sheet, row: int, config: Course) -> Adjustment | None:
    """Return None for a row that is still to be filled in."""
    student, part, mark, change, comment = (
        from_text(sheet.cell(row, sheet.column(heading))) for heading in HEADINGS
    )
    cells, last = sheet.rows[row], len(sheet.headings) - 1
    # Typed by hand, a comment may have commas in it, but so may a mark such as 13,5.
    if len(cells) > last + 1 and ((mark and change) or any(cells[last + 1 :])):
        if not comment or sheet.column("comment") != last or (mark and change):
            raise ValueError("it has more cells than there are headings: put a comma in quotes")
        comment = shown(sheet.separator.join(cells[last:])).rstrip(sheet.separator)
    if not (mark or change or comment):
        return None
    if "\ufffd" in student + comment:
        raise ValueError('some of its letters cannot be read: save the file as "CSV UTF-8"')
    parts = {"total": TOTAL} | {name.casefold(): name for name in points_of(config)}
    if part.casefold() not in parts:
        raise ValueError(f'there is no part "{part}": choose from {", ".join(config.enabled)}')
    part, who = parts[part.casefold()], loosely(student.casefold())
    figures = _number(mark, "mark"), _number(change, "change")
    out_of = _number(sheet.cell(row, sheet.column(OUT_OF)), "out_of")
    if out_of is not None and out_of <= 0:
        raise ValueError(f"out_of is {out_of:g}: it must be more than 0, or empty")
    key = digest(who, part, *figures, comment)
    return Adjustment(row + 1, student, part, *figures, comment, out_of, who, key)


def _is_misspelt(heading: str) -> bool:
    """The staff may add columns of their own, but "marks" must not be passed over as one."""
    return plain(heading) not in HEADINGS and bool(
        get_close_matches(plain(heading), HEADINGS, 1, 0.85)
    )


def _number(text: str, heading: str) -> float | None:
    if not text:
        return None
    spelt = re.sub("[\u2212\u2013]", "-", normalize("NFKC", text)).replace(" ", "")
    if not NUMBER.fullmatch(spelt):
        raise ValueError(f'the {heading} "{text}" is not a number')
    return float(spelt.replace(",", "."))
