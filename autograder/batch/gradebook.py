"""The gradebook: a line for each person."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence

from autograder.batch.sheet import ENCODING, as_text, figure
from autograder.batch.totals import Student
from autograder.course import Course
from autograder.grading.policy import show_time

BEFORE_PARTS = ("submission", "name", "sid", "email", "score")
AFTER_PARTS = (
    *("export_score", "error", "late", "extension", "late_penalty", "final_score", "look"),
    *("adjustment", "comment", "last_commit"),
)


def to_csv(students: Sequence[Student], config: Course) -> bytes:
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow([*BEFORE_PARTS, *config.enabled, *AFTER_PARTS])
    for student in students:
        row, person, committed = student.row, student.person, student.row.record.committed
        writer.writerow(
            [
                *map(as_text, (row.name, person.name, person.sid, person.email)),
                *map(figure, (student.score, *student.parts.values(), row.record.score)),
                as_text(row.mark.error),
                "LATE" if row.lateness.late else "",
                row.lateness.extension,
                *map(figure, (student.penalty, student.final)),
                ", ".join(dict.fromkeys(concern.kind for concern in student.concerns)),
                figure(student.total_adjustment),
                as_text(student.comment),
                show_time(committed, config.zone) if committed else "",
            ]
        )
    return stream.getvalue().encode(ENCODING, "backslashreplace")
