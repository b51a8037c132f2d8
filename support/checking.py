"""The command `python lab.py check`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from typing import Any

from support.checks.engine import import_warnings, judge_part
from support.checks.part import Context
from support.checks.report import paragraph, show_entries, show_total
from support.checks.scoring import SAME_CAUSE, Entry, entries
from support.course import Course
from support.local import differences


def add_command(commands: Any, course: Course) -> None:
    parser = commands.add_parser("check", help="run the public checks")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(course.points))
    parser.set_defaults(run=check)


def check(course: Course, context: Context, options: Namespace) -> int:
    """Run the public checks, and return 1 if any fails."""
    names = dict.fromkeys(name.lower() for name in options.parts or course.points)
    if unknown := [name for name in names if name not in course.points]:
        raise ValueError(f"there is no part {unknown[0]!r}: choose from {', '.join(course.points)}")
    context.student(course.files.get(next(iter(names)))).start()  # while we load the checks
    scored: list[Entry] = []
    for name in names:
        part, context.settings = course.part(name), course.settings[name]
        points = course.points[name] if part.scored_locally and not part.marked_by_staff else 0
        verdicts = judge_part(part, context, course.limits.deadline_seconds)
        graded = entries(name, part.checks, points, verdicts, context.settings.weights)
        print(show_entries(folded(graded)), end="\n\n")
        scored += graded
    for warning in (*import_warnings(context), *differences(context, course)):
        print(warning, end="\n\n")
    if any(entry.max_score for entry in scored):
        print(show_total(scored, "Public checks"))
    for note in dict.fromkeys(course.part(name).local_note for name in names):
        print(paragraph(note))
    from support.viewer import last_failure

    if advice := last_failure.record(context.submission.folder, scored):
        print(advice)
    return int(not all(entry.passed for entry in scored))


def folded(graded: list[Entry]) -> list[Entry]:
    """Show a part of which nothing is written as one line."""
    first, *others = graded
    alike = all(entry.verdict.text.startswith(SAME_CAUSE) for entry in others)
    if first.verdict.diagnosis != "not-written" or not alike:
        return graded
    return [replace(first, title="all checks", max_score=sum(e.max_score for e in graded))]
