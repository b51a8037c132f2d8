"""Works out who is in the class: the earlier runs' students, the download's and the roster's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

from autograder import StaffError
from autograder.batch.common.people import Record, Register
from autograder.batch.common.rows import NO_FILES, Concern, Mark, Row, StoredRow, with_marks
from autograder.batch.match import by_roster
from autograder.batch.match.directory import Directory
from autograder.batch.read.download import StudentWork
from autograder.batch.read.roster import DUE, Roster
from autograder.batch.read.sources import HOW_TO_LAY_OUT, read_roster
from autograder.batch.read.sources.plain import last_commit
from support.checks.text import printable
from support.checks.uploads.names import listed

LATER_STAYS = (
    "The download has an earlier upload than the one that was graded, so it was left out. "
    "To grade it instead, add --remove with this submission's name."
)


class ClassList:
    """Call `use_roster` and `use_extensions` if there are such files, then `join`, then `rows`."""

    def __init__(
        self, stored: Sequence[StoredRow], found: Sequence[StudentWork], path: Path
    ) -> None:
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

    def need_a_match(self, roster: Path) -> None:
        """Stop if there are several submissions and none matches: the roster is likely wrong."""
        everyone = [*self.earlier.rows, *self.new]
        names = sorted({row.folder for row in everyone})
        if len(names) > 1 and not any(person.lines for row in everyone for person in row.people):
            raise StaffError(
                f"no submission matches an id, email or account in {roster}, so nothing was "
                f"graded. Is it this class's roster? The submissions are "
                f"{printable(listed(names), 500)}.\n{HOW_TO_LAY_OUT}"
            )

    def use_extensions(self, path: Path) -> None:
        self.extensions = read_roster(path, with_times=True)
        if self.extensions.sheet.column(*DUE) is None:
            raise StaffError(f'{path} has no column "due"')

    def join(self, removed: Sequence[str], due: datetime | None) -> None:
        """Forget the `removed` students, and drop the uploads that are older than a graded one."""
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
                row.name = next(
                    n for n in names if n.casefold() in own or n.casefold() not in taken
                )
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
