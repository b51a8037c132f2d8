"""Runs a part, whatever happens in it. It knows no part by name."""

from __future__ import annotations

import sys
import time
from itertools import groupby
from types import ModuleType

from support.checks.part import Context, Part, Verdict
from support.checks.plain_module import part_of
from support.checks.scoring import SAME_CAUSE, Entry, entries
from support.checks.trouble import Trouble

__all__ = ["OUR_FAULT", "SAME_CAUSE", "Entry", "entries", "import_warnings", "judge_part"]

OUR_FAULT = "grader-error"
MOST_WARNINGS = 4  # spelt out, for one file


def judge_part(part: Part, context: Context, seconds: float) -> list[Verdict | None]:
    """Return a verdict for each check within `seconds`."""
    context.clock.restart(time.monotonic() + seconds)
    if why := context.submission.absent.get(part.file or ""):
        return [Verdict.troubled(Trouble("no-file", why))] * len(part.checks)
    try:
        for student in context.students.values():
            student.refresh()  # no part may depend on those before it
        return [verdict for _, verdict in zip(part.checks, part.grade(context), strict=True)]
    except Exception as error:
        context.close()
        sys.excepthook(type(error), error, error.__traceback__)
        text = (
            "The grader itself failed here. This is our error, not a verdict on your code: "
            f"please tell the course staff. ({type(error).__name__})"
        )
        return [Verdict(0, text, OUR_FAULT)] * len(part.checks)


def run_part(
    name: str, part: Part | ModuleType, points: float, context: Context, seconds: float
) -> list[Entry]:
    """Judge one part and score it, without looking for a slip."""
    part = part_of(part)
    return entries(name, part.checks, points, judge_part(part, context, seconds))


def import_warnings(context: Context) -> list[str]:
    """Report each top-level statement that failed. One failure always gets the same text."""
    failures: dict[tuple[str, int], Trouble] = {}
    for student in context.students.values():
        failures |= student.import_failures
    warnings = []
    for file, of_file in groupby(sorted(failures), key=lambda place: place[0]):
        lines = [line for _, line in of_file]
        warnings += [
            f"Warning: importing {file} did not finish the statement at line {line}. "
            f"The rest of the file was still used.\n{failures[file, line]}"
            for line in lines[:MOST_WARNINGS]
        ]
        if more := ", ".join(map(str, lines[MOST_WARNINGS:])):
            warnings.append(f"Warning: more statements of {file} failed, at these lines: {more}.")
    return warnings
