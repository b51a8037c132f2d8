"""Works out who is in the class: the earlier runs' students, the download's and the roster's."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from autograder import StaffError
from autograder.batch.match import by_roster
from autograder.batch.read.download import StudentWork
from autograder.batch.read.roster import DUE, Roster
from autograder.batch.read.sources import HOW_TO_LAY_OUT, read_roster
from autograder.batch.read.sources.plain import last_commit
from autograder.batch.rows import (
    NO_FILES,
    Concern,
    Mark,
    Person,
    Record,
    Register,
    Row,
    StoredRow,
    bare_id,
    with_marks,
)
from support.checks.text import printable
from support.checks.uploads.names import listed

LATER_STAYS = (
    "The download has an earlier upload than the one that was graded, so it was left out. "
    "To grade it instead, add --remove with this submission's name."
)


class ClassList:
    """Call `use_roster` if there is one, then `join`, and then `rows`."""

    def __init__(self, stored: list[StoredRow], found: list[StudentWork], path: Path) -> None:
        self.earlier = EarlierRows([Row(**vars(row)) for row in stored])
        self.new = {_row_of(work, path): work for work in found}
        self.roster: Roster | None = None
        self.extensions: Roster | None = None
        self.warnings: list[str] = []

    def use_roster(self, path: Path, with_times: bool) -> Roster:
        everyone = [*self.earlier.rows, *self.new]
        submitters = [person for row in everyone for person in row.people]
        dated = any(row.record.given_due or row.record.due for row in everyone)
        self.roster = read_roster(path, submitters, with_times or dated)
        by_roster.match_rows(self.earlier.rows, list(self.new), self.roster)
        return self.roster

    def join(self, extensions: Path | None, removed: Sequence[str], due: datetime | None) -> None:
        """Forget the `removed` students, and drop the uploads that are older than a graded one."""
        everyone = [*self.earlier.rows, *self.new]
        names = sorted({row.folder for row in everyone})
        matches = any(person.lines for row in everyone for person in row.people)
        if self.roster and len(names) > 1 and not matches:
            raise StaffError(
                f"no submission matches an id, email or account in {self.roster.sheet.path}, so "
                f"nothing was graded. Is it this class's roster? The submissions are "
                f"{printable(listed(names), 500)}.\n{HOW_TO_LAY_OUT}"
            )
        self.extensions = read_roster(extensions, with_times=True) if extensions else None
        if self.extensions and self.extensions.sheet.column(*DUE) is None:
            raise StaffError(f'{extensions} has no column "due"')
        directory = Directory(self.earlier.rows)
        try:
            gone = {member.row for name in removed for member in directory.find(name)}
        except LookupError as error:
            raise StaffError(f"--remove: among those graded before, {error}") from None
        forgotten = EarlierRows(list(gone))
        if back := [row.name for row in self.new if forgotten.of(row)]:
            self.warnings.append(f"Removed, but in the download, so graded anew: {', '.join(back)}")
        self.earlier = EarlierRows([row for row in self.earlier.rows if row not in gone])
        self.new = {row: self.new[row] for row in self.earlier.admit(list(self.new), due)}

    def rows(self) -> tuple[list[Row], list[str]]:
        """Return a copy of the class as it stands, and warnings."""
        joined = self.earlier.joined_with(list(self.new))
        everyone = [replace(row, flags=list(row.flags)) for row in joined]
        if self.roster:
            claimed = {line for row in everyone for person in row.people for line in person.lines}
            unclaimed = [line for line in self.roster.lines if line.row not in claimed]
            absent = by_roster.people_of(unclaimed)
            everyone += [Row("", Record((each,)), Mark(error="no submission")) for each in absent]
        by_roster.unmatch_doubles(everyone)
        warnings = by_roster.grant_extensions(everyone, self.extensions) if self.extensions else []
        return everyone, self.warnings + warnings


def _row_of(work: StudentWork, download: Path) -> Row:
    mark = Mark.failed("missing", NO_FILES) if work.files is None else Mark()
    remarks, record = [Concern("note", remark) for remark in work.remarks], work.record
    if not record.people:
        record = replace(record, committed=last_commit(download / work.path))
    return Row(work.name, record, mark, work.path.name, work.feedback_name, remarks)


class EarlierRows:
    """Joins a download to the class that earlier runs graded, so that nobody drops out of it."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = list(rows)
        self.by_name = {row.name.casefold(): row for row in rows}
        self.by_person = Register((person, row) for row in rows for person in row.people)

    def of(self, new: Row) -> list[Row]:
        """Return the rows that hold earlier work of the same students."""
        found = self.by_person.find(*new.people)
        namesake = self.by_name.get(new.name.casefold())
        if namesake and namesake not in found and not (_has_ids(namesake) and _has_ids(new)):
            found.append(namesake)
        return found

    def admit(self, new: Sequence[Row], due: datetime | None) -> list[Row]:
        """Give the new rows deadlines and unused names. Leave out any older than a graded one."""
        usual = Counter(row.record.given_due for row in self.rows).most_common(1)
        taken, admitted = {*self.by_name, *(row.name.casefold() for row in new)}, []
        for row in new:
            before = self.of(row)
            if later := [each for each in before if _is_later(each.record, row.record)]:
                later[0].flags.append(Concern("note", LATER_STAYS))
                continue
            if (namesake := self.by_name.get(row.name.casefold())) and namesake not in before:
                own = {each.name.casefold() for each in before}
                names = (f"{row.name}~{number}" for number in count(2))
                row.name = next(n for n in names if n.casefold() not in taken - own)
                taken.add(row.name.casefold())
            dues = [due, *(each.record.given_due for each in before), *(d for d, _ in usual)]
            row.record = replace(row.record, given_due=next(filter(None, dues), None))
            row.other_names = _names_of(before, but=row.name)
            row.uploads = [upload for each in before for upload in each.uploads]
            admitted.append(row)
        return admitted

    def joined_with(self, new: Sequence[Row]) -> list[Row]:
        """Replace each student's earlier row by their new one, unless grading that one failed."""
        standing, failed = [], dict[Row, Row]()
        for row in new:
            marked = with_marks(self.of(row))
            if not (row.mark.error and marked):
                standing.append(row)
                continue
            failed |= dict.fromkeys(marked, row)
            others = [person for person in row.people if not self.by_person.find(person)]
            if others and row.name.casefold() not in self.by_name:
                standing.append(replace(row, record=replace(row.record, people=tuple(others))))

        newer = Register((person, row) for row in standing for person in row.people)
        names, kept = {row.name.casefold() for row in standing}, []
        for row in self.rows:
            people = tuple(person for person in row.people if not newer.find(person))
            if row.name.casefold() in names or (row.people and not people):
                continue
            kept.append(replace(row, record=replace(row.record, people=people)))
            if attempt := failed.get(row):
                kept[-1].not_regraded = attempt.mark.error
                kept[-1].other_names = _names_of([row, attempt], but=row.name)
        return sorted([*kept, *standing], key=lambda row: row.name)


