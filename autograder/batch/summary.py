"""What a run prints when it ends."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from autograder.batch import adjustments, disk
from autograder.batch.changes import Change, from_export
from autograder.batch.out_folder import REPORT
from autograder.batch.rows import NO_FILES, Row
from autograder.batch.totals import Student
from autograder.sandbox import missing_notice
from support.checks.text import counted, printable
from support.checks.uploads.names import listed


def warn(
    students: Sequence[Student],
    new: Sequence[Row],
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
        if row.mark.error and row.mark.error != disk.no_room():  # which is said once for all
            lines.append(f"{row.name} was not graded: {row.mark.error}")
    lines += [
        each.why for student in students for each in student.concerns if each.kind == "unmatched"
    ]
    for kind, text in {
        "old": "These keep a mark from an earlier run",
        "kept": "These keep the mark that the roster holds",
        "questions": "These may have answered another student's questions",
        "changed work": f"The work of these has changed since their rows of {adjustments.FILE}",
        "unmarked": f"These get no final mark until {adjustments.FILE} has their unmarked parts",
    }.items():
        if names := {s.row.name or s.who: None for s in students if kind in dict(s.concerns)}:
            lines.append(f"{text}: {listed(names)}")
    lines.append(missing_notice({name for row in new for name in row.mark.missing_protections}))
    for line in filter(None, dict.fromkeys(lines)):
        print(printable(line, 2000), file=sys.stderr)


def count(students: Sequence[Student], new: Sequence[Row], changed: Sequence[Change]) -> None:
    marks = [row.mark for row in new if row.mark.error != NO_FILES]
    failed, reused = sum(bool(mark.error) for mark in marks), sum(mark.reused for mark in marks)
    print(f"{len(marks) - failed - reused} graded, {reused} unchanged, {failed} failed.")
    rows = list(dict.fromkeys(student.row for student in students))
    if earlier := {row.name for row in rows if row.name} - {row.name for row in new}:
        print(f"{counted(len(earlier), 'submission stays', 'submissions stay')} from earlier runs.")
    differing = {
        "the previous run": {change.submission or change.who for change in changed},
        "the export": {change.submission for change in from_export(rows) or () if change.is_real},
    }
    for name, submissions in differing.items():
        if submissions:
            print(f"{counted(len(submissions), 'score differs', 'scores differ')} from {name}.")
    if amount := len({student.row for student in students if student.concerns}):
        print(f"{counted(amount, 'submission needs', 'submissions need')} a look: see {REPORT}.")
