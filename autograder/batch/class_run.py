"""One run of `searchlab batch`: takes a class through the stages, and gives each what it needs."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

import msgspec

from autograder import StaffError
from autograder.batch.folders import (
    ADJUSTMENTS,
    MARKS,
    ClassFolder,
    is_full_disk,
    locked,
    need_room,
    no_room,
)
from autograder.batch.grade import grade_all
from autograder.batch.grade.job import Setup
from autograder.batch.grade.oral import oral_checks
from autograder.batch.marks import Student, work_out
from autograder.batch.marks.adjustments import TOTAL, AdjustmentsFile
from autograder.batch.marks.scheme import Scheme
from autograder.batch.match import ClassList
from autograder.batch.read import read_download
from autograder.batch.read.download import Download
from autograder.batch.read.sheet import read_time, time_or_none
from autograder.batch.read.sources import read_roster
from autograder.batch.rows import Concern, Key, Mark, Row, with_marks
from autograder.batch.store import (
    CLASS,
    EXTENSIONS,
    ROSTER,
    History,
    Homework,
    all_changes,
    extend_histories,
)
from autograder.batch.store.older import add_to_manifest, load_state, older_roster, written_by_1_0
from autograder.batch.write import Writer, print_counts
from autograder.batch.write.spreadsheets import MarksFile
from autograder.course import Course
from autograder.course.build_id import other_versions
from autograder.grading import cores
from autograder.sandbox.self_test import require_confinement
from support.checks.files import write_atomically

OTHER_SETTINGS = (
    "It is not in this download, so its mark is from before the grader or the config changed."
)


def grade_class(options: Namespace, course: Course) -> int:
    """Grade the download, join it to the class in `options.out`, and return the exit status."""
    try:
        options.due = read_time(options.due) if options.due else None
    except ValueError as error:
        raise StaffError(f"--due: {error}") from None
    if options.jobs is not None and options.jobs < 1:
        raise StaffError(f"--jobs must be 1 or more, not {options.jobs}")
    if options.out.resolve() == options.path.resolve():
        raise StaffError("--out must be another folder than the submissions'")
    if options.oral and not course.searches:
        raise StaffError(
            f"--oral asks about a student's own search, but {course.file} has no part in which "
            "students write one"
        )
    with locked(options.out):
        return ClassRun(options, course).run()


def scheme_of(course: Course) -> Scheme:
    mutants: dict[str, str] = {}
    for part in course.enabled:
        mutants |= course.staff_part(part).summaries
        mutants |= {n: own.get("about", "") for n, own in course.settings(part).mutants.items()}
    visibilities = {step.visibility for step in course.rounds()}
    return Scheme(
        title=course.title,
        course=course.course,
        points={name: course.parts[name].points for name in course.enabled},
        marked_by_staff=course.marked_by_staff,
        late=course.late,
        zone=course.zone,
        printed_due=time_or_none(course.due),
        has_daily_cap=course.attempts.enabled,
        waits_for_due_date="after_due_date" in visibilities,
        mutants=mutants,
    )


class ClassRun:
    def __init__(self, options: Namespace, course: Course) -> None:
        self.options, self.course, self.scheme = options, course, scheme_of(course)
        recognise = partial(written_by_1_0, options.out)
        self.out = ClassFolder(options.out, "batch", options.force, recognise)
        self.state = state = load_state(self.out)
        now = Homework(course.title, course.enabled, course.course, str(course.file.resolve()))
        if state.homework and (sign := state.homework.difference(now)) and not options.force:
            raise StaffError(
                f"{options.out} holds the marks of another homework, which has {sign}. Choose "
                "another --out, or add --force if this is the same homework with a changed config"
            )
        state.homework = now
        self.roster = options.roster or self._kept(ROSTER, older_roster(self.out))
        self.extensions = options.extensions or self._kept(EXTENSIONS)
        file, points = options.out / ADJUSTMENTS, {TOTAL: course.whole_points, **self.scheme.points}
        is_older = file.exists() and file.stat().st_mtime < course.file.stat().st_mtime
        remembered = state.points, state.out_of, state.adjusted_work
        self.adjustments = AdjustmentsFile(file, points, *remembered, is_older)
        self.setup = Setup(course, options.path, self.out, options.jobs or cores())
        self.marks_file: MarksFile | None = None
        self.disk_is_full = False  # the disk for temporary files

    def run(self) -> int:
        with ExitStack() as cleanup:
            download = self._read(cleanup)
            writer = Writer(self.out, self.scheme, download.warnings, download.unplaced)
            members = self._match(download)
            # Every input is read once now, so that a fault in one stops the run before any grading.
            rows, _ = self._rows(members)
            # The staff wrote any new adjustment about the work of earlier runs, not this download.
            self.adjustments.read(rows, marked=members.earlier.rows)
            self._grade(members, rows, writer)
        rows, warnings = self._rows(members)
        for row in with_marks(rows):
            if why := row.not_regraded if download.submissions else no_room():
                why = f"This mark is from an earlier run. It could not be graded again: {why}."
                row.flags.append(Concern("old", why))
            elif row.mark.settings != self.setup.marking:
                row.flags.append(Concern("old", OTHER_SETTINGS))
        just_graded = {row.name for row in with_marks(members.new)}
        students = work_out(rows, just_graded, self.adjustments, self.scheme)
        writer.warnings += [*warnings, *self.adjustments.warnings()]
        self._write(writer, rows, students, list(members.new))
        if self.disk_is_full:
            remedy = "Free some room, or set TMPDIR to a folder on another disk, and run this again"
            print(f"searchlab: {no_room()}. Earlier marks stay. {remedy}.", file=sys.stderr)
        kept_old = (row.mark.error and with_marks(members.earlier.of(row)) for row in members.new)
        return int(self.disk_is_full or any(kept_old))

    def _kept(self, name: str, otherwise: Path | None = None) -> Path | None:
        """Find the copy of an input that an earlier run was given."""
        if path := self.out.folder / name if (self.out.folder / name).is_file() else otherwise:
            print(f"Using {path}, from an earlier run", file=sys.stderr)
        return path

    def _read(self, cleanup: ExitStack) -> Download:
        course, ids = self.course, set[Key]()
        with suppress(StaffError):  # `_match` reads the roster again, and reports any error
            for line in read_roster(self.roster).lines if self.roster else ():
                ids |= line.person.keys
        files = {file for name in course.on if (file := course.public_part(name).file)}
        download = Download(files, cleanup, ids, course.late.enabled)
        ours = filter(None, (self.out.folder, self.roster, self.extensions, course.file))
        with self._noting_full_disk():
            read_download(self.options.path, download, list(ours))
        return Download(files, cleanup) if self.disk_is_full else download

    def _match(self, download: Download) -> ClassList:
        options, scheme = self.options, self.scheme
        members = ClassList(self.state.rows, download.submissions, options.path)
        if self.roster:
            with_times = bool(scheme.late.enabled or options.due or scheme.printed_due)
            roster = members.use_roster(self.roster, with_times)
            last = self.state.column if self.state.column in roster.sheet.headings else None
            column = roster.marks_column(scheme.title, options.column or last)
            self.marks_file = MarksFile(roster, column)
        elif options.column:
            raise StaffError("--column names a column of the roster, so it needs --roster")
        members.join(self.extensions, options.remove, options.due)
        return members

    def _rows(self, members: ClassList) -> tuple[list[Row], list[str]]:
        """Return the class as it stands, with everyone's lateness, and warnings."""
        rows, warnings = members.rows()
        warnings += self.scheme.judge_lateness(rows)
        for row in filter(self.scheme.is_under_late_rule, with_marks(rows)):
            # Written answers are still to be marked if a late upload comes without them.
            for earlier in members.earlier.of(row):
                copies = earlier.mark.to_mark.items()
                kept = {part: copy for part, copy in copies if part in self.scheme.marked_by_staff}
                row.mark = replace(row.mark, to_mark=kept | row.mark.to_mark)
        return rows, warnings

    def _grade(self, members: ClassList, rows: list[Row], writer: Writer) -> None:
        waiting = {row: members.new[row] for row in with_marks(members.new)}
        with self._noting_full_disk():
            need_room()
            if not self.options.unconfined:
                require_confinement()
        self.out.begin(waiting, rows, bool(self.roster))
        add_to_manifest(self.out)
        if waiting and not self.disk_is_full:
            with self._noting_full_disk():
                grade_all(waiting, self.setup)
        for row in waiting:
            row.mark = Mark.failed("full disk", no_room())
        if self.options.oral and not self.disk_is_full:
            checks, warnings = oral_checks(members.new, self.setup)
            for row, check in checks.items():
                writer.oral_page(row, check)
            writer.warnings += warnings

    @contextmanager
    def _noting_full_disk(self) -> Iterator[None]:
        """Go on if the temporary disk is full, as long as there are earlier marks to flag."""
        try:
            yield
        except OSError as error:
            if not is_full_disk(error) or self.out.caused(error):
                raise
            if not self.state.rows:
                raise StaffError(f"{no_room()}: free some room, or set TMPDIR") from None
            self.disk_is_full = True

    def _store(self, rows: list[Row], histories: list[History]) -> None:
        state, folder, adjustments = self.state, self.out.folder, self.adjustments
        state.rows, state.histories = [row.to_store() for row in rows if row.name], histories
        state.column = self.marks_file.column.heading if self.marks_file else None
        # Remember what deleted adjustments were out of too, since they may be put back.
        state.points, state.out_of = adjustments.points, adjustments.out_of | adjustments.in_file
        write_atomically(folder / CLASS, json.dumps(msgspec.to_builtins(state)))
        for name, given in ((ROSTER, self.roster), (EXTENSIONS, self.extensions)):
            if given:
                write_atomically(folder / name, given.read_bytes())
        adjustments.create(rows)

    def _write(
        self, writer: Writer, rows: list[Row], students: list[Student], new: list[Row]
    ) -> None:
        now, marks = datetime.now().astimezone(), self.marks_file
        histories, gone = extend_histories(self.state.histories, students, now)
        # The state comes first, so that a later run knows every mark that was handed out.
        self._store(rows, [*histories.values(), *gone])
        self.out.refresh()
        writer.feedback(students, self.options.publish or writer.default_visibility(rows, now))
        if marks:
            for student in students:
                marks.add(student, histories[student].marks if student in histories else [])
            writer.warnings += marks.warnings(self.scheme.whole_points, histories, now)
            writer.write(MARKS, marks.content())
        writer.all_oral_pages(rows, must_have_all=self.options.oral)
        history = all_changes(self.state.histories)
        writer.finish(students, history)

        writer.warnings.append(other_versions(self.course))
        writer.print_warnings(students, new)
        print_counts(students, new, [each for each in history if each.now.since == now])
        writer.print_files(marks, self.options.oral)
