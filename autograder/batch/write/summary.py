"""What a run prints when it ends."""

import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from autograder.batch.common.disk import no_room
from autograder.batch.common.out_folder import ADJUSTMENTS, MARKS, REPORT, SUMMARIES
from autograder.batch.common.rows import NO_FILES, Row
from autograder.batch.marks import Student
from autograder.batch.marks.changes import Change, changes_since_export
from autograder.batch.write.spreadsheets import MarksFile
from autograder.sandbox import missing_notice
from support.checks.text import counted, printable
from support.checks.uploads.names import listed


def print_warnings(
    students: Sequence[Student],
    new: Collection[Row],
    unplaced: Sequence[str],
    warnings: Sequence[str],
) -> None:
    """`new` has the rows of this download."""
    lines = list(warnings)
    for kind, text in {
        "missing file": "A graded file is missing, unreadable or doubled in",
        "empty": "A graded file is empty, or there is no work, in",
        "too large": "A graded file is too large in",
    }.items():
        if lacking := [row.name for row in new if kind in dict(row.mark.concerns)]:
            lines.append(f"{text}: {', '.join(lacking)}")
    if unplaced:
        lines.append(f"Unplaced, and so not graded: {', '.join(unplaced)}")
    for row in new:
        if row.mark.error and row.mark.error != no_room():  # a full disk is reported once
            lines.append(f"{row.name} was not graded: {row.mark.error}")
    lines += [each.why for s in students for each in s.concerns if each.kind == "unmatched"]
    for kind, text in {
        "old": "These keep a mark from an earlier run",
        "kept": "These keep the mark that the roster holds",
        "questions": "These may have answered another student's questions",
        "changed work": f"The work of these has changed since their rows of {ADJUSTMENTS}",
        "unmarked": f"These get no final mark until {ADJUSTMENTS} has their unmarked parts",
    }.items():
        if names := {s.row.name or s.who: None for s in students if kind in dict(s.concerns)}:
            lines.append(f"{text}: {listed(names)}")
    lines.append(missing_notice({name for row in new for name in row.mark.missing_protections}))
    for line in filter(None, dict.fromkeys(lines)):
        print(printable(line, 2000), file=sys.stderr)


def print_counts(
    students: Sequence[Student], new: Collection[Row], changed: Sequence[Change]
) -> None:
    marks = [row.mark for row in new if row.mark.error != NO_FILES]
    failed, reused = sum(bool(mark.error) for mark in marks), sum(row.reused for row in new)
    print(f"{len(marks) - failed - reused} graded, {reused} unchanged, {failed} failed.")
    rows = list(dict.fromkeys(student.row for student in students))
    if earlier := {row.name for row in rows if row.name} - {row.name for row in new}:
        print(f"{counted(len(earlier), 'submission stays', 'submissions stay')} from earlier runs.")
    differing = {
        "the previous run": {change.submission or change.who for change in changed},
        "the export": {
            change.submission for change in changes_since_export(rows) or () if change.is_real
        },
    }
    for name, submissions in differing.items():
        if submissions:
            print(f"{counted(len(submissions), 'score differs', 'scores differ')} from {name}.")
    if amount := len({student.row for student in students if student.concerns}):
        print(f"{counted(amount, 'submission needs', 'submissions need')} a look: see {REPORT}.")


def print_files(
    written: Collection[str], marks: MarksFile | None, oral: bool, folder: Path
) -> None:
    if marks:
        amount = counted(len(marks.students), "mark")
        print(f'{MARKS} has {amount} in the column "{marks.column.heading}".')
    names = ["results/", "feedback/", *["oral/"] * oral]
    names += [name for name in SUMMARIES if name in written]
    print(f"Wrote {', '.join(names[:-1])} and {names[-1]} in {folder}")
