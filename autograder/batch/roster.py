"""Reads who is in the class: from Canvas's gradebook, Moodle's worksheet or a plain CSV."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from autograder import StaffError
from autograder.batch.downloads import as_in_folder
from autograder.batch.people import Person, keys
from autograder.batch.sheet import Cells, Sheet, plain, read_sheet
from autograder.batch.times import is_date_alone, read_time, time_or_none

# Headings, in the form of sheet.plain. Of those that a file has, the first is used.
NAME = ("name", "fullname", "studentname", "student")
FIRST_NAME, LAST_NAME = ("firstname", "givenname"), ("lastname", "surname", "familyname")
SID = ("sisuserid", "sid", "studentid", "studentnumber", "idnumber", "id", "userid", "identifier")
EMAIL = ("email", "emailaddress", "mail")
ACCOUNT = (
    *("account", "github", "githubusername", "githubaccount", "gitlab", "gitlabusername"),
    *("username", "login", "sisloginid", "netid"),
)
SUBMITTED = ("submitted", "lastmodifiedsubmission")
GROUP = ("group", "team", "groupname", "teamname")
DUE = ("due", "duedate", "extension", "deadline")

EMAIL_ADDRESS = re.compile(r"\S+@\S+")
# "Participant 12", in the site's language.
PARTICIPANT = re.compile(r"(?P<word>[^\d@]{3,}?)(?P<id>\d+)")
MOODLE_EXTENSION = re.compile(r"Extension granted until:? (.+?)(?: - |$)")
# In other languages, only a draft's status ends in brackets: "Entwurf (nicht abgegeben)".
MOODLE_DRAFT = re.compile(r"Draft\b.*|[^\d()@]+[(\uff08][^\d()]+[)\uff09]( - .*)?")
MOODLE_LEAST_COLUMNS = 5


@dataclass(frozen=True)
class RosterLine:
    """One student's row."""

    row: int
    person: Person
    submitted: datetime | None = None
    date_only: bool = False
    flagged_late: bool = False
    draft: bool = False
    folder_names: tuple[str, ...] = ()  # one of which is on their own folder from Moodle, if known


@dataclass(frozen=True)
class Roster:
    sheet: Sheet
    system: str  # "canvas", "moodle" or "plain"
    lines: list[RosterLine]


def read_roster(
    path: Path, submitters: Collection[Person] = (), with_times: bool = False
) -> Roster:
    """`submitters` show which system's ids to go by. Moodle's roster may be in any language."""
    folders = {person.key("folder") or person.key("group") for person in submitters} - {""}
    download = next(
        (kind for kind in ("canvas", "moodle") if any(p.key(kind) for p in submitters)),
        "moodle" if any(person.key("folder") for person in submitters) else "",
    )
    rank = partial(_header_rank, for_moodle=download == "moodle")
    sheet = read_sheet(path, rank, "an id, an email or an account")
    system = _system(sheet, download == "moodle")
    reader = LineReader(sheet, system, download, _group_column(sheet, system, folders), with_times)
    lines = map(reader.line, sheet.body)
    # Canvas's "Points Possible" has no id, and is no student.
    students = [
        line for line in lines if line.person.ids or (system == "plain" and line.person.name)
    ]
    if not students:
        raise StaffError(f"{path} lists nobody")
    return Roster(sheet, system, students)


def _header_rank(row: Cells, below: Cells, for_moodle: bool) -> int:
    headings = set(map(plain, row))
    if for_moodle and _is_participant(below) and not _is_participant(row):
        return len(headings)
    if not headings.intersection(SID + EMAIL + ACCOUNT):
        return 0
    return len(headings.intersection(NAME + SID + EMAIL + ACCOUNT + LAST_NAME + DUE))


def _is_participant(row: Cells) -> bool:
    cells = [cell.strip() for cell in row]
    first = next(filter(None, cells), "")
    return len(cells) >= MOODLE_LEAST_COLUMNS and bool(PARTICIPANT.fullmatch(first))


def _system(sheet: Sheet, for_moodle: bool) -> str:
    headings = set(map(plain, sheet.headings))
    rows = [sheet.rows[row] for row in sheet.body[:1]]
    if "githubusername" in headings:  # GitHub Classroom's has an identifier too
        return "plain"
    if {"identifier", "grade"} <= headings:
        return "moodle"
    if for_moodle and sheet.column(*NAME) != 0 and any(map(_is_participant, rows)):
        return "moodle"
    of_canvas = any(re.search(r"\(\d+\)$|^SIS ", heading, re.I) for heading in sheet.headings)
    has_names = headings & {"student", "lastname"}
    return "canvas" if "id" in headings and has_names and of_canvas else "plain"


