"""Works out who is in the class: the earlier runs' students, the download's and the roster's."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder import StaffError
from autograder.batch.common.people import Record
from autograder.batch.common.rows import NO_FILES, Concern, Mark, Row, StoredRow
from autograder.batch.match.by_roster import (
    grant_extensions,
    match_rows,
    people_of,
    unmatch_doubles,
)
from autograder.batch.match.directory import Directory
from autograder.batch.match.earlier import EarlierRows
from autograder.batch.read.download import StudentWork
from autograder.batch.read.roster import DUE, Roster
from autograder.batch.read.sources import HOW_TO_LAY_OUT, read_roster
from autograder.batch.read.sources.plain import last_commit
from support.checks.text import printable
from support.checks.uploads.names import listed

NO_SUBMISSION = "no submission"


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
        match_rows(self.earlier.rows, list(self.new), self.roster)
        return self.roster

    def need_a_match(self, roster: Path) -> None:
        """One submission may be a stranger's, but a whole class of them shows a wrong input."""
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
            absent = people_of([line for line in self.roster.lines if line.row not in claimed])
            everyone += [Row("", Record((each,)), Mark(error=NO_SUBMISSION)) for each in absent]
        unmatch_doubles(everyone)
        warnings = grant_extensions(everyone, self.extensions) if self.extensions else []
        return everyone, self.warnings + warnings


def _row_of(work: StudentWork, download: Path) -> Row:
    mark = Mark.failed("missing", NO_FILES) if work.files is None else Mark()
    remarks, record = [Concern("note", remark) for remark in work.remarks], work.record
    if not record.people:
        record = replace(record, committed=last_commit(download / work.path))
    return Row(work.name, record, mark, work.path.name, work.feedback_name, remarks)