def _has_ids(row: Row) -> bool:
    return any(person.ids for person in row.people)


def _is_later(one: Record, other: Record) -> bool:
    if one.verified and other.verified and one.submitted and other.submitted:
        return one.submitted.timestamp() > other.submitted.timestamp()
    return one.attachment > other.attachment > 0


def _names_of(rows: Sequence[Row], but: str) -> list[str]:
    return sorted({name for row in rows for name in (row.name, *row.other_names)} - {but})


class Member(NamedTuple):
    """One of the people of a row. A row with no known people has one nameless member."""

    row: Row
    person: Person


class Directory:
    """Finds the students that staff mean by an id, an email, an account or a submission."""

    def __init__(self, rows: Sequence[Row]) -> None:
        # names[name][kind] lists everyone with that name, as an email, a submission and so on.
        self.names: dict[str, dict[str, list[Member]]] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            for member in members_of(row):
                names = [("submission", row.name), *(("earlier", n) for n in row.other_names)]
                for kind, name in (*names, *member.person.ids):
                    self.names[_folded(name)][kind].append(member)
        self.by_number: dict[str, list[str]] = defaultdict(list)
        for name in self.names:
            self.by_number[bare_id(name)].append(name)

    def find(self, text: str) -> list[Member]:
        """Raise LookupError, with the reason, unless `text` means one student or one team."""
        name = _folded(text)
        # A spreadsheet drops zeros from the front of an id, but adds none.
        as_typed = name in self.names and name != bare_id(name)
        readings = {
            frozenset(each): each
            for spelling in ([name] if as_typed else self.by_number.get(bare_id(name), ()))
            for kind, members in self.names[spelling].items()
            if kind != "earlier" or "submission" not in self.names[spelling]
            for each in _by_owner(members, kind)
        }
        if not name or not readings:
            raise LookupError(f'no student has the id, email, account or submission "{text}"')
        if len(readings) > 1:
            who = sorted(first.person.label or first.row.name for first, *_ in readings.values())
            raise LookupError(
                f'"{text}" could be {" or ".join(who)}: write an email or a submission instead'
            )
        return next(iter(readings.values()))


def members_of(row: Row) -> list[Member]:
    return [Member(row, person) for person in row.people or [Person()]]


def _by_owner(members: list[Member], kind: str) -> list[list[Member]]:
    """Keep a team that shares a submission or account together. Split those who share an id."""
    shared = kind in ("submission", "earlier", "account")
    if shared or all(member.person.is_same(members[0].person) for member in members):
        return [members]
    return [[member] for member in members]


def _folded(name: str) -> str:
    return normalize("NFKC", name).strip().casefold()
