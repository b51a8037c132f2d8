"""Moodle: its download of submissions, and its grading worksheet, which may be in any language."""

import html
import re
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from autograder.batch.read.roster import GROUP, NAME, Column, Roster, RosterLine
from autograder.batch.read.sheet import Cells, heading_key, parse_number, time_or_none
from autograder.batch.read.sources.interface import NamedPieces, Piece
from autograder.batch.rows import Concern, Key, Person, as_in_folder, keys

FILE_NAME = re.compile(
    r"(?P<prefix>(?P<name>.*?)(?:_(?P<id>\d*))?_assignsubmission_(?P<plugin>[a-z]+))"
    r"(?:_(?P<file>.*))?"
)
EMAIL_ADDRESS = re.compile(r"\S+@\S+")
# "Participant 12", in the site's language.
PARTICIPANT = re.compile(r"(?P<word>[^\d@]{3,}?)(?P<id>\d+)")
EXTENSION = re.compile(r"Extension granted until:? (.+?)(?: - |$)")
# In other languages, only a draft's status ends in brackets: "Entwurf (nicht abgegeben)".
DRAFT = re.compile(r"Draft\b.*|[^\d()@]+[(\uff08][^\d()]+[)\uff09]( - .*)?")
LEAST_COLUMNS = 5


class MoodleWorksheet(Roster):
    is_plain = False
    if_outdated = (
        "If you imported that one, Moodle will skip the changes, because this worksheet is older "
        "than the import. Download a fresh worksheet, and run this again with it as --roster."
    )

    @staticmethod
    def header_rank(row: Cells, below: Cells) -> int:
        if _is_participant(below) and not _is_participant(row):
            return len(set(map(heading_key, row)))
        return Roster.header_rank(row, below)

    def fits(self) -> bool:
        sheet = self.sheet
        if self.in_english and sheet.column("grade") is not None:
            return True
        has_participants = any(_is_participant(sheet.rows[row]) for row in sheet.body[:1])
        return self.is_own_download and sheet.column(*NAME) != 0 and has_participants

    @cached_property
    def in_english(self) -> bool:
        return self.sheet.column("identifier") is not None

    @cached_property
    def first_column(self) -> int:
        return next(index for index, heading in enumerate(self.sheet.headings) if heading)

    @cached_property
    def group_column(self) -> int | None:
        """In another language, it is the column that holds the names of the download's folders."""
        sheet = self.sheet
        if self.in_english:
            return sheet.column(*GROUP)
        folders = {person.key("folder") or person.key("group") for person in self.submitters} - {""}
        shared = {
            column: len(folders & {as_in_folder(sheet.cell(row, column)) for row in sheet.body})
            for column in range(self.first_column + 2, len(sheet.headings))
        }
        return max(shared, key=shared.__getitem__) if any(shared.values()) else None

    def identified(self, line: RosterLine) -> RosterLine:
        sheet, row, person = self.sheet, line.row, line.person
        first, status = self.first_column, self.sheet.under(row, "status")
        match = PARTICIPANT.fullmatch(sheet.cell(row, sheet.column("identifier") or first))
        if not match:
            return replace(line, person=Person())
        name, email, statuses = person.name, person.email, [status]
        if not self.in_english:  # the columns are in the same order in every language
            cells = [sheet.cell(row, column) for column in range(len(sheet.headings))]
            name, email = cells[first + 1], next(filter(EMAIL_ADDRESS.fullmatch, cells), "")
            statuses = [c for i, c in enumerate(cells) if i > first + 1 and i != self.group_column]
        id, number = match["id"], self.sheet.under(row, "idnumber")
        ids = person.keys | keys(moodle=id, sid=number, email=email)
        extension = EXTENSION.search(status)
        due = self.time(row, extension[1]) if extension else person.due
        may_be_in_groups = self.group_column is not None or not self.in_english
        return replace(
            line,
            person=Person(name, id if self.is_own_download else number or id, email, ids, due),
            flagged_late=bool(re.search(r"\blate\b", status)),
            draft=any(map(DRAFT.fullmatch, statuses)),
            # With blind marking, a folder has the word "Participant" in place of a name.
            folder_names=(name, match["word"]) if may_be_in_groups else (),
        )

    def time(self, row: int, text: str) -> datetime | None:
        """A time in another language is no mistake of the staff's, so it is just unknown."""
        return time_or_none(text) if self.with_times else None

    def usual_columns(self, title: str) -> list[int]:
        return self.columns_called("Grade") or [index - 1 for index in self._maximums()]

    def out_of(self, column: Column) -> float | None:
        return self._maximums().get(column.index + 1)

    def as_comment(self, text: str) -> str:
        return html.escape(text, quote=False)  # Moodle shows it as HTML

    def _maximums(self) -> dict[int, float | None]:
        """Find each column with the same number for all, as the one after the grade has."""
        columns = [
            {parse_number(self.sheet.cell(line.row, index)) for line in self.lines}
            for index in range(len(self.sheet.headings))
        ]
        return {
            i: values.pop() for i, values in enumerate(columns) if len(values) == 1 and all(values)
        }


class Moodle(NamedPieces):
    roster = MoodleWorksheet
    id_kinds = ("moodle", "folder")
    id_headings = (("participant",),)

    @staticmethod
    def read_names(
        files: Collection[str], folders: Collection[str], roster_ids: Collection[Key]
    ) -> dict[str, Piece]:
        pieces = {}
        for name in (*files, *folders):
            if match := FILE_NAME.fullmatch(name):
                file, id = match["file"] or "", match["id"] or ""  # the default group has no id
                ids = keys(moodle=id, folder=as_in_folder(match["name"]))
                prefix = f"{name}/" if name in folders and not file else f"{match['prefix']}_"
                uploaded = file if match["plugin"] == "file" else None
                person = Person(match["name"], id, keys=ids)
                pieces[name] = Piece(person, uploaded, f"{prefix}feedback.html")
        return pieces

    @staticmethod
    def doubts_about_group(submitter: Person) -> list[Concern]:
        why = "Moodle gives all who are in no group this one submission. Is it all theirs?"
        is_default = submitter.key("folder") and not submitter.key("moodle")
        return [Concern("default group", why)] if is_default else []


def _is_participant(row: Cells) -> bool:
    cells = [cell.strip() for cell in row]
    first = next(filter(None, cells), "")
    return len(cells) >= LEAST_COLUMNS and bool(PARTICIPANT.fullmatch(first))
