"""Runs a part and turns its verdicts into scored entries. It knows no part by name."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from types import ModuleType

from support.checks.part import Check, Context, Verdict
from support.checks.trouble import Trouble

OUR_FAULT = "grader-error"
SAME_CAUSE = "Same cause as"


@dataclass(frozen=True)
class Entry:
    """One check's line in the result."""

    part: str
    title: str
    max_score: float
    verdict: Verdict
    visibility: str = "visible"

    @property
    def name(self) -> str:
        return f"{self.part}: {self.title}"

    @property
    def score(self) -> float:
        return round(self.max_score * self.verdict.credit, 2)

    @property
    def passed(self) -> bool:
        return self.verdict.credit >= 1


def run_part(
    name: str, part: ModuleType, points: float, context: Context, seconds: float
) -> list[Entry]:
    """Grade one part within `seconds`. Whatever happens, there is an entry for each check."""
    context.clock.deadline = time.monotonic() + seconds
    context.clock.hangs = context.clock.silences = 0
    try:
        if why := context.submission.absent.get(part.FILE):
            verdicts = [Verdict.troubled(Trouble("no-file", why))] * len(part.CHECKS)
        else:
            verdicts = part.grade(context)
        return entries(name, part.CHECKS, points, verdicts)
    except Exception as error:
        context.close()
        text = (
            "The grader itself failed here. This is our error, not a verdict on your code: "
            f"please tell the course staff. ({type(error).__name__})"
        )
        sys.excepthook(type(error), error, error.__traceback__)
        return entries(name, part.CHECKS, points, [Verdict(0, text, OUR_FAULT)] * len(part.CHECKS))


def entries(
    name: str, checks: Sequence[Check], points: float, verdicts: Sequence[Verdict | None]
) -> list[Entry]:
    """Share out the points, and give each mistake its full explanation only once."""
    pairs = [pair for pair in zip(checks, verdicts, strict=True) if pair[1]]
    totals = [0, *accumulate(check.weight for check, _ in pairs)]
    marks = [round(points * total / totals[-1], 2) for total in totals]
    made, explained = [], dict[str, str]()
    for (check, verdict), (low, high) in zip(pairs, pairwise(marks), strict=True):
        assert verdict
        cause = verdict.text
        if verdict.credit < 1 and cause in explained:
            verdict = replace(verdict, text=f'{SAME_CAUSE} "{explained[cause]}".', diagnosis=None)
        elif verdict.credit < 1:
            if explained and verdict.diagnosis:
                data = verdict.data | {"further_diagnosis": verdict.diagnosis}
                verdict = replace(verdict, diagnosis=None, data=data)
            explained[cause] = check.title
        made.append(Entry(name, check.title, round(high - low, 2), verdict))
    return made


def import_warnings(context: Context) -> list[str]:
    troubles = {
        file: trouble
        for student in context.students.values()
        for file, trouble in student.import_troubles.items()
    }
    return [
        f"Warning: importing {file} did not finish. Whatever it had defined was still graded.\n"
        f"{trouble}"
        for file, trouble in troubles.items()
    ]
