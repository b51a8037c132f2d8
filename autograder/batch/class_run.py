"""One run of `searchlab batch`: takes a class through the stages, and gives each what it needs."""

import sys
from argparse import Namespace
from collections.abc import Collection, Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from autograder import StaffError
from autograder.batch.common import disk, out_folder
from autograder.batch.common.out_folder import ADJUSTMENTS, FEEDBACK_ZIP, GRADEBOOK, MARKS, REPORT
from autograder.batch.common.people import Key
from autograder.batch.common.rows import Concern, Mark, Row, with_marks
from autograder.batch.grade import grade_all
from autograder.batch.grade.job import Setup
from autograder.batch.grade.oral import oral_checks
from autograder.batch.marks import Student, add_up, adjustments, flag_changed_work, remember_upload
from autograder.batch.marks.adjustments import TOTAL, Scales
from autograder.batch.marks.changes import History, all_changes, extend_histories
from autograder.batch.marks.copying import flag_identical, withhold_borrowed_questions
from autograder.batch.marks.lateness import is_under_late_rule, judge_lateness
from autograder.batch.marks.scheme import Scheme
from autograder.batch.match import ClassList
from autograder.batch.match.directory import members_of
from autograder.batch.read import read_download
from autograder.batch.read.download import Download
from autograder.batch.read.sources import read_roster
from autograder.batch.read.times import time_or_none
from autograder.batch.store import load_state
from autograder.batch.store.older import add_to_manifest, older_roster, written_by_1_0
from autograder.batch.store.state import EXTENSIONS, ROSTER, Homework
from autograder.batch.write import Writer
from autograder.batch.write.spreadsheets import MarksFile
from autograder.batch.write.summary import print_counts, print_files, print_warnings
from autograder.course import Course
from autograder.course.build_id import other_versions
from autograder.grading import cores
from autograder.grading.rounds import rounds
from autograder.outputs import OutputFolder
from autograder.sandbox.self_test import require_confinement
from support.checks.files import write_atomically

OTHER_SETTINGS = (
    "It is not in this download, so its mark is from before the grader or the config changed."
)


def grade_class(options: Namespace, config: Course) -> int:
    """Grade the download, join it to the class in `options.out`, and return the exit status."""
    if options.oral and not config.searches:
        raise StaffError(
            f"--oral asks about a student's own search, but {config.file} has no part in which "
            "students write one"
        )
    with out_folder.locked(options.out):
        return ClassRun(options, config).run()


def scheme_of(config: Course) -> Scheme:
    mutants: dict[str, str] = {}
    for part in config.enabled:
        mutants |= config.staff_part(part).summaries
        mutants |= {n: own.get("about", "") for n, own in config.settings(part).mutants.items()}
    visibilities = {step.visibility for step in rounds(config, config.enabled)}
    return Scheme(
        title=config.title,
        course=config.course,
        points={name: config.parts[name].points for name in config.enabled},
        marked_by_staff=config.marked_by_staff,
        late=config.late,
        zone=config.zone,
        printed_due=time_or_none(config.due),
        has_daily_cap=config.attempts.enabled,
        waits_for_due_date="after_due_date" in visibilities,
        mutants=mutants,
    )


