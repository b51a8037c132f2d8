"""Fills this assignment's column of the roster, which makes the file to import."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from autograder import StaffError
from autograder.batch.gradebook import figure
from autograder.batch.roster import Roster
from autograder.batch.sheet import Sheet, number, plain
from autograder.course.config import Config

ASSIGNMENT = re.compile(r"(.*?) *\((\d+)\)")  # in Canvas's gradebook
PLAIN_HEADINGS = ("score", "mark", "marks", "grade", "points")
EXCUSED = "EX"
DECIMAL = re.compile(r"\d+([.,])\d\d?")


@dataclass(frozen=True)
class Column:
    index: int  # past the last one, if it is to be added
    heading: str


def find_column(roster: Roster, config: Config, asked: str | None) -> Column:
    sheet, headings = roster.sheet, roster.sheet.headings
    if asked is not None:
        found = _called(asked, headings)
    elif roster.system == "canvas":
        found = [index for index, text in enumerate(headings) if ASSIGNMENT.fullmatch(text)]
        found = [i for i in _called(config.title, headings) if i in found] or found
    elif roster.system == "moodle":
        found = _called("Grade", headings) or [index - 1 for index in _maximum_columns(roster)]
    else:
        usual = [index for index, text in enumerate(headings) if plain(text) in PLAIN_HEADINGS]
        found = _called(config.title, headings) or usual
    if len(found) == 1:
        return Column(found[0], headings[found[0]])
    if not found and roster.system == "plain":
        return Column(max(map(len, sheet.rows[sheet.header :])), asked or PLAIN_HEADINGS[0])
    choices = ", ".join(f'"{headings[index]}"' for index in found or range(len(headings)))
    lacking = f'has no column "{asked}"' if asked else "has no column that is plainly for the marks"
    problem = "could take the marks in more than one column" if found else lacking
    raise StaffError(f"{sheet.path} {problem}. Name one with --column: {choices}")


def fill(roster: Roster, column: Column, marks: Mapping[int, float | None]) -> bytes:
    """`marks` are by row. Every other cell stays as it is, and so does an excusal."""
    sheet, point = roster.sheet, _decimal_point(roster.sheet)
    changes = {
        (row, column.index): figure(mark).replace(".", point)
        for row, mark in marks.items()
        if sheet.cell(row, column.index).upper() != EXCUSED
    }
    if column.index >= len(sheet.headings):
        changes = {(row, column.index): "" for row in sheet.body} | changes
        changes[sheet.header, column.index] = column.heading
    return sheet.with_cells(changes)


def cautions(roster: Roster, column: Column, config: Config) -> list[str]:
    """What to know before importing."""
    sheet, found = roster.sheet, []
    most = None
    if roster.system == "canvas":
        above = (sheet.cell(row, column.index) for row in sheet.body if row < roster.lines[0].row)
        most = next(filter(None, map(number, above)), None)
    elif roster.system == "moodle" and column.index + 1 in _maximum_columns(roster):
        most = number(sheet.cell(roster.lines[0].row, column.index + 1))
    if most is not None and most != config.total_points:
        found.append(
            f'"{column.heading}" is out of {most:g}, and the marks are out of '
            f"{config.total_points:g}. They were not scaled."
        )
    if by_hand := [name for name in config.enabled if config.public_part(name).marked_by_staff]:
        found.append(f"marks.csv lacks the points that the staff give for {', '.join(by_hand)}.")
    if roster.system != "plain" and sheet.header:
        found.append("marks.csv keeps the roster's rows above the headings: delete them to import.")
    if any("\ufffd" in line.person.name for line in roster.lines):
        found.append(f"{sheet.path} is not UTF-8, so some names look wrong, except in marks.csv.")
    return found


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
