"""A roster: who is in the class, and which column takes their marks."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial

from autograder import StaffError
from autograder.batch.read.sheet import Cells, Sheet, heading_key, read_time
from autograder.batch.rows import Person, as_in_folder, keys

# Headings, as `heading_key` spells them. Of those that a file has, the first is used.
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
MARK = ("score", "mark", "marks", "grade", "points")
TITLE_AND_ID = re.compile(r"(.*?) *\((\d+)\)")  # a heading such as "Homework 1 (71)"


@dataclass(frozen=True)
class RosterLine:
    """One student's row."""

    row: int
    person: Person
    submitted: datetime | None = None
    date_only: bool = False
    flagged_late: bool = False
    draft: bool = False
    folder_names: tuple[str, ...] = ()  # if known, one of these is in their own folder's name


@dataclass(frozen=True)
class Column:
    index: int  # past the last one, if it is to be added
    heading: str


@dataclass
class Roster:
    """A plain CSV. A source that has a roster of its own overrides what differs."""

    sheet: Sheet
    submitters: Collection[Person]
    is_own_download: bool  # whether the submissions came from the same system as this roster
    with_times: bool
    #: For each source's kind of id, the groups of headings under which a plain CSV may have it.
    id_headings: Mapping[str, Sequence[Sequence[str]]]

    is_plain = True
    #: The warning, if the system skips the changed marks of a roster from before the last import.
    if_outdated = ""

    @staticmethod
    def header_rank(row: Cells, below: Cells) -> int:
        headings = set(map(heading_key, row))
        if not headings.intersection(SID + EMAIL + ACCOUNT):
            return 0
        return len(headings.intersection(NAME + SID + EMAIL + ACCOUNT + LAST_NAME + DUE))

    def fits(self) -> bool:
        """Say whether the sheet is this kind of roster."""
        return True

    @cached_property
    def lines(self) -> list[RosterLine]:
        lines = (self.identified(self._line(row)) for row in self.sheet.body)
        return [line for line in lines if line.person.ids or (self.is_plain and line.person.name)]

    @cached_property
    def group_column(self) -> int | None:
        return self.sheet.column(*GROUP)

    def identified(self, line: RosterLine) -> RosterLine:
        """Add the ids that this kind of roster has, beside an email and an account."""
        person, ids = line.person, keys(sid=line.person.sid)
        for kind, choices in self.id_headings.items():
            cells = (self.sheet.under(line.row, *headings) for headings in choices)
            ids |= keys(**{kind: next(filter(None, cells), "")})
        name = person.name or self.sheet.under(line.row, *ACCOUNT)
        return replace(line, person=replace(person, name=name, keys=person.keys | ids))

    def usual_columns(self, title: str) -> list[int]:
        """Return the columns that could take the marks, if --column names none."""
        headings = enumerate(map(heading_key, self.sheet.headings))
        return self.columns_called(title) or [index for index, text in headings if text in MARK]

    def assignments(self) -> list[int]:
        """Return the columns that are known to hold the marks of some assignment."""
        return []

    def columns_to_drop(self, column: Column) -> set[int]:
        return set()

    def out_of(self, column: Column) -> float | None:
        return None

    def as_comment(self, text: str) -> str:
        return text

    def marks_column(self, title: str, asked: str | None) -> Column:
        sheet, headings = self.sheet, self.sheet.headings
        found = self.usual_columns(title) if asked is None else self.columns_called(asked)
        if len(found) == 1:
            return Column(found[0], headings[found[0]])
        if not found and self.is_plain:
            return Column(max(map(len, sheet.rows[sheet.header :])), asked or MARK[0])
        likely = found or self.assignments() or range(len(headings))
        choices = ", ".join(f'"{headings[index]}"' for index in likely)
        lacking = "has no column " + (f'"{asked}"' if asked else "that is plainly for the marks")
        problem = "could take the marks in more than one column" if found else lacking
        raise StaffError(f"{sheet.path} {problem}. Name one with --column: {choices}")

    def columns_called(self, name: str) -> list[int]:
        """Find a whole heading, or else the title or the id in one."""
        wanted, headings = heading_key(name), self.sheet.headings
        whole = [i for i, text in enumerate(headings) if text and heading_key(text) == wanted]
        matches = enumerate(map(TITLE_AND_ID.fullmatch, headings))
        return whole or [i for i, m in matches if m and wanted in (heading_key(m[1]), m[2])]

    def time(self, row: int, text: str) -> datetime | None:
        try:
            return read_time(text) if self.with_times and text not in ("", "-") else None
        except ValueError as error:
            raise StaffError(f"{self.sheet.path}, row {row + 1}: {error}") from None

    def _line(self, row: int) -> RosterLine:
        cell = partial(self.sheet.under, row)
        name = cell(*NAME) or f"{cell(*FIRST_NAME)} {cell(*LAST_NAME)}".strip()
        sid, account, submitted = cell(*SID), cell(*ACCOUNT), cell(*SUBMITTED)
        email = cell(*EMAIL) or next((id for id in (account, sid) if "@" in id), "")
        group = as_in_folder(self.sheet.cell(row, self.group_column))
        ids = keys(email=email, account=account, group=group)
        person = Person(name, sid, email, ids, self.time(row, cell(*DUE)))
        return RosterLine(row, person, self.time(row, submitted), date_only=":" not in submitted)