class ClassRun:
    def __init__(self, options: Namespace, config: Course) -> None:
        self.options, self.config, self.scheme = options, config, scheme_of(config)
        recognise = partial(written_by_1_0, options.out)
        self.out = OutputFolder(options.out, "batch", options.force, recognise)
        self.state = load_state(self.out)
        self._need_same_homework()
        self.roster = options.roster or self._kept(ROSTER, older_roster(self.out))
        self.extensions = options.extensions or self._kept(EXTENSIONS)
        self.setup = Setup(config, options.path, self.out, options.jobs or cores())
        self.marks_file: MarksFile | None = None
        self.disk_is_full = False  # the disk for temporary files

    def run(self) -> int:
        with ExitStack() as cleanup:
            download = self._read(cleanup)
            writer = Writer(self.out, self.scheme, download.warnings)
            members = self._match(download)
            # Every input is read once now, so that a fault in one stops the run before any grading.
            rows, _ = self._rows(members)
            scales = self._scales()
            adjusted = adjustments.read(self.out.folder / ADJUSTMENTS, rows, scales)
            # The staff wrote any new adjustment about the work of earlier runs, not this download.
            adjustments.note_work(self.state.adjusted_work, adjusted, members.earlier.rows)
            self._grade(members, rows, writer)
        rows, warnings = self._rows(members)
        writer.warnings += warnings
        self._flag_old(rows, bool(download.submissions))
        students = self._work_out_marks(rows, members.new, scales)
        writer.warnings += scales.warnings()
        self._write(writer, rows, students, members.new, download.unplaced)
        if self.disk_is_full:
            remedy = "Free some room, or set TMPDIR to a folder on another disk, and run this again"
            print(f"searchlab: {disk.no_room()}. Earlier marks stay. {remedy}.", file=sys.stderr)
        kept_old = (row.mark.error and with_marks(members.earlier.of(row)) for row in members.new)
        return int(self.disk_is_full or any(kept_old))

    def _need_same_homework(self) -> None:
        config, before = self.config, self.state.homework
        now = Homework(config.title, config.enabled, config.course, str(config.file.resolve()))
        if before and (sign := before.difference(now)) and not self.options.force:
            raise StaffError(
                f"{self.out.folder} holds the marks of another homework, which has {sign}. Choose "
                "another --out, or add --force if this is the same homework with a changed config"
            )
        self.state.homework = now

    def _kept(self, name: str, otherwise: Path | None = None) -> Path | None:
        """Find the copy of an input that an earlier run was given."""
        if path := self.out.folder / name if (self.out.folder / name).is_file() else otherwise:
            print(f"Using {path}, from an earlier run", file=sys.stderr)
        return path

    def _read(self, cleanup: ExitStack) -> Download:
        config, ids = self.config, set[Key]()
        with suppress(StaffError):  # `_match` reads the roster again, and reports any error
            for line in read_roster(self.roster).lines if self.roster else ():
                ids |= line.person.keys
        files = {config.public_part(name).file for name in config.on}
        download = Download(set(filter(None, files)), cleanup, ids, config.late.enabled)
        ours = filter(None, (self.out.folder, self.roster, self.extensions, config.file))
        try:
            read_download(self.options.path, download, list(ours))
        except OSError as error:
            self._note_full_disk(error)
            return Download(download.graded, cleanup)
        return download

    def _match(self, download: Download) -> ClassList:
        options, scheme, last_column = self.options, self.scheme, self.state.column
        members = ClassList(self.state.rows, download.submissions, options.path)
        if self.roster:
            with_times = bool(scheme.late.enabled or options.due or scheme.printed_due)
            roster = members.use_roster(self.roster, with_times)
            heading = options.column or (
                last_column if last_column in roster.sheet.headings else None
            )
            self.marks_file = MarksFile(roster, roster.marks_column(scheme.title, heading))
            members.need_a_match(self.roster)
        elif options.column:
            raise StaffError("--column names a column of the roster, so it needs --roster")
        if self.extensions:
            members.use_extensions(self.extensions)
        members.join(options.remove, options.due)
        return members

    def _rows(self, members: ClassList) -> tuple[list[Row], list[str]]:
        """Return the class as it stands, with everyone's lateness, and warnings."""
        rows, warnings = members.rows()
        warnings += judge_lateness(rows, self.scheme)
        for row in (row for row in with_marks(rows) if is_under_late_rule(row, self.scheme)):
            # Written answers are still to be marked if a late upload comes without them.
            for earlier in members.earlier.of(row):
                copies = earlier.mark.to_mark.items()
                kept = {part: copy for part, copy in copies if part in self.scheme.marked_by_staff}
                row.mark = replace(row.mark, to_mark=kept | row.mark.to_mark)
        return rows, warnings

    def _scales(self) -> Scales:
        state, file = self.state, self.out.folder / ADJUSTMENTS
        is_older = file.exists() and file.stat().st_mtime < self.config.file.stat().st_mtime
        points = {TOTAL: self.scheme.whole_points, **self.scheme.points}
        return Scales(points, state.points, state.out_of, set(state.adjusted_work), is_older)

    def _grade(self, members: ClassList, rows: list[Row], writer: Writer) -> None:
        waiting = {row: members.new[row] for row in with_marks(members.new)}
        try:
            disk.need_room()
            if not self.options.unconfined:
                require_confinement()
        except OSError as error:
            self._note_full_disk(error)
        names = [GRADEBOOK, REPORT, *[MARKS] * bool(self.roster)]
        names += [FEEDBACK_ZIP] * any(row.feedback_name for row in rows)
        names += [out_folder.result_name(row.name) for row in waiting]
        names += [out_folder.feedback_name(row.name) for row in with_marks(rows)]
        out_folder.begin_writing(self.out, names)
        add_to_manifest(self.out)
        try:
            if waiting and not self.disk_is_full:
                grade_all(waiting, self.setup)
        except OSError as error:
            if self.setup.is_about_output(error):
                raise
            self._note_full_disk(error)
        for row in waiting:
            row.mark = Mark.failed("full disk", disk.no_room())
        if self.options.oral and not self.disk_is_full:
            checks, warnings = oral_checks(members.new, self.setup)
            for row, check in checks.items():
                writer.oral_page(row, check)
            writer.warnings += warnings

    def _note_full_disk(self, error: OSError) -> None:
        """Raise the error, unless it is a full disk and there are earlier marks to flag."""
        if not disk.is_full(error):
            raise error
        if not self.state.rows:
            raise StaffError(f"{disk.no_room()}: free some room, or set TMPDIR") from None
        self.disk_is_full = True

    def _flag_old(self, rows: list[Row], download_was_read: bool) -> None:
        for row in with_marks(rows):
            if why := row.not_regraded if download_was_read else disk.no_room():
                why = f"This mark is from an earlier run. It could not be graded again: {why}."
                row.flags.append(Concern("old", why))
            elif row.mark.settings != self.setup.marking:
                row.flags.append(Concern("old", OTHER_SETTINGS))

    def _work_out_marks(self, rows: list[Row], new: Iterable[Row], scales: Scales) -> list[Student]:
        flag_identical(rows)
        withhold_borrowed_questions(rows)
        just_graded = {row.name for row in with_marks(new)}
        for row in (row for row in rows if row.name in just_graded):
            remember_upload(row, self.scheme)
        adjusted = adjustments.read(self.out.folder / ADJUSTMENTS, rows, scales)
        adjustments.note_work(self.state.adjusted_work, adjusted, rows)
        members = [member for row in rows for member in members_of(row)]
        students = [add_up(*member, adjusted.get(member, []), self.scheme) for member in members]
        for student in students:
            flag_changed_work(student, self.state.adjusted_work)
        # Remember what deleted adjustments were out of too, since they may be put back.
        self.state.points, self.state.out_of = scales.points, scales.out_of | scales.in_file
        return students

    def _store(self, rows: list[Row], histories: list[History]) -> None:
        state, folder = self.state, self.out.folder
        state.rows, state.histories = [row.to_store() for row in rows if row.name], histories
        state.column = self.marks_file.column.heading if self.marks_file else None
        state.save(folder)
        for name, given in ((ROSTER, self.roster), (EXTENSIONS, self.extensions)):
            if given:
                write_atomically(folder / name, given.read_bytes())
        if not (folder / ADJUSTMENTS).exists():
            write_atomically(folder / ADJUSTMENTS, adjustments.blank_file(rows))

    def _write(
        self,
        writer: Writer,
        rows: list[Row],
        students: list[Student],
        new: Collection[Row],
        unplaced: list[str],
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
        writer.finish(students, unplaced, history)

        print_warnings(students, new, unplaced, [*writer.warnings, other_versions(self.config)])
        print_counts(students, new, [each for each in history if each.now.since == now])
        print_files(writer.current, marks, self.options.oral, self.out.folder)
