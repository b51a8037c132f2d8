"""The one grading loop, for lab.py and the grader. It knows no part by name."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from support.checks.findings import Judgement, causes
from support.checks.part import Context, Part, Settings
from support.checks.trouble import BEYOND_REPAIR, Trouble
from support.checks.verdict import Verdict

OUR_FAULT = "grader-error"
MOST_WARNINGS = 4  # spelt out, for one file


@dataclass(frozen=True, eq=False)
class Round:
    """One run of a part. A part whose unseen cases are shown later than the rest has two."""

    name: str
    part: Part
    points: float
    settings: Settings = field(default_factory=Settings)
    seed: int | None = None  # None if only the public cases are run
    visibility: str = "visible"
    suffix: str = ""  # for the titles of its checks

    @property
    def key(self) -> str:
        """What was run, whatever its points and visibility."""
        return f"{self.name} (public cases)" if self.seed is None else self.name


def grade_rounds(
    rounds: Sequence[Round],
    context: Context,
    time_left: Callable[[], float],
    progress: Callable[[float], None] = lambda share: None,
    for_staff: Callable[[Round, Sequence[str]], None] = lambda round, edits: None,
) -> Iterator[tuple[Round, Judgement]]:
    """Yield each round's judgement, and then each failing one again with its faults located.

    So a caller has every verdict before the slow work begins. `progress` is told how much of its
    budget that work has used. Only `for_staff` is told the edit, if any, that mends each finding.
    """
    failing = {}
    for round, seconds in _with_time(rounds, time_left):
        judgement = judge(round, context, seconds)
        if round.part.grades_code and _can_be_located(judgement):
            failing[round] = judgement
        yield round, judgement
    for round, seconds in _with_time(list(failing), time_left):
        from support.checks.diagnosis.diagnose import diagnose  # which passing code never loads
        from support.checks.diagnosis.experiments import OutOfTime

        _begin(round, context, seconds)
        try:
            judgement, edits = diagnose(round.part, context, failing[round], progress)
        except Exception as error:  # our fault or the deadline, which must not cost the verdicts
            if not isinstance(error, OutOfTime):
                sys.excepthook(type(error), error, error.__traceback__)
            judgement, edits = _undiagnosed(failing[round]), []
        for_staff(round, edits)
        yield round, judgement


def _undiagnosed(judgement: Judgement) -> Judgement:
    """Locating failed, so flag each error for review: a typo or slip may be behind it."""
    found = zip(judgement.findings, causes(judgement.verdicts).values(), strict=True)
    findings = [replace(each, unexplained=bool(cause.verdict.trouble)) for each, cause in found]
    return replace(judgement, findings=findings)


def judge(round: Round, context: Context, seconds: float) -> Judgement:
    """Return a verdict for each check within `seconds`, whatever happens in the part."""
    checks = round.part.checks
    _begin(round, context, seconds)
    if why := context.submission.absent.get(round.part.file or ""):
        return Judgement.of([Verdict.troubled(Trouble("no-file", why))] * len(checks))
    try:
        for student in context.students.values():
            student.refresh()  # no part may depend on those before it
        verdicts = [verdict for _, verdict in zip(checks, round.part.grade(context), strict=True)]
        return replace(Judgement.of(verdicts), warnings=import_warnings(context))
    except Exception as error:
        context.close()
        sys.excepthook(type(error), error, error.__traceback__)
        text = (
            "The grader itself failed here. This is our error, not a verdict on your code: "
            f"please tell the course staff. ({type(error).__name__})"
        )
        return Judgement.of([Verdict(0, text, OUR_FAULT)] * len(checks))


def _begin(round: Round, context: Context, seconds: float) -> None:
    context.seed, context.settings = round.seed, round.settings
    context.clock.restart(time.monotonic() + seconds)


def _with_time(
    rounds: Sequence[Round], time_left: Callable[[], float]
) -> Iterator[tuple[Round, float]]:
    """A round may take twice its even share of what is left, so that the later ones get time."""
    for index, round in enumerate(rounds):
        yield round, time_left() * 2 / (len(rounds) - index + 1)


def _can_be_located(judgement: Judgement) -> bool:
    """A "not-written" counts only if our base class raised it: the method may be misspelt."""
    return any(
        verdict.diagnosis not in {*BEYOND_REPAIR, OUR_FAULT}
        or (verdict.diagnosis == "not-written" and verdict.trouble and not verdict.trouble.frames)
        for verdict, _ in causes(judgement.verdicts).values()
    )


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
        if more := "; ".join(f"{file}, line {line}" for line in lines[MOST_WARNINGS:]):
            warnings.append(f"Warning: more statements failed, at {more}.")
    return warnings
