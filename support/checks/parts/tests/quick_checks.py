"""A part's checks on its small cases, as calls that are made first and judged afterwards.

So many edited programs can be run in one go. `failed` returns the title of a check that a record
fails, or "". Code that crashes at once gets "" too: any test at all would catch it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

from support.checks import Part, Task, Verdict
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.part import SearchPart
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import read_run
from support.checks.parts.searches.task import SEARCH
from support.checks.student import Outcome, StudentCode
from support.checks.trouble import Trouble

BLANKS = (0, 3, 4, 5, 8)  # the squares of the blank in the boards that are tried

Call = tuple[Task, Sequence[Any]]  # a task and its inputs
Record = dict[int, list[Outcome]]  # by the number of the call; one that crashed or looped is absent


class QuickSearch:
    def __init__(self, part: Part) -> None:
        [self.algorithm] = cast(SearchPart, part).algorithms
        checks = cast(Sequence[SearchCheck], part.checks)
        self.owners = {rule: check for check in checks for rule in check.rules}
        small = ((check, [case for case in check.named if not case.is_large]) for check in checks)
        self.cases = [(check, cases) for check, cases in small if cases]
        self.calls: list[Call] = [
            (SEARCH, [self.algorithm.call | {"case": case.to_json()} for case in cases])
            for _, cases in self.cases
        ]

    def failed(self, record: Record) -> str:
        for number, (check, cases) in enumerate(self.cases):
            if number not in record:
                return check.title if number else ""
            for case, outcome in zip(cases, record[number], strict=True):
                for rule in judge(read_run(self.algorithm, case, outcome)):
                    return self.owners.get(rule, check).title
        return ""


class QuickPuzzle:
    """It stands in for the student's code: first to learn the calls, and then to answer them."""

    def __init__(self, part: Part) -> None:
        self.checks, self.calls = part.checks, list[Call]()
        self._verdicts({})

    def failed(self, record: Record) -> str:
        if len(record) < len(self.calls):
            return ""
        verdicts = zip(self.checks, self._verdicts(record), strict=True)
        return next((check.title for check, verdict in verdicts if verdict.credit < 1), "")

    def run(self, task: Task, inputs: Sequence[Any]) -> list[Outcome]:
        if (task, inputs) not in self.calls:
            self.calls.append((task, inputs))
        unknown = [Outcome(dict.fromkeys(task.shape), Trouble("not-written"))]
        return self._record.get(self.calls.index((task, inputs)), unknown)

    def _verdicts(self, record: Record) -> list[Verdict]:
        from support.checks.parts.puzzle import moves, public_answers, values  # if it is on

        self._record, student = record, cast(StudentCode, self)
        answers = [facts for facts in public_answers() if facts["board"].index("0") in BLANKS]
        return [*moves.judge(student, answers), *values.judge(student, answers)]
