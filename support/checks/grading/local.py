"""Grades one part on a student's machine, with progress on the terminal."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import PurePosixPath

from support.checks import versions
from support.checks.files import write_atomically
from support.checks.findings import Judgement
from support.checks.grading.assignment import SETTINGS, Assignment
from support.checks.grading.loop import OUR_FAULT, Round, grade_rounds
from support.checks.grading.report import Report
from support.checks.part import Context
from support.checks.points import total
from support.checks.student import Submission

LOOKING = "Looking for the faulty lines (Ctrl-C skips this)"
FOLDER = ".searchlab/found"


def check_part(
    assignment: Assignment, context: Context, round: Round
) -> Iterator[tuple[Judgement, Report]]:
    """Yield a part's result, and then again if its faults are located. Ctrl-C goes on without.

    Locating is done once for the same code, and so is a part that has no file of its own.
    """
    seconds, status = assignment.limits.deadline_seconds, Status()
    is_slow = round.part.file is None
    if is_slow and (known := Stored(context.submission, round).load()):
        yield known, _report(assignment, round, known)
        return
    results = grade_rounds([round], context, lambda: seconds, status.show)
    _, judgement = next(results)
    yield judgement, _report(assignment, round, judgement)
    if is_slow and not context.deprecated:  # a stored result would lack those warnings
        Stored(context.submission, round).save(judgement)
    if is_slow or not judgement.findings:
        return

    stored = Stored(context.submission, round)
    if (located := stored.load()) and _credits(located) == _credits(judgement):
        located = replace(located, verdicts=judgement.verdicts)
    else:
        located = None
        with suppress(KeyboardInterrupt), closing(status):
            for _, found in results:
                located = found if assignment.slips.show_line else found.without_lines()
                stored.save(located)
    if located:
        yield located, _report(assignment, round, located)


def _credits(judgement: Judgement) -> list[float | None]:
    return [verdict.credit if verdict else None for verdict in judgement.verdicts]


def _report(assignment: Assignment, round: Round, judgement: Judgement) -> Report:
    # What only the grader can judge is not earned yet, so its points are not shared out.
    shares = round.part.shares(round.points, round.settings.weights)
    pairs = zip(shares, judgement.verdicts, strict=True)
    points = total(share for (_, share), verdict in pairs if verdict)
    return Report.of(replace(round, points=points), judgement, assignment.slips)


class Stored:
    """A round's judgement on disk, kept for as long as the code stays the same.

    A folder that cannot be written, or a damaged entry, only costs time.
    """

    def __init__(self, submission: Submission, round: Round) -> None:
        import hashlib  # not at the top, since a check that passes does not need it

        self.path = submission.folder / FOLDER / f"{round.name}.json"
        files = submission.contents
        if round.part.file and not round.part.needs:
            files = _used_by(submission.staged.get(round.part.file, round.part.file), files)
        is_quick = round.part.quick_grade is round.part.grade
        setting = SETTINGS.read_bytes(), versions.installed(), is_quick
        self.key = hashlib.sha256(ascii((setting, sorted(files.items()))).encode()).hexdigest()

    def load(self) -> Judgement | None:
        with suppress(OSError, ValueError, LookupError, TypeError):
            return Judgement.from_json(json.loads(self.path.read_bytes())[self.key])
        return None

    def save(self, judgement: Judgement) -> None:
        if all(finding.diagnosis not in (OUR_FAULT, "deadline") for finding in judgement.findings):
            with suppress(OSError):
                entry = {self.key: judgement.to_json(with_reruns=True)}
                write_atomically(self.path, json.dumps(entry))


def _used_by(first: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Follow a file to those whose name or folder its code mentions, and so on."""
    used = [first] if first in files else []
    for name in used:
        code = files[name] if name.endswith(".py") else b""
        words = set(re.findall(r"\w+", code.decode(errors="replace")))
        used += [
            other for other in files if other not in used and not words.isdisjoint(_names(other))
        ]
    return {name: files[name] for name in used}


def _names(file: str) -> list[str]:
    return re.findall(r"\w+", str(PurePosixPath(file).with_suffix("")))


class Status:
    """A line on the terminal that is written over. In a log it is written once."""

    shown = False

    def show(self, share: float) -> None:
        if sys.stderr.isatty():
            print(f"\r{LOOKING} {min(share, 1):4.0%}", end="", file=sys.stderr, flush=True)
        elif not self.shown:
            print(LOOKING, file=sys.stderr, flush=True)
        self.shown = True

    def close(self) -> None:
        if self.shown and sys.stderr.isatty():
            print("\r" + " " * (len(LOOKING) + 7), end="\r", file=sys.stderr, flush=True)