def _group_column(sheet: Sheet, system: str, folders: set[str]) -> int | None:
    """In another language, it is the column that holds the names of the download's folders."""
    if system != "moodle" or sheet.column("identifier") is not None:
        return sheet.column(*GROUP)
    shared = {
        column: len(folders & {as_in_folder(sheet.cell(row, column)) for row in sheet.body})
        for column in range(_first_column(sheet) + 2, len(sheet.headings))
    }
    return max(shared, key=shared.__getitem__) if any(shared.values()) else None


def _first_column(sheet: Sheet) -> int:
    return next(index for index, heading in enumerate(sheet.headings) if heading)


@dataclass(frozen=True)
class LineReader:
    sheet: Sheet
    system: str
    download: str  # "canvas" or "moodle", if the submissions came from there
    group_column: int | None
    with_times: bool

    def line(self, row: int) -> RosterLine:
        name = f"{self.cell(row, *FIRST_NAME)} {self.cell(row, *LAST_NAME)}".strip()
        name = self.cell(row, *NAME) or name
        sid, account = self.cell(row, *SID), self.cell(row, *ACCOUNT)
        email = self.cell(row, *EMAIL) or next((id for id in (account, sid) if "@" in id), "")
        group = as_in_folder(self.sheet.cell(row, self.group_column))
        ids = keys(email=email, account=account, group=group)
        person = Person(name, sid, email, ids, self.time(row, self.cell(row, *DUE)))
        submitted = self.cell(row, *SUBMITTED)
        line = RosterLine(row, person, self.time(row, submitted), is_date_alone(submitted))
        if self.system == "moodle":
            return self.of_moodle(line)
        if self.system == "canvas":
            canvas, sis = self.cell(row, "id"), self.cell(row, "sisuserid")
            ids |= keys(canvas=canvas, sid=sis)
            sid = canvas if self.download == "canvas" else sid or canvas
        else:
            ids |= keys(sid=sid, moodle=self.cell(row, "participant"))
            ids |= keys(canvas=self.cell(row, "canvasid", "id") or sid)
            name = name or account
        return replace(line, person=replace(person, name=name, sid=sid, keys=ids))

    def of_moodle(self, line: RosterLine) -> RosterLine:
        sheet, row, person = self.sheet, line.row, line.person
        first, status = _first_column(sheet), self.cell(row, "status")
        in_english = sheet.column("identifier") is not None
        match = PARTICIPANT.fullmatch(sheet.cell(row, sheet.column("identifier") or first))
        if not match:
            return replace(line, person=Person())
        name, email, statuses = person.name, person.email, [status]
        if not in_english:  # but the order is the same
            cells = [sheet.cell(row, column) for column in range(len(sheet.headings))]
            name, email = cells[first + 1], next(filter(EMAIL_ADDRESS.fullmatch, cells), "")
            statuses = [c for i, c in enumerate(cells) if i > first + 1 and i != self.group_column]
        id, number = match["id"], self.cell(row, "idnumber")
        extension = MOODLE_EXTENSION.search(status)
        person = Person(
            name,
            id if self.download == "moodle" else number or id,
            email,
            person.keys | keys(moodle=id, sid=number, email=email),
            self.time(row, extension[1]) if extension else person.due,
        )
        may_be_in_groups = self.group_column is not None or not in_english
        return replace(
            line,
            person=person,
            flagged_late=bool(re.search(r"\blate\b", status)),
            draft=any(map(MOODLE_DRAFT.fullmatch, statuses)),
            # With blind marking, a folder has the word "Participant" in place of a name.
            folder_names=(name, match["word"]) if may_be_in_groups else (),
        )

    def cell(self, row: int, *headings: str) -> str:
        return self.sheet.cell(row, self.sheet.column(*headings))

    def time(self, row: int, text: str) -> datetime | None:
        if not self.with_times or text in ("", "-"):
            return None
        try:
            return time_or_none(text) if self.system == "moodle" else read_time(text)
        except ValueError as error:
            raise StaffError(f"{self.sheet.path}, row {row + 1}: {error}") from None
