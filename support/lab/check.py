"""The command `python lab.py check`."""

from __future__ import annotations

import json
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from support.checks.files import refuse_to_replace, write_atomically
from support.checks.grading import last_failure
from support.checks.grading.assignment import Assignment
from support.checks.grading.local import check_part
from support.checks.grading.report import Entry, show_entries, show_total
from support.checks.part import Context
from support.checks.points import total
from support.checks.text import paragraph
from support.lab.own_folder import differences

WRITTEN_HERE = {"format": 1, "local": True}
SIGNATURE = rb'\n    "format": 1,\n    "local": true'  # by which such a file is known again


def add_command(commands: Any, course: Assignment) -> None:
    parser = commands.add_parser("check", help="run the public checks")
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=", ".join(course.points))
    add("--json", type=Path, metavar="FILE", help="also write the results to this file")
    add("--force", action="store_true", help="replace FILE even if check did not write it")
    parser.set_defaults(run=check)


def check(course: Assignment, context: Context, options: Namespace) -> int:
    """Run the public checks, and return 1 if any fails."""
    names = dict.fromkeys(name.lower() for name in options.parts or course.points)
    if unknown := [name for name in names if name not in course.points]:
        given = "is given, so it has no checks" if unknown[0] in course.modules else ""
        why = f"{unknown[0]} {given}" if given else f"there is no part {unknown[0]!r}"
        raise ValueError(f"{why}: choose from {', '.join(course.points)}")
    if options.json:
        refuse_to_replace(options.json, SIGNATURE, "check", options.force)
    context.student(course.files.get(next(iter(names)))).start()  # while we load the checks
    scored: list[Entry] = []
    warnings: list[str] = []
    for name in names:
        round = course.round(name, quick=not options.parts)
        for judgement, graded in check_part(course, context, round):
            _save(options.json, scored + graded)
            warnings += judgement.warnings
        scored += graded
        advice = last_failure.record(context.submission.folder, scored)
        print(show_entries(_folded(graded)), end="\n\n")
    for warning in dict.fromkeys((*warnings, *differences(context, course))):
        print(warning, end="\n\n")
    if any(entry.max_score for entry in scored):
        unscored = [name for name in names if not course.part(name).scored_locally]
        print(show_total(scored, "Public checks") + _without(unscored))
    for note in filter(None, dict.fromkeys(course.part(name).local_note for name in names)):
        print(paragraph(note))
    if advice:
        print(advice)
    return int(not all(entry.passed for entry in scored))


def _without(names: list[str]) -> str:
    return f", not counting {' and '.join(names)}" if names else ""


def _save(path: Path | None, scored: list[Entry]) -> None:
    """Write the keys that the grader's results.json has for the same things."""
    if path is None:
        return
    tests = [
        {"name": e.name, "tags": [e.part], "score": e.score, "max_score": e.max_score}
        | {"status": "passed" if e.passed else "failed", "output": e.output}
        | {"extra_data": e.extra_data}
        for e in scored
    ]
    result = {"score": total(e.score for e in scored), "tests": tests, "extra_data": WRITTEN_HERE}
    write_atomically(path, json.dumps(result, indent=2) + "\n")


def _folded(graded: list[Entry]) -> list[Entry]:
    """Show a part of which nothing is written as one line."""
    first = graded[0]
    if first.diagnosis != "not-written" or any(e.findings != first.findings for e in graded):
        return graded
    return [replace(first, title="all checks", max_score=total(e.max_score for e in graded))]
