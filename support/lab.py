"""The commands of lab.py."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from support.checks.engine import SAME_CAUSE, Entry, import_warnings, run_part
from support.checks.part import Context
from support.checks.process import launch_plainly
from support.checks.report import paragraph, show_entries, show_total
from support.checks.student import Clock, Submission
from support.course import SETTINGS, Course


def main(folder: Path, argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    # Whatever the console's encoding, a student's own text must not crash the report.
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    if not SETTINGS.exists():
        sys.exit("support/course.json is missing. Run lab.py in a complete copy of the handout.")
    course = Course.load()
    parser = argparse.ArgumentParser(prog="python lab.py", description="Tools for this assignment.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    checker = commands.add_parser("check", help="run the public checks")
    checker.add_argument("parts", nargs="*", metavar="PART", help=", ".join(course.points))
    checker.set_defaults(run=check)
    if argv[:1] != ["check"]:  # which starts faster without the rest
        _add_other_commands(commands, course)
    options = parser.parse_args(argv or ["--help"])
    with closing(local_context(folder, course)) as context:
        try:
            return int(options.run(course, context, options))
        except (ValueError, OSError) as error:
            parser.exit(2, f"lab.py: {error}\n")
        except KeyboardInterrupt:
            return 130


def _add_other_commands(commands: Any, course: Course) -> None:
    from support import packing
    from support.viewer import watch

    watch.add_command(commands, course)
    tabulators = [part for part in course.parts() if hasattr(part, "print_table")]
    if tabulators:
        tabler = commands.add_parser("table", help="run your searches and print a table")
        tabler.set_defaults(run=partial(table, tabulators))
        for part in tabulators:
            if hasattr(part, "add_table_options"):
                part.add_table_options(tabler)
    commands.add_parser("zip", help="make the file to submit").set_defaults(run=packing.make_zip)


def local_context(folder: Path, course: Course) -> Context:
    wanted = dict.fromkeys(course.files.values())
    files = {name: name for name in wanted if (folder / name).is_file()}
    absent = {name: f"There is no {name} beside lab.py." for name in wanted if name not in files}
    launch = partial(launch_plainly, folder)
    return Context(Submission(folder, files, absent), launch, course.limits, Clock(float("inf")))


def check(course: Course, context: Context, options: argparse.Namespace) -> int:
    """Run the public checks, and return 1 if any fails."""
    names = dict.fromkeys(name.lower() for name in options.parts or course.points)
    if unknown := [name for name in names if name not in course.points]:
        raise ValueError(f"there is no part {unknown[0]!r}: choose from {', '.join(course.points)}")
    context.student(course.files.get(next(iter(names)))).start()  # while we load the checks
    entries: list[Entry] = []
    for name in names:
        part = course.part(name)
        points = course.points[name] if getattr(part, "SCORED", True) else 0
        graded = run_part(name, part, points, context, course.limits.deadline_seconds)
        print(show_entries(folded(graded)), end="\n\n")
        entries += graded
    for warning in import_warnings(context):
        print(warning, end="\n\n")
    if any(entry.max_score for entry in entries):
        print(show_total(entries, "Public checks"))
    for note in dict.fromkeys(course.part(name).ONLY_GRADESCOPE for name in names):
        print(paragraph(note))
    if example := next((entry.verdict.example for entry in entries if entry.verdict.example), None):
        from support.viewer import last_failure

        last_failure.save(context.submission.folder, example)
        print("To see the first failure step by step: python lab.py watch last")
    return int(not all(entry.passed for entry in entries))


def folded(entries: list[Entry]) -> list[Entry]:
    """Show a part of which nothing is written as one line."""
    first, *others = entries
    alike = all(entry.verdict.text.startswith(SAME_CAUSE) for entry in others)
    if first.verdict.diagnosis != "not-written" or not alike:
        return entries
    return [replace(first, title="all checks", max_score=sum(e.max_score for e in entries))]


def table(parts: list[Any], course: Course, context: Context, options: argparse.Namespace) -> int:
    """Let the last part that has a use for these options print its table."""
    for part in reversed(parts):
        if (status := part.print_table(context, options)) is not None:
            return int(status)
    raise ValueError("say which table you want: see python lab.py table --help")
