"""Makes probes for a part that offers none, from the calls that its `grade` makes.

To see whether an edit passes, `grade` is run again on recorded outcomes, which takes no worker.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from support.checks.findings import Verdicts
from support.checks.part import Context, Part
from support.checks.student import Outcome, StudentCode
from support.checks.task import Task
from support.checks.trouble import Trouble
from support.checks.verdict import Probe

MOST_CALLS, MOST_INPUTS = 50, 200  # of a part, and of one call
STEPS, STEPS_PER_INPUT = 10_000, 1_000
NO_ANSWER = Trouble("error", "no answer")


class RecordedCall(NamedTuple):
    task: Task
    inputs: Sequence[Any]
    outcomes: list[Outcome]


class NotRecorded(Exception):
    """With other outcomes, the part went on to make a call that it had not made before."""


@dataclass
class Recording(Context):
    """Answers each call from `calls`. With a `live` context, it adds those that it lacks."""

    calls: list[RecordedCall] = field(default_factory=list)
    live: Context | None = None

    def new_student(self, seed: int) -> StudentCode:
        return RecordedCode(self, seed)

    def answering(self, calls: list[RecordedCall]) -> Recording:
        """Return a copy that has only these calls, and raises NotRecorded for any other."""
        return replace(self, calls=calls, live=None, students={})


class RecordedCode(StudentCode):
    def __init__(self, recording: Recording, seed: int) -> None:
        super().__init__(
            recording.submission, recording.launch, recording.limits, recording.clock, seed
        )
        self.recording = recording

    def start(self) -> Any:
        """It needs no worker of its own."""

    def stream(
        self, task: Task, inputs: Sequence[Any], scales: Sequence[float], apart: bool
    ) -> Iterator[Outcome]:
        for call in self.recording.calls:
            if (call.task.name, call.inputs) == (task.name, inputs):
                return iter(call.outcomes)
        if not (live := self.recording.live):
            raise NotRecorded
        student = live.student(self.files[0] if self.files else None, self.seed)
        for file in self.files:
            student.use(file)
        outcomes = list(student.stream(task, inputs, scales, apart))
        self.recording.calls.append(RecordedCall(task, inputs, outcomes))
        return iter(outcomes)


def probes_by_check(part: Part, context: Context, verdicts: Verdicts) -> list[Sequence[Probe]]:
    """A failure that has no probe gets the last call on which its verdict depends."""
    probes: list[Sequence[Probe]] = [verdict.probes if verdict else () for verdict in verdicts]
    lacking = [
        n for n, v in enumerate(verdicts) if v and v.failed and v.repairable and not v.probes
    ]
    if not lacking:
        return probes
    recording = context.as_a(Recording)
    recording.live = context
    recorded = part.grade(recording)

    def regraded(call: RecordedCall, outcomes: list[Outcome]) -> Verdicts | None:
        calls = [call._replace(outcomes=outcomes), *recording.calls]
        try:
            return part.grade(recording.answering(calls))
        except NotRecorded:
            return None

    def passes(check: int, call: RecordedCall, outcomes: list[Outcome]) -> bool:
        again = regraded(call, outcomes)
        return again is None or not ((verdict := again[check]) and verdict.failed)

    for call in (call for call in recording.calls[:MOST_CALLS] if len(call.inputs) <= MOST_INPUTS):
        without = regraded(call, [Outcome(dict.fromkeys(call.task.shape), NO_ANSWER)])
        steps = STEPS + STEPS_PER_INPUT * len(call.inputs)
        for check in lacking:
            if without and without[check] != recorded[check]:
                probes[check] = [Probe(call.task, call.inputs, partial(passes, check, call), steps)]
    return probes
