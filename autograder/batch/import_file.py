"""Fills this assignment's column of the roster, which makes the file to import."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from autograder import StaffError
from autograder.batch.changes import History, differ
from autograder.batch.marks import Concern
from autograder.batch.roster import Roster
from autograder.batch.sheet import Sheet, as_text, figure, number, plain
from autograder.batch.totals import Student
from autograder.course import Course
from support.checks.text import counted

ASSIGNMENT = re.compile(r"(.*?) *\((\d+)\)")  # in Canvas's gradebook
PLAIN_HEADINGS = ("score", "mark", "marks", "grade", "points")
COMMENTS = ("feedbackcomments", "comment", "comments", "feedback")
EXCUSED = ("ex", "excused")
DECIMAL = re.compile(r"\d+([.,])\d\d?")


@dataclass(frozen=True)
class Column:
    index: int  # past the last one, if it is to be added
    heading: str


def find_column(roster: Roster, config: Course, asked: str | None) -> Column:
    sheet, headings = roster.sheet, roster.sheet.headings
    if asked is not None:
        found = _called(asked, headings)
    elif roster.system == "canvas":
        found = [i for i in _called(config.title, headings) if i in _assignments(sheet)]
    elif roster.system == "moodle":
        found = _called("Grade", headings) or [index - 1 for index in _maximum_columns(roster)]
    else:
        usual = [index for index, text in enumerate(headings) if plain(text) in PLAIN_HEADINGS]
        found = _called(config.title, headings) or usual
    if len(found) == 1:
        return Column(found[0], headings[found[0]])
    if not found and roster.system == "plain":
        return Column(max(map(len, sheet.rows[sheet.header :])), asked or PLAIN_HEADINGS[0])
    likely = found or (_assignments(sheet) if roster.system == "canvas" else [])
    choices = ", ".join(f'"{headings[index]}"' for index in likely or range(len(headings)))
    lacking = f'has no column "{asked}"' if asked else "has no column that is plainly for the marks"
    problem = "could take the marks in more than one column" if found else lacking
    raise StaffError(f"{sheet.path} {problem}. Name one with --column: {choices}")


def own_lines(
    roster: Roster,
    column: Column,
    histories: Mapping[Student, History],
    students: Sequence[Student],
) -> dict[int, Student]:
    """Return the roster's rows that we may fill. Flag each that holds a mark that we never gave."""
    lines = {}
    for student in students:
        ours = [past.final for past in histories[student].marks] if student in histories else []
        for line in student.person.lines:
            cell = roster.sheet.cell(line, column.index)
            student.excused |= plain(cell) in EXCUSED
            value = number(cell)
            if cell in ("", "-") or (value is not None and not all(differ(value, o) for o in ours)):
                lines[line] = student
            elif student.final is not None:
                why = (
                    f'The roster holds "{cell}", which we did not write, so marks.csv keeps that. '
                    f"To give our {student.final:g} instead, empty that cell of the roster."
                )
                student.flags.append(Concern("kept", why))
    return lines


def fill(
    roster: Roster, column: Column, marks: Mapping[int, float], comments: Mapping[int, str]
) -> bytes:
    """`marks` and `comments` are by row. A comment goes in only if it has an empty cell."""
    sheet, point = roster.sheet, _decimal_point(roster.sheet)
    changes = {(row, column.index): figure(mark).replace(".", point) for row, mark in marks.items()}
    beside = sheet.column(*COMMENTS)
    if beside is not None and beside != column.index:
        for row, comment in comments.items():
            if not sheet.cell(row, beside):  # which Moodle will show as HTML
                text = html.escape(comment, quote=False) if roster.system == "moodle" else comment
                changes[row, beside] = as_text(text)
    if column.index >= len(sheet.headings):
        changes = {(row, column.index): "" for row in sheet.body} | changes
        changes[sheet.header, column.index] = column.heading
    left_out = set[int]()
    if roster.system == "canvas":  # whose import would put the other columns' old cells back
        section = sheet.column("section")
        first = min(_assignments(sheet), default=column.index) if section is None else section + 1
        left_out = set(range(first, len(sheet.headings))) - {column.index}
    return sheet.with_cells(changes, left_out)


def cautions(roster: Roster, column: Column, config: Course) -> list[str]:
    """What to know before importing."""
    sheet, found = roster.sheet, []
    most = None
    if roster.system == "canvas":
        above = (sheet.cell(row, column.index) for row in sheet.body if row < roster.lines[0].row)
        most = next(filter(None, map(number, above)), None)
    elif roster.system == "moodle" and column.index + 1 in _maximum_columns(roster):
        most = number(sheet.cell(roster.lines[0].row, column.index + 1))
    if most is not None and most != config.whole_points:
        found.append(
            f'"{column.heading}" is out of {most:g}, and the marks are out of '
            f"{config.whole_points:g}. They were not scaled."
        )
    if roster.system != "plain" and sheet.header:
        found.append("marks.csv keeps the roster's rows above the headings: delete them to import.")
    if any("\ufffd" in line.person.name for line in roster.lines):
        found.append(f"{sheet.path} is not UTF-8, so some names look wrong, except in marks.csv.")
    return found


def skipped_by_moodle(
    roster: Roster, column: Column, lines: Mapping[int, History], now: datetime
) -> list[str]:
    """Warn of changed marks in a worksheet from before the import of the marks that they replace.

    Moodle skips a row that is older than its own mark. A newer worksheet would show that mark.
    """
    changed = 0
    for line, history in lines.items() if roster.system == "moodle" else ():
        given = [past for past in history.marks if past.final is not None]
        changes = [(old, new) for old, new in pairwise(given) if differ(old.final, new.final)]
        for old, new in changes[-1:]:
            shown = number(roster.sheet.cell(line, column.index))
            is_imported = new.since != now and not differ(shown, new.final)
            changed += differ(shown, old.final) and not is_imported
    warning = (
        f"{counted(changed, 'mark has', 'marks have')} changed since an earlier marks.csv. If you "
        "imported that one, Moodle will skip the changes, because this worksheet is older than the "
        "import. Download a fresh worksheet, and run this again with it as --roster."
    )
    return [warning] if changed else []


def _assignments(sheet: Sheet) -> list[int]:
    return [index for index, text in enumerate(sheet.headings) if ASSIGNMENT.fullmatch(text)]


def _called(name: str, headings: list[str]) -> list[int]:
    """Find a whole heading, or else the title or the id in one of Canvas's."""
    whole = [index for index, text in enumerate(headings) if text and plain(text) == plain(name)]
    matches = enumerate(map(ASSIGNMENT.fullmatch, headings))
    return whole or [i for i, m in matches if m and plain(name) in (plain(m[1]), m[2])]


def _maximum_columns(roster: Roster) -> list[int]:
    """In any language, Moodle puts the maximum, which is the same for all, after the grade."""
    sheet = roster.sheet
    columns = [
        {number(sheet.cell(line.row, index)) for line in roster.lines}
        for index in range(len(sheet.headings))
    ]
    return [index for index, values in enumerate(columns) if len(values) == 1 and all(values)]


def _decimal_point(sheet: Sheet) -> str:
    """Write numbers as the file does."""
    points = {m[1] for row in sheet.rows for cell in row if (m := DECIMAL.fullmatch(cell.strip()))}
    return "," if "," in points else "."
