"""Grades a class: submissions -> rows -> marks -> gradebook, import file, feedback and report."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from autograder import StaffError
from autograder.batch import changes, feedback, gradebook, import_file, job, out_folder, report
from autograder.batch.fingerprints import handed_out, round_prints
from autograder.batch.lateness import lateness
from autograder.batch.marks import Concern
from autograder.batch.out_folder import FEEDBACK_ZIP, GRADEBOOK, MARKS, REPORT
from autograder.batch.pool import grade_all
from autograder.batch.roster import DUE, read_roster
from autograder.batch.rows import Row, class_list, grant_extensions
from autograder.batch.sources import open_class
from autograder.course.build_id import other_versions
from autograder.course.config import Config
from autograder.grading import cores
from autograder.sandbox import missing_notice
from support.checks.text import counted, printable


def grade_class(
    path: Path,
    out: Path,
    config: Config,
    jobs: int | None = None,
    *,
    roster: Path | None = None,
    column: str | None = None,
    due: datetime | None = None,
    extensions: Path | None = None,
    publish: str = "visible",
    force: bool = False,
) -> None:
    """Grade each submission under `path`, and fill `out`. The options are the command's."""
    if jobs is not None and jobs < 1:
        raise StaffError(f"--jobs must be 1 or more, not {jobs}")
    if column and not roster:
        raise StaffError("--column names a column of the roster, so it needs --roster")
    inputs = [file for file in (roster, extensions, config.file) if file]
    with open_class(path, out, config, inputs) as found:
        with_times = config.late.enabled or due is not None
        listed = read_roster(roster, found.from_moodle, with_times) if roster else None
        target = import_file.find_column(listed, config, column) if listed else None
        rows = class_list(found.sources, listed)
        warnings = found.warnings + _apply_deadlines(rows, config, due, extensions)
        to_grade = [row for row in rows if not row.mark.error]

        summaries = [GRADEBOOK, REPORT, *[MARKS] * bool(listed)]
        summaries += [FEEDBACK_ZIP] * any(source.feedback_name for source in found.sources)
        previous = changes.read_previous(out / GRADEBOOK)
        folder = out_folder.begin(out, [*summaries, *_files_of(to_grade)], force)
        setup = job.Setup(config, path, folder, round_prints(config), handed_out(config), publish)
        grade_all(to_grade, setup, jobs or cores())

    keep = {*summaries, *_files_of(rows)}
    if stale := out_folder.left_behind(folder, keep):
        warnings.append(
            f"These are out of date, but stay because they were edited: {', '.join(stale)}"
        )
    if listed and target:
        warnings += import_file.cautions(listed, target, config)
        marks = {line: row.final_score for row in rows for line in row.lines if not row.mark.error}
        folder.write(MARKS, import_file.fill(listed, target, marks))
    if FEEDBACK_ZIP in summaries:
        folder.write(FEEDBACK_ZIP, feedback.to_zip(rows, out))
    comparisons = {
        "the previous run": changes.with_previous(rows, previous),
        "the export": changes.with_export(rows),
    }
    folder.write(REPORT, report.page(rows, config, found.unplaced, warnings, comparisons))
    folder.write(GRADEBOOK, gradebook.to_csv(rows, config))
    folder.finish(keep)

    _warn(rows, found.unplaced, warnings)
    _summarise(rows, comparisons)
    if listed and target:
        print(f'{MARKS} has {counted(len(marks), "mark")} in the column "{target.heading}".')
    print(f"Wrote results/, feedback/, {', '.join(summaries[:-1])} and {summaries[-1]} in {out}")


def _apply_deadlines(
    rows: Sequence[Row], config: Config, due: datetime | None, extensions: Path | None
) -> list[str]:
    """Work out each row's lateness, and return warnings."""
    warnings = []
    if extensions:
        granted = read_roster(extensions, with_times=True)
        if granted.sheet.column(*DUE) is None:
            raise StaffError(f'{extensions} has no column "due"')
        warnings += grant_extensions(rows, granted)
    for row in rows:
        row.lateness = lateness(row.record, due, config.late, config.total_points)
        if config.late.enabled and row.lateness.late and not row.lateness.judged:
            why = "It is marked as late, but no penalty was taken: its time or deadline is unknown."
            row.remarks.append(Concern("late", why))
    unjudged = [row for row in rows if not row.mark.error and not row.lateness.judged]
    if config.late.enabled and unjudged:
        timed = any(row.record.submitted for row in unjudged)
        cause = "give the deadline with --due" if timed else "no time of submission is known"
        amount = counted(len(unjudged), "submission")
        warnings.append(f"The late rule was not applied to {amount}: {cause}.")
    if due and not config.late.enabled:
        warnings.append("Late work is flagged, but loses nothing: [late] is not enabled.")
    return warnings


def _files_of(rows: Sequence[Row]) -> list[str]:
    return [
        name
        for row in rows
        if not row.mark.error
        for name in (
            out_folder.result_name(row.name),
            out_folder.feedback_name(row.name),
            *row.mark.to_mark.values(),
        )
    ]


def _warn(rows: Sequence[Row], unplaced: Sequence[str], warnings: Sequence[str]) -> None:
    lines = [*warnings, other_versions()]
    if lacking := [row.name for row in rows if "no-file" in dict(row.mark.mistakes)]:
        lines.append(f"A graded file is missing, unreadable or doubled in: {', '.join(lacking)}")
    if unplaced:
        lines.append(f"Unplaced, and so not graded: {', '.join(unplaced)}")
    for row in rows:
        if row.name and row.mark.error:
            lines.append(f"{row.name} was not graded: {row.mark.error}")
        lines += [concern.why for concern in row.concerns if concern.kind == "unmatched"]
    lines.append(missing_notice({name for row in rows for name in row.mark.missing_protections}))
    for line in filter(None, lines):
        print(printable(line, 2000), file=sys.stderr)


def _summarise(rows: Sequence[Row], comparisons: dict[str, changes.Comparison | None]) -> None:
    marks = [row.mark for row in rows if row.source and row.source.files]
    failed = sum(bool(mark.error) for mark in marks)
    kept = sum(mark.reused for mark in marks)
    print(f"{len(marks) - failed - kept} graded, {kept} unchanged, {failed} failed.")
    for name, comparison in comparisons.items():
        if comparison and comparison.changes:
            print(
                f"{counted(len(comparison.changes), 'score differs', 'scores differ')} from {name}."
            )
    if amount := sum(bool(row.concerns) for row in rows):
        print(f"{counted(amount, 'submission needs', 'submissions need')} a look: see {REPORT}.")
