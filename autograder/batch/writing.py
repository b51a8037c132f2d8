"""Settles each student's mark once the grading is done, and writes all that shows those marks."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from autograder.batch import adjustments, changes, copying, gradebook, import_file, report, summary
from autograder.batch.changes import History
from autograder.batch.class_list import ClassList
from autograder.batch.graded_uploads import GradedUpload, with_latest
from autograder.batch.handing_back import Pages
from autograder.batch.lateness import last_deadline
from autograder.batch.naming import members_of
from autograder.batch.options import Options
from autograder.batch.oral import current_pages, write_all_in_one
from autograder.batch.out_folder import (
    ALL_ORAL,
    FEEDBACK_ZIP,
    GRADEBOOK,
    MARKS,
    REPORT,
    left_behind,
    result_name,
)
from autograder.batch.rows import Row
from autograder.batch.scaling import Scales
from autograder.batch.sources import Class
from autograder.batch.state import EXTENSIONS, ROSTER, State
from autograder.batch.totals import Student, add_up, flag_changed_work
from autograder.course import Course
from autograder.course.build_id import other_versions
from autograder.grading.policy import show_time
from autograder.grading.rounds import rounds
from autograder.outputs import OutputFolder
from support.checks.files import write_atomically
from support.checks.text import counted


def write_class(
    out: OutputFolder,
    state: State,
    rows: Sequence[Row],
    listed: ClassList,
    found: Class,
    scales: Scales,
    options: Options,
    config: Course,
) -> None:
    now, warnings = datetime.now().astimezone(), found.warnings
    copying.flag_identical(rows)
    copying.withhold_borrowed_questions(rows)
    _remember_uploads(rows, {row.name for row in listed.new if not row.mark.error}, config)
    students = _students(rows, state, out.folder / adjustments.FILE, scales, config)
    scales.save_in(state)
    warnings += scales.warnings()
    histories, gone = changes.continued(state.histories, students, now)
    state.rows, state.histories = [row for row in rows if row.name], [*histories.values(), *gone]
    state.column = listed.column.heading if listed.column else None
    # The state comes first, so that no mark is handed out that a later run would not know as ours.
    state.save(out.folder)
    for name, given in ((ROSTER, options.roster), (EXTENSIONS, options.extensions)):
        if given:
            write_atomically(out.folder / name, given.read_bytes())
    if not (out.folder / adjustments.FILE).exists():
        write_atomically(out.folder / adjustments.FILE, adjustments.blank_file(rows))

    out.refresh()
    pages = Pages(out, config, options.publish or _published(rows, config, now, warnings))
    pages.write_all(students)
    filled = _write_marks(out, listed, students, histories, now, warnings)
    summaries = [GRADEBOOK, REPORT, *[MARKS] * bool(filled), *{FEEDBACK_ZIP} & pages.names]
    oral = current_pages(out, rows)
    lacking = [row.name for row in rows if not row.mark.error and row.name not in oral]
    if options.oral and lacking:
        names = ", ".join(lacking)
        warnings.append(f"These get an oral page when --oral is run on their download: {names}")
    if oral:
        warnings += write_all_in_one(out, oral.values(), config)
        summaries.append(ALL_ORAL)
    keep = {*summaries, *pages.names, *oral.values()}
    for row in (row for row in rows if not row.mark.error):
        keep |= {result_name(row.name), *row.mark.to_mark.values(), *row.mark.code_copies}
    if stale := left_behind(out, keep):
        warnings.append(
            f"These are out of date, but stay because they were edited: {', '.join(stale)}"
        )
    history = changes.over_time(state.histories)
    page = report.page(
        students,
        config,
        unplaced=found.unplaced,
        warnings=warnings,
        links=pages.for_staff,
        oral=oral,
        history=history,
    )
    out.write(REPORT, page)
    out.write(GRADEBOOK, gradebook.to_csv(students, config))
    out.finish(keep)

    summary.warn(students, list(listed.new), found.unplaced, [*warnings, other_versions(config)])
    summary.count(students, list(listed.new), [each for each in history if each.now.since == now])
    folders = ["results/", "feedback/", *["oral/"] * options.oral]
    wrote = f"{', '.join([*folders, *summaries[:-1]])} and {summaries[-1]}"
    print(*filter(None, (filled, f"Wrote {wrote} in {out.folder}")), sep="\n")


def _remember_uploads(rows: Sequence[Row], just_graded: Collection[str], config: Course) -> None:
    for row in (row for row in rows if row.name in just_graded):
        points = {
            name: config.graded_points(name) for name in config.enabled if name not in row.withheld
        }
        row.uploads = with_latest(row.uploads, GradedUpload.of(row.record, row.mark, points))


def _students(
    rows: Sequence[Row], state: State, file: Path, scales: Scales, config: Course
) -> list[Student]:
    adjusted = adjustments.read(file, config, rows, scales.scaled)
    adjustments.note_work(state.adjusted_work, adjusted, rows)
    members = [member for row in rows for member in members_of(row)]
    students = [add_up(*member, adjusted.get(member, []), config) for member in members]
    for student in students:
        flag_changed_work(student, state.adjusted_work)
    return students


def _published(rows: Sequence[Row], config: Course, now: datetime, warnings: list[str]) -> str:
    """Return the visibility up to which students see results, when --publish does not say."""
    deadline = last_deadline([row.record for row in rows], config)
    if deadline and deadline < now:
        return "after_due_date"
    if any(step.visibility == "after_due_date" for step in rounds(config, config.enabled)):
        why = "no deadline is known: give --due, or --publish after_due_date"
        if deadline:
            why = f"the last deadline is {show_time(deadline, config.zone)}: run this again then"
        warnings.append(
            f"The feedback still hides what is shown after the due date, because {why}."
        )
    return "visible"


def _write_marks(
    out: OutputFolder,
    listed: ClassList,
    students: Sequence[Student],
    histories: Mapping[Student, History],
    now: datetime,
    warnings: list[str],
) -> str:
    """Fill in the roster, if there is one, and say what it now holds."""
    roster, column = listed.roster, listed.column
    if not (roster and column):
        return ""
    warnings += import_file.cautions(roster, column, listed.config)
    lines = import_file.own_lines(roster, column, histories, students)
    marks = {line: student.final for line, student in lines.items() if student.final is not None}
    comments = {line: lines[line].comment for line in marks if lines[line].comment}
    past_marks = {line: histories[lines[line]] for line in marks}
    warnings += import_file.skipped_by_moodle(roster, column, past_marks, now)
    out.write(MARKS, import_file.fill(roster, column, marks, comments))
    return f'{MARKS} has {counted(len(marks), "mark")} in the column "{column.heading}".'
