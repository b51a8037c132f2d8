"""Writes gradebook.csv, and fills in the roster to make marks.csv."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from itertools import pairwise

from autograder.batch.marks import Student
from autograder.batch.marks.scheme import Scheme
from autograder.batch.read.roster import Column, Roster
from autograder.batch.read.sheet import (
    Sheet,
    as_text,
    csv_bytes,
    format_number,
    heading_key,
    parse_number,
)
from autograder.batch.rows import Concern
from autograder.batch.store import History, PastMark, differ
from autograder.grading.policy import show_time
from support.checks.text import counted

BEFORE_PARTS = ("submission", "name", "sid", "email", "score")
AFTER_PARTS = (
    *("export_score", "error", "late", "extension", "late_penalty", "final_score", "look"),
    *("adjustment", "comment", "last_commit"),
)
COMMENTS = ("feedbackcomments", "comment", "comments", "feedback")
EXCUSED = ("ex", "excused")
DECIMAL = re.compile(r"\d+([.,])\d\d?")


def gradebook(students: Sequence[Student], scheme: Scheme) -> bytes:
    lines = [_gradebook_line(student, scheme.zone) for student in students]
    return csv_bytes([[*BEFORE_PARTS, *scheme.points, *AFTER_PARTS], *lines])


def _gradebook_line(student: Student, zone: tzinfo | None) -> list[str]:
    row, person, committed = student.row, student.person, student.row.record.committed
    return [
        *map(as_text, (row.name, person.name, person.sid, person.email)),
        *map(format_number, (student.score, *student.parts.values(), row.record.score)),
        as_text(row.mark.error),
        "LATE" if row.lateness.late else "",
        row.lateness.extension,
        *map(format_number, (student.penalty, student.final)),
        ", ".join(dict.fromkeys(concern.kind for concern in student.concerns)),
        format_number(student.total_adjustment),
        as_text(student.comment),
        show_time(committed, zone) if committed else "",
    ]


@dataclass
class MarksFile:
    """The roster, with the marks in one of its columns."""

    roster: Roster
    column: Column
    students: dict[int, Student] = field(default_factory=dict)  # whose mark goes in each row

    def add(self, student: Student, history: Sequence[PastMark]) -> None:
        """Choose the student's cells to fill. A cell with a mark that is not ours is kept."""
        for line in student.person.lines:
            cell = self.roster.sheet.cell(line, self.column.index)
            student.excused |= heading_key(cell) in EXCUSED
            if student.final is None:
                continue
            value = parse_number(cell)
            is_ours = value is not None and not all(differ(value, past.final) for past in history)
            if is_ours or cell in ("", "-"):
                self.students[line] = student
            else:
                why = (
                    f'The roster holds "{cell}", which we did not write, so marks.csv keeps that. '
                    f"To give our {student.final:g} instead, empty that cell of the roster."
                )
                student.flags.append(Concern("kept", why))

    def content(self) -> bytes:
        """Return the file. A comment is added only where the roster has an empty cell for it."""
        sheet, index, cells = self.roster.sheet, self.column.index, {}
        if index >= len(sheet.headings):
            cells = {(row, index): "" for row in sheet.body}
            cells[sheet.header, index] = self.column.heading
        point, comments = _decimal_point(sheet), sheet.column(*COMMENTS)
        beside = None if comments == index else comments
        for row, student in self.students.items():
            cells[row, index] = format_number(student.final).replace(".", point)
            if student.comment and beside is not None and not sheet.cell(row, beside):
                cells[row, beside] = as_text(self.roster.as_comment(student.comment))
        return sheet.with_cells(cells, self.roster.columns_to_drop(self.column))

    def warnings(
        self, points: float, histories: Mapping[Student, History], now: datetime
    ) -> Iterator[str]:
        """Yield what the staff should know before they import it."""
        roster, most = self.roster, self.roster.out_of(self.column)
        if most is not None and most != points:
            yield (
                f'"{self.column.heading}" is out of {most:g}, and the marks are out of '
                f"{points:g}. They were not scaled."
            )
        if roster.sheet.header and not roster.is_plain:
            yield "marks.csv keeps the roster's rows above the headings: delete them to import."
        if any("\ufffd" in line.person.name for line in roster.lines):
            path = roster.sheet.path
            yield f"{path} is not UTF-8, so some names look wrong, except in marks.csv."
        outdated = sum(self._is_outdated(n, histories[s], now) for n, s in self.students.items())
        if outdated and roster.if_outdated:
            changed = counted(outdated, "mark has", "marks have")
            yield f"{changed} changed since an earlier marks.csv. {roster.if_outdated}"

    def _is_outdated(self, row: int, history: History, now: datetime) -> bool:
        """Say whether the mark has changed, and the roster predates the import of the old one."""
        given = [past for past in history.marks if past.final is not None]
        changes = [(old, new) for old, new in pairwise(given) if differ(old.final, new.final)]
        if not changes:
            return False
        old, new = changes[-1]
        shown = parse_number(self.roster.sheet.cell(row, self.column.index))
        is_imported = new.since != now and not differ(shown, new.final)
        return differ(shown, old.final) and not is_imported


def _decimal_point(sheet: Sheet) -> str:
    """Write numbers as the file does."""
    points = {m[1] for row in sheet.rows for cell in row if (m := DECIMAL.fullmatch(cell.strip()))}
    return "," if "," in points else "."
