"""A part's checks on its small cases, as calls that are made first and judged afterwards.

So many edited programs can be run in one go. `failed` returns the title of a check that a record
fails, or "". Code that crashes at once gets "" too: any test at all would catch it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from support.checks import Context, Part, Task, Verdict
from support.checks.diagnosis.probes import NotRecorded, Recording
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.part import SearchPart
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import read_run
from support.checks.parts.searches.task import SEARCH
from support.checks.student import Outcome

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
    """Records the calls that the checks make on a few boards, and replays them with new answers."""

    def __init__(self, part: Part, context: Context) -> None:
        self.part, self.recording = part, context.as_a(Recording)
        self.recording.live = context
        self._verdicts(self.recording)
        self.calls: list[Call] = [(call.task, call.inputs) for call in self.recording.calls]

    def failed(self, record: Record) -> str:
        if len(record) < len(self.calls):
            return ""
        calls = [call._replace(outcomes=record[n]) for n, call in enumerate(self.recording.calls)]
        try:
            verdicts = self._verdicts(replace(self.recording, calls=calls, live=None, students={}))
        except NotRecorded:
            return ""
        pairs = zip(self.part.checks, verdicts, strict=True)
        return next((check.title for check, verdict in pairs if verdict.failed), "")

    def _verdicts(self, recording: Recording) -> list[Verdict]:
        from support.checks.parts import puzzle  # which not every handout has

        answers = [each for each in puzzle.public_answers() if each["board"].index("0") in BLANKS]
        return puzzle.judge(recording, answers)
