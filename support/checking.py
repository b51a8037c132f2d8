"""The command `python lab.py check`."""

from __future__ import annotations

import json
import sys
import textwrap
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from support.checks.engine import import_warnings, judge_part
from support.checks.part import Context, Settings, Verdict
from support.checks.report import paragraph, show_entries, show_total
from support.checks.scoring import SAME_CAUSE, Entry, entries, total
from support.checks.slips import locate_slips
from support.course import Course
from support.files import write_atomically
from support.local import differences
from support.viewer import last_failure

Verdicts = list[Verdict | None]
WRITTEN_HERE = {"format": 1, "local": True}


def add_command(commands: Any, course: Course) -> None:
    parser = commands.add_parser("check", help="run the public checks")
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=", ".join(course.points))
    add("--json", type=Path, metavar="FILE", help="also write the results to this file")
    add("--force", action="store_true", help="replace FILE even if check did not write it")
    parser.set_defaults(run=check)


def check(course: Course, context: Context, options: Namespace) -> int:
    """Run the public checks, and return 1 if any fails."""
    names = dict.fromkeys(name.lower() for name in options.parts or course.points)
    if unknown := [name for name in names if name not in course.points]:
        given = "is given, so it has no checks" if unknown[0] in course.modules else ""
        why = f"{unknown[0]} {given}" if given else f"there is no part {unknown[0]!r}"
        raise ValueError(f"{why}: choose from {', '.join(course.points)}")
    if options.json and not options.force and not _may_replace(options.json):
        raise ValueError(
            f"{options.json} is not a result of check: choose another name, or --force"
        )
    context.student(course.files.get(next(iter(names)))).start()  # while we load the checks
    context.thorough = bool(options.parts)
    scored: list[Entry] = []
    warnings: list[str] = []
    for name in names:
        verdicts = context.verdicts[name] = judged(course, context, name)
        warnings += import_warnings(context)
        _save(options.json, scored + scored_part(course, name, verdicts))
        graded = scored_part(course, name, with_slips(course, context, name, verdicts))
        _save(options.json, scored := scored + graded)
        advice = last_failure.record(context.submission.folder, scored)
        print(show_entries(map(_with_prints, folded(graded))), end="\n\n")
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


def checked(course: Course, context: Context, name: str) -> list[Entry]:
    """Return what `check` says of one part."""
    verdicts = judged(course, context, name)
    return scored_part(course, name, with_slips(course, context, name, verdicts))


def judged(course: Course, context: Context, name: str) -> Verdicts:
    context.settings = course.settings.get(name, Settings())
    return judge_part(course.part(name), context, course.limits.deadline_seconds)


def with_slips(course: Course, context: Context, name: str, verdicts: Verdicts) -> Verdicts:
    """Look for the faulty line, with progress on the terminal. Ctrl-C goes on without it."""
    if not course.slips.wanted or not any(verdict and verdict.probes for verdict in verdicts):
        return verdicts
    so_far = show_total(scored_part(course, name, verdicts), name)
    status = f"{so_far} so far. Looking for a slip (Ctrl-C skips this)"
    live = sys.stderr.isatty()

    def progress(share: float) -> None:
        if live:
            print(f"\r{status} {min(share, 1):4.0%}", end="", file=sys.stderr, flush=True)

    print(status, end="" if live else "\n", file=sys.stderr, flush=True)
    seconds = course.limits.deadline_seconds
    try:
        return locate_slips(course.part(name), context, verdicts, seconds, progress)
    except KeyboardInterrupt:
        return verdicts
    finally:
        if live:
            print("\r" + " " * (len(status) + 7), end="\r", file=sys.stderr, flush=True)


def scored_part(course: Course, name: str, verdicts: Verdicts) -> list[Entry]:
    part, weights = course.part(name), course.settings.get(name, Settings()).weights
    points = course.points.get(name, 0) if part.scored_locally and not part.marked_by_staff else 0
    # What only the grader can judge is not earned yet, so its points are not shared out.
    shares = zip(part.shares(points, weights), verdicts, strict=True)
    points = total(share for (_, share), verdict in shares if verdict)
    return entries(name, part.checks, points, verdicts, weights, course.slips)


def _without(names: list[str]) -> str:
    return f", not counting {' and '.join(names)}" if names else ""


def _with_prints(entry: Entry) -> Entry:
    if entry.passed or not entry.verdict.printed.strip():
        return entry
    printed = textwrap.indent(entry.verdict.printed.rstrip(), "  | ", lambda line: True)
    text = f"{entry.verdict.text}\n\nOn this case your code printed:\n{printed}"
    return replace(entry, verdict=replace(entry.verdict, text=text))


def _save(path: Path | None, scored: list[Entry]) -> None:
    """Write the keys that the grader's results.json has for the same things."""
    if path is None:
        return
    tests = [
        {"name": e.name, "tags": [e.part], "score": e.score, "max_score": e.max_score}
        | {"status": "passed" if e.passed else "failed", "output": _with_prints(e).output}
        | {"extra_data": e.extra_data}
        for e in scored
    ]
    result = {"score": total(e.score for e in scored), "tests": tests, "extra_data": WRITTEN_HERE}
    write_atomically(path, json.dumps(result, indent=2) + "\n")


def _may_replace(path: Path) -> bool:
    try:
        return (
            not path.stat().st_size or json.loads(path.read_bytes())["extra_data"] == WRITTEN_HERE
        )
    except FileNotFoundError:
        return True
    except (ValueError, LookupError, TypeError):
        return False


def folded(graded: list[Entry]) -> list[Entry]:
    """Show a part of which nothing is written as one line."""
    first, *others = graded
    alike = all(entry.verdict.text.startswith(SAME_CAUSE) for entry in others)
    if first.verdict.diagnosis != "not-written" or not alike:
        return graded
    return [replace(first, title="all checks", max_score=total(e.max_score for e in graded))]
