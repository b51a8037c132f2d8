"""Grades a class: submissions -> rows -> marks -> gradebook, import file, feedback and report."""

from __future__ import annotations

import sys
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from autograder import StaffError
from autograder.batch import adjustments, disk, job, older_folders, oral, out_folder, state
from autograder.batch.class_list import ClassList, canvas_ids
from autograder.batch.fingerprints import marking_print, round_prints, supplied_files
from autograder.batch.marks import Concern, Mark
from autograder.batch.options import Options
from autograder.batch.out_folder import FEEDBACK_ZIP, GRADEBOOK, MARKS, REPORT
from autograder.batch.pool import grade_all
from autograder.batch.rows import Row
from autograder.batch.scaling import Scales
from autograder.batch.sources import Class, open_class
from autograder.batch.state import Homework, State
from autograder.batch.writing import write_class
from autograder.course import Course
from autograder.grading import cores
from autograder.intake import handed_out
from autograder.outputs import OutputFolder
from autograder.sandbox.self_test import require_confinement

OTHER_SETTINGS = (
    "It is not in this download, so its mark is from before the grader or the config changed."
)


def grade_class(options: Options, config: Course) -> int:
    """Grade the download, join it to the class in `options.out`, and return the exit status."""
    if options.oral:
        oral.need_parts(config)
    with out_folder.locked(options.out):
        return ClassRun(options, config).run()


class ClassRun:
    def __init__(self, options: Options, config: Course) -> None:
        recognise = partial(older_folders.written_by_1_0, options.out)
        self.out = OutputFolder(options.out, "batch", options.force, recognise)
        self.state = state.load(self.out) or older_folders.state_of(options.out)
        _need_same_homework(self.state, options, config)
        self.config, self.options = config, _with_kept_files(options, self.out)
        self.prints = round_prints(config)
        self.marking = marking_print(config, self.prints)
        self.disk_is_full = False  # the temporary one

    def run(self) -> int:
        options, config = self.options, self.config
        with ExitStack() as cleanup:
            found = self._open_download(cleanup)
            listed = ClassList(found.sources, self.state, options, config)
            rows, _ = listed.rows()
            file = options.out / adjustments.FILE
            scales = Scales(self.state, config, file)
            adjusted = adjustments.read(file, config, rows, scales.scaled)
            # A new adjustment is about the work that the staff have seen, which is the earlier.
            adjustments.note_work(self.state.adjusted_work, adjusted, listed.earlier.rows)
            handout, supplied = handed_out(config).handout, supplied_files(config)
            setup = job.Setup(
                config, options.path, self.out, self.prints, self.marking, handout, supplied
            )
            self._grade(listed, rows, setup)
            if options.oral and not self.disk_is_full:
                found.warnings += oral.write_pages(listed.new, setup, options.jobs or cores())
        rows, warnings = listed.rows()
        self._flag_old(rows, bool(found.sources))
        found.warnings += warnings
        self.state.homework = Homework.of(config)
        write_class(self.out, self.state, rows, listed, found, scales, options, config)
        if self.disk_is_full:
            remedy = "Free some room, or set TMPDIR to a folder on another disk, and run this again"
            print(f"searchlab: {disk.no_room()}. Earlier marks stay. {remedy}.", file=sys.stderr)
        kept_old = (row.mark.error and listed.earlier.has_mark_for(row) for row in listed.new)
        return int(self.disk_is_full or any(kept_old))

    def _open_download(self, cleanup: ExitStack) -> Class:
        options = self.options
        inputs = [file for file in (options.roster, options.extensions, self.config.file) if file]
        ids = canvas_ids(options.roster)
        try:
            return cleanup.enter_context(
                open_class(options.path, options.out, self.config, inputs, ids)
            )
        except OSError as error:
            self._note_full_disk(error)
            return Class()

    def _grade(self, listed: ClassList, rows: list[Row], setup: job.Setup) -> None:
        options = self.options
        waiting = {row: work for row, work in listed.new.items() if not row.mark.error}
        try:
            disk.need_room()
            if not options.unconfined:
                require_confinement()
        except OSError as error:
            self._note_full_disk(error)
        names = [GRADEBOOK, REPORT, *[MARKS] * bool(listed.roster)]
        names += [FEEDBACK_ZIP] * any(row.feedback_name for row in rows)
        names += [out_folder.result_name(row.name) for row in waiting]
        names += [out_folder.feedback_name(row.name) for row in rows if not row.mark.error]
        out_folder.begin(self.out, names)
        try:
            if waiting and not self.disk_is_full:
                grade_all(waiting, setup, options.jobs or cores())
        except OSError as error:
            if setup.is_about_output(error):
                raise
            self._note_full_disk(error)
        for row in waiting:
            row.mark = Mark.failed(disk.CONCERN, disk.no_room())

    def _note_full_disk(self, error: OSError) -> None:
        """Go on only if the temporary disk is full, and there are earlier marks to flag."""
        if not disk.is_full(error):
            raise error
        if not self.state.rows:
            raise StaffError(f"{disk.no_room()}: free some room, or set TMPDIR") from None
        self.disk_is_full = True

    def _flag_old(self, rows: list[Row], download_was_read: bool) -> None:
        for row in (row for row in rows if not row.mark.error):
            if why := row.not_regraded if download_was_read else disk.no_room():
                why = f"This mark is from an earlier run. It could not be graded again: {why}."
                row.flags.append(Concern("old", why))
            elif row.mark.settings != self.marking:
                row.flags.append(Concern("old", OTHER_SETTINGS))


def _need_same_homework(known: State, options: Options, config: Course) -> None:
    sign = known.homework.unlike(Homework.of(config)) if known.homework else ""
    if sign and not options.force:
        raise StaffError(
            f"{options.out} holds the marks of another homework, which has {sign}. Choose another "
            "--out, or add --force if this is the same homework with a changed config"
        )


def _with_kept_files(options: Options, out: OutputFolder) -> Options:
    """Go on using the roster and the extensions of an earlier run, unless new ones are given."""

    def kept(*names: str) -> Path | None:
        path = next((out.folder / name for name in names if (out.folder / name).is_file()), None)
        if path:
            print(f"Using {path}, from an earlier run", file=sys.stderr)
        return path

    # An older version kept no roster, but its marks.csv is one.
    roster = options.roster or kept(state.ROSTER, *[MARKS] * out.is_ours(MARKS))
    return replace(options, roster=roster, extensions=options.extensions or kept(state.EXTENSIONS))
