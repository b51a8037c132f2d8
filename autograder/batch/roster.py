"""Reads who is in the class: from Canvas's gradebook, Moodle's worksheet or a plain CSV."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from autograder import StaffError
from autograder.batch.people import Person, keys
from autograder.batch.sheet import Cells, Sheet, plain, read_sheet
from autograder.batch.times import read_time, time_or_none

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
DUE = ("due", "duedate", "extension", "deadline")

PARTICIPANT = re.compile(r"[^\d@]{3,}?(\d+)")  # "Participant 12", in the site's language
MOODLE_EXTENSION = re.compile(r"Extension granted until:? (.+?)(?: - |$)")
MOODLE_LEAST_COLUMNS = 5


@dataclass(frozen=True)
class RosterLine:
    """One student's row."""

    row: int
    person: Person
    submitted: datetime | None = None
    flagged_late: bool = False


@dataclass(frozen=True)
class Roster:
    sheet: Sheet
    system: str  # "canvas", "moodle" or "plain"
    lines: list[RosterLine]


def read_roster(path: Path, for_moodle: bool = False, with_times: bool = False) -> Roster:
    """`for_moodle` says that it goes with a Moodle download, so that it may be in any language."""
    wanted = "an id, an email or an account"
    sheet = read_sheet(path, partial(_header_rank, for_moodle=for_moodle), wanted)
    system = _system(sheet, for_moodle)
    lines = (_line(sheet, row, system, with_times) for row in sheet.body)
    # Canvas's "Points Possible" has no id, and is no student.
    students = [
        line for line in lines if line.person.keys or (system == "plain" and line.person.name)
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
    if {"identifier", "grade"} <= headings:
        return "moodle"
    if for_moodle and sheet.column(*NAME) != 0 and any(map(_is_participant, rows)):
        return "moodle"
    of_canvas = any(re.search(r"\(\d+\)$|^SIS ", heading, re.I) for heading in sheet.headings)
    has_names = headings & {"student", "lastname"}
    return "canvas" if "id" in headings and has_names and of_canvas else "plain"


def _line(sheet: Sheet, row: int, system: str, with_times: bool) -> RosterLine:
    def cell(*headings: str) -> str:
        return sheet.cell(row, sheet.column(*headings))

    def time(text: str) -> datetime | None:
        if not with_times or text in ("", "-"):
            return None
        try:
            return time_or_none(text) if system == "moodle" else read_time(text)
        except ValueError as error:
            raise StaffError(f"{sheet.path}, row {row + 1}: {error}") from None

    name = cell(*NAME) or f"{cell(*FIRST_NAME)} {cell(*LAST_NAME)}".strip()
    sid, account, due, late = cell(*SID), cell(*ACCOUNT), cell(*DUE), False
    email = cell(*EMAIL) or account * ("@" in account)
    if system == "canvas":
        ids = keys(canvas=cell("id"), sid=cell("sisuserid"), email=email, account=account)
        sid = sid or cell("id")
    elif system == "moodle":
        first = next(index for index, heading in enumerate(sheet.headings) if heading)
        match = PARTICIPANT.fullmatch(sheet.cell(row, sheet.column("identifier") or first))
        if sheet.column("identifier") is None:  # another language, but the same order
            name = sheet.cell(row, first + 1)
            email = next((c for c in sheet.rows[row] if re.fullmatch(r"\S+@\S+", c)), "")
        ids = keys(moodle=match[1] if match else "", sid=cell("idnumber"), email=email)
        ids |= keys(account=account, group=cell("group")) if match else keys()
        sid = cell("idnumber") or (match[1] if match else "")
        extension = MOODLE_EXTENSION.search(cell("status"))
        due, late = extension[1] if extension else due, bool(re.search(r"\blate\b", cell("status")))
    else:
        name = name or account
        ids = keys(sid=sid, email=email, account=account, moodle=cell("participant"))
        ids |= keys(canvas=cell("canvasid", "id") or sid)
    return RosterLine(row, Person(name, sid, email, ids, time(due)), time(cell(*SUBMITTED)), late)
