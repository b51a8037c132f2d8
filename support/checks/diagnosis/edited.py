"""The student's code with an edit, as the parent sees it. The edit exists only in the worker."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from support.checks.diagnosis.edits.scope import Edit, Observed
from support.checks.diagnosis.tasks import OBSERVE, SCREEN, run_edited
from support.checks.part import Context
from support.checks.shapes import fits
from support.checks.student import Outcome, StudentCode
from support.checks.task import Task
from support.checks.trouble import HANGS
from support.checks.verdict import Probe

# A step is a line of the student's code. Other work is charged at what it takes about as long as.
STEPS_TO_COMPILE = 1_500
STEPS_TO_JUDGE = 3_000  # one case of a whole part
STEPS_TO_RESTART = 2_000_000
STEPS_PER_SCALE = 150_000  # the most for one input of a whole part, times its `scale`
EDITS_PER_MESSAGE = 20

Trial = tuple[Edit, Sequence[Probe]]


class EditHangs(Exception):
    """The edited code did not end on some case. `probe` tries that case again."""

    def __init__(self, probe: Probe) -> None:
        self.probe = probe


class EditableContext(Context):
    """A context whose `student(file)` is an EditedCode. A part cannot tell it from any other."""

    def new_student(self, seed: int) -> EditedCode:
        return EditedCode(self.submission, self.launch, self.limits, self.clock, seed)


class EditedCode(StudentCode):
    """Set `edit`, and a part that is graded with this sees the edited program."""

    edit: Edit | None = None
    steps_used = 0
    step_limit = float("inf")  # past which `screen` gives up on code that keeps hanging

    def stream(
        self, task: Task, inputs: Sequence[Any], scales: Sequence[float], apart: bool
    ) -> Iterator[Outcome]:
        """As usual, but raise Endless in place of waiting for one hang after another."""
        common = {"change": self.edit and self.edit.change, "task": task.name}
        wrapped = [
            common | {"input": given, "first": apart or not index, "steps": STEPS_PER_SCALE * scale}
            for index, (given, scale) in enumerate(zip(inputs, scales, strict=True))
        ]
        edited = Task(run_edited, task.shape | {"steps used": int})
        outcomes = super().stream(edited, wrapped, scales, apart)
        for outcome, given in zip(outcomes, wrapped, strict=False):
            self.steps_used += STEPS_TO_JUDGE + max(0, outcome.seen.pop("steps used") or 0)
            if outcome.trouble and outcome.trouble.kind in (*HANGS, "memory", "deadline"):
                self.close()
                self.steps_used += STEPS_PER_SCALE
                raise EditHangs(Probe(task, [given["input"]], bool, STEPS_PER_SCALE // 2))
            yield outcome

    def observe(self, probe: Probe) -> Observed:
        """Run a probe on the code as it stands."""
        [outcome] = self._unedited(OBSERVE, [_as_json(probe)])
        seen = {key: value or [] for key, value in outcome.seen.items()}
        return Observed(
            {file: set() for file in seen["files"]}
            | {each["file"]: set(each["lines"]) for each in seen["lines"]},
            {each["name"]: each["kind"] for each in seen["names"]},
            {each["kind"]: each["attributes"] for each in seen["names"]},
            probe.words,
            [(each["file"], line) for each in seen["heavy"] for line in each["lines"]],
        )

    def screen(self, trials: Sequence[Trial], size: int = EDITS_PER_MESSAGE) -> list[set[Probe]]:
        """Return, for each edit, those of its probes that it passes."""
        passed: list[set[Probe]] = []
        while (waiting := trials[len(passed) :]) and not self.clock.expired:
            groups = [waiting[start : start + size] for start in range(0, len(waiting), size)]
            outcomes = self._unedited(SCREEN, [_request(group) for group in groups])
            for outcome, group in zip(outcomes, groups, strict=False):
                records = (outcome.seen["edits"] or [])[: len(group)]
                passed += map(self._passed, group, records)
                if len(records) == len(group):
                    continue
                # An edit got past the count of steps. If the record was lost too, find out which.
                self.close()
                self.steps_used += STEPS_TO_RESTART
                lost = outcome.seen["edits"] is None and size > 1
                passed += self.screen(group, size=1) if lost else [set()]
                break
            if self.steps_used > self.step_limit:
                break
        return passed + [set()] * (len(trials) - len(passed))

    def _passed(self, trial: Trial, record: dict[str, Any]) -> set[Probe]:
        self.steps_used += STEPS_TO_COMPILE + max(0, record["steps"])
        self.steps_used += sum(probe.steps for probe in trial[1]) // 10  # for sending and judging
        return {
            probe
            for probe, seen in zip(trial[1], record["probes"], strict=False)
            if len(seen) == len(probe.inputs)
            and fits(seen, [probe.task.shape])
            and probe.passes([Outcome({k: each.get(k) for k in probe.task.shape}) for each in seen])
        }

    def _unedited(self, task: Task, inputs: Sequence[Any]) -> Iterator[Outcome]:
        self.clock.hangs, self.clock.unreported_hangs = 1, 0  # wait briefly, and never give up
        return super().stream(task, inputs, [20] * len(inputs), False)


def _as_json(probe: Probe) -> dict[str, Any]:
    return {"task": probe.task.name, "inputs": probe.inputs, "steps": probe.steps}


def _request(trials: Sequence[Trial]) -> dict[str, Any]:
    numbers: dict[Probe, int] = {}
    edits = [
        (edit.change, [numbers.setdefault(probe, len(numbers)) for probe in probes])
        for edit, probes in trials
    ]
    return {"edits": edits, "probes": [_as_json(probe) for probe in numbers]}
