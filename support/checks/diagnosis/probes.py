"""Makes probes for a part that offers none, from the calls that its `grade` makes.

To see whether an edit passes, `grade` is run again on recorded outcomes, which takes no worker.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from support.checks.part import Context, Part
from support.checks.student import Outcome, StudentCode
from support.checks.task import Task
from support.checks.trouble import Trouble
from support.checks.verdict import Probe, Verdict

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


def with_probes(
    part: Part, context: Context, verdicts: Sequence[Verdict | None]
) -> list[Verdict | None]:
    """Give each failure that has no probe the last call on which its verdict depends."""
    lacking = [
        i for i, v in enumerate(verdicts) if v and v.failed and v.repairable and not v.probes
    ]
    completed = list(verdicts)
    if not lacking:
        return completed
    recording = context.as_a(Recording)
    recording.live = context
    recorded = part.grade(recording)
    recording.live = None

    def regraded(call: RecordedCall, outcomes: list[Outcome]) -> Sequence[Verdict | None] | None:
        calls = [call._replace(outcomes=outcomes), *recording.calls]
        try:
            return part.grade(replace(recording, calls=calls, students={}))
        except NotRecorded:
            return None

    def passes(check: int, call: RecordedCall, outcomes: list[Outcome]) -> bool:
        again = regraded(call, outcomes)
        return again is None or not ((verdict := again[check]) and verdict.failed)

    for call in recording.calls[:MOST_CALLS]:
        without = regraded(call, [Outcome(dict.fromkeys(call.task.shape), NO_ANSWER)])
        for check in lacking if without and len(call.inputs) <= MOST_INPUTS else ():
            if without and without[check] != recorded[check] and (verdict := verdicts[check]):
                steps = STEPS + STEPS_PER_INPUT * len(call.inputs)
                probe = Probe(call.task, call.inputs, partial(passes, check, call), steps)
                completed[check] = replace(verdict, probes=(probe,))
    return completed
