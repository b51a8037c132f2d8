"""Works out who is in the class: the earlier runs' students, the download's and the roster's."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autograder import StaffError
from autograder.batch import import_file, rows
from autograder.batch.assembling import StudentWork
from autograder.batch.commits import last_commit
from autograder.batch.joining import EarlierRows
from autograder.batch.lateness import lateness
from autograder.batch.marks import Concern
from autograder.batch.naming import Directory
from autograder.batch.options import Options
from autograder.batch.other_systems import HOW_TO_LAY_OUT
from autograder.batch.roster import DUE, Roster, read_roster
from autograder.batch.rows import Row
from autograder.batch.state import State
from autograder.batch.times import time_or_none
from autograder.course import Course
from autograder.grading.policy import show_time
from support.checks.text import counted, printable
from support.checks.uploads.names import listed


def canvas_ids(roster: Path | None) -> set[str]:
    """Read the ids that tell how to split the names in a download from Canvas."""
    if roster:
        with suppress(StaffError):  # which is raised again when the roster is read in earnest
            return {line.person.key("canvas") for line in read_roster(roster).lines}
    return set()


class ClassList:
    """Reads all the inputs, so that a fault in one is found before anything is graded."""

    def __init__(
        self, sources: Sequence[StudentWork], state: State, options: Options, config: Course
    ) -> None:
        self.config, self.warnings = config, list[str]()
        work = {_row_of(source, options.path): source for source in sources}
        everyone = [*state.rows, *work]
        submitters = [person for row in everyone for person in row.people]
        dated = any(row.record.given_due or row.record.due for row in everyone)
        with_times = bool(config.late.enabled or options.due or dated or time_or_none(config.due))

        self.roster, self.column, self.extensions = None, None, None
        if options.roster:
            self.roster = read_roster(options.roster, submitters, with_times)
            heading = options.column or _if_there(state.column, self.roster)
            self.column = import_file.find_column(self.roster, config, heading)
            rows.match(state.rows, list(work), self.roster)
            _need_a_match(everyone, options.roster)
        elif options.column:
            raise StaffError("--column names a column of the roster, so it needs --roster")
        if options.extensions:
            self.extensions = read_roster(options.extensions, with_times=True)
            if self.extensions.sheet.column(*DUE) is None:
                raise StaffError(f'{options.extensions} has no column "due"')

        self.earlier = EarlierRows(self._without(options.remove, state.rows, list(work)))
        self.new = {row: work[row] for row in self.earlier.admit(list(work), options.due)}

    def rows(self) -> tuple[list[Row], list[str]]:
        """Return the class as it stands, with everyone's lateness, and warnings."""
        joined, warnings = self.earlier.joined_with(list(self.new)), list(self.warnings)
        everyone = [replace(row, flags=list(row.flags)) for row in joined]
        everyone += rows.absent(everyone, self.roster) if self.roster else []
        rows.unmatch_doubles(everyone)
        if self.extensions:
            warnings += rows.grant_extensions(everyone, self.extensions)
        warnings += self._judge_lateness(everyone)
        for row in everyone:
            if row.lateness.cannot_lower(self.config) and not row.mark.error:
                self._keep_earlier_answers(row)
        return everyone, warnings

    def _keep_earlier_answers(self, row: Row) -> None:
        """Written answers are still to be marked if a late upload comes without them."""
        for earlier in self.earlier.of(row):
            copies = earlier.mark.to_mark.items()
            kept = {part: copy for part, copy in copies if part in self.config.marked_by_staff}
            row.mark = replace(row.mark, to_mark=kept | row.mark.to_mark)

    def _without(self, removed: Sequence[str], earlier: list[Row], new: list[Row]) -> list[Row]:
        directory, gone = Directory(earlier), set[Row]()
        for name in removed:
            try:
                gone.update(member.row for member in directory.find(name))
            except LookupError as error:
                raise StaffError(f"--remove: among those graded before, {error}") from None
        forgotten = EarlierRows(list(gone))
        if back := [row.name for row in new if forgotten.of(row)]:
            self.warnings.append(f"Removed, but in the download, so graded anew: {', '.join(back)}")
        return [row for row in earlier if row not in gone]

    def _judge_lateness(self, everyone: Sequence[Row]) -> list[str]:
        config, warnings = self.config, []
        for row in everyone:
            row.lateness = lateness(row.record, config)
            if config.late.enabled and row.lateness.late and not row.lateness.judged:
                why = "It is marked as late, but lost nothing: its time or deadline is unknown."
                row.flags.append(Concern("late", why))
            if row.lateness.committed_late and row.record.committed:
                why = (
                    f"Its last commit is dated {show_time(row.record.committed, config.zone)}, "
                    "after the deadline. Students set such dates, so no penalty was taken."
                )
                row.flags.append(Concern("late commit", why))
        unjudged = [row for row in everyone if not row.mark.error and not row.lateness.judged]
        if config.late.enabled and unjudged:
            timed = any(row.record.submitted for row in unjudged)
            cause = "give the deadline with --due" if timed else "no time of submission is known"
            amount = counted(len(unjudged), "submission")
            warnings.append(f"The late rule was not applied to {amount}: {cause}.")
        if not config.late.enabled and any(row.record.given_due for row in everyone):
            warnings.append("Late work is flagged, but loses nothing: [late] is not enabled.")
        return warnings


def _row_of(source: StudentWork, download: Path) -> Row:
    row = Row.of(source)
    if not row.people:
        row.record = replace(row.record, committed=last_commit(download / source.path))
    return row


def _need_a_match(everyone: Sequence[Row], roster: Path) -> None:
    """One submission may be a stranger's, but a whole class of them shows a wrong input."""
    names = sorted({row.folder for row in everyone})
    if len(names) > 1 and not any(person.lines for row in everyone for person in row.people):
        raise StaffError(
            f"no submission matches an id, email or account in {roster}, so nothing was graded. "
            f"Is it this class's roster? The submissions are {printable(listed(names), 500)}.\n"
            f"{HOW_TO_LAY_OUT}"
        )


def _if_there(heading: str | None, roster: Roster) -> str | None:
    return heading if heading in roster.sheet.headings else None
