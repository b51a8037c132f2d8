"""Grades, screens and observes a version of the student's code. No file is changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from support.checks.diagnosis import budget, tasks
from support.checks.diagnosis.budget import Budget, OutOfTime
from support.checks.diagnosis.edits.scope import Edit, Observed
from support.checks.diagnosis.versions import Version
from support.checks.part import Context
from support.checks.shapes import fits
from support.checks.source import read_source
from support.checks.student import Outcome, StudentCode
from support.checks.task import Task
from support.checks.text import printable
from support.checks.trouble import HANGS, NEVER_ENDING, Place, Trouble
from support.checks.verdict import Probe

STEPS_PER_SCALE = 100_000  # the most for one input of a whole part, times its `scale`
AFTER_A_HANG = 0.2  # the share of that which the later inputs get
LARGEST_TRACED = 5  # a larger `scale` is charged a tenth in advance, and left to the watchdog
EDITS_PER_MESSAGE = 25

Line = tuple[str, int]  # a file, and a line in it


class Attempt(NamedTuple):
    """What an edited program did on a probe."""

    passed: bool = False
    progress: tuple[float, ...] = ()  # the probe's own measure, and then the lines reached
    error: str = ""
    outcomes: Sequence[Outcome] = ()


@dataclass
class EditableContext(Context):
    """A context in which a part grades `version`, and cannot tell that from the student's code."""

    version: Version = field(default_factory=lambda: Version({}))
    budget: Budget = field(default_factory=Budget)
    ran: set[Line] = field(default_factory=set)  # numbered as in the student's own files

    def new_student(self, seed: int) -> EditedCode:
        return EditedCode(self, seed)

    def edited(self, file: str | None) -> EditedCode:
        student = self.student(file)
        assert isinstance(student, EditedCode)
        return student


class EditedCode(StudentCode):
    def __init__(self, context: EditableContext, seed: int) -> None:
        super().__init__(context.submission, context.launch, context.limits, context.clock, seed)
        self.context = context
        self._attempts_seen: dict[tuple[Probe, str], Attempt] = {}
        self._unread: Iterator[Outcome] = iter(())  # of the stream that is under way

    def stream(
        self, task: Task, inputs: Sequence[Any], scales: Sequence[float], apart: bool
    ) -> Iterator[Outcome]:
        """Run the context's version, and stop each input after a number of steps."""
        common = {"texts": self.context.version.changed, "task": task.name}
        per_scale = STEPS_PER_SCALE * (AFTER_A_HANG if self.clock.hangs else 1)
        wrapped = [
            common | {"input": given, "steps": per_scale * scale if scale <= LARGEST_TRACED else 0}
            for given, scale in zip(inputs, scales, strict=True)
        ]
        self.context.budget.spend(
            sum(s for s in scales if s > LARGEST_TRACED) * STEPS_PER_SCALE / 10
        )
        edited = Task(tasks.run_edited, task.shape | {"steps used": int, "lines run": tasks.LINES})
        self._unread = super().stream(edited, wrapped, scales, apart)
        try:
            for scale in scales:
                if outcome := next(self._unread, None):
                    yield self._charged(outcome, scale)
            next(self._unread, None)  # the worker's last message, which says that it has ended
        finally:
            self._unread = iter(())

    def _charged(self, outcome: Outcome, scale: float) -> Outcome:
        """Charge a run to the budget, and return it as if the code had not been edited."""
        used = outcome.seen.pop("steps used")
        for each in outcome.seen.pop("lines run") or ():
            file = each["file"]
            self.context.ran |= {
                (file, self.context.version.origin(file, n)) for n in each["lines"]
            }
        hung = outcome.trouble and outcome.trouble.kind in NEVER_ENDING
        is_lost = used is None or (scale > LARGEST_TRACED and hung)
        self._spend(budget.TO_JUDGE + (budget.TO_RESTART if is_lost else used))
        if hung and self.context.budget.is_binding and self.context.budget.is_spent:
            raise budget.Overdrawn
        return replace(outcome, trouble=outcome.trouble and self._as_written(outcome.trouble))

    @cached_property
    def original(self) -> Version:
        """The student's own files, as far as this worker has imported them."""
        folder, texts = self.submission.folder.resolve(), {}
        for file in self.ask(tasks.FILES, None)["files"] or []:
            # The worker named this file, so it has to be shown to be one of the student's.
            path = (folder / self._as_uploaded(file)).resolve()
            graded = file in self.submission.staged.values()  # which a notebook may hold
            if path.is_relative_to(folder) and (graded or path.is_file()):
                texts[file] = read_source(path)
        return Version.of(texts)

    def source(self, file: str) -> str:
        paths = self.submission.files | self.submission.staged
        return self.context.version.changed.get(paths.get(file, file)) or super().source(file)

    def check_time(self) -> None:
        if self.clock.expired:
            raise OutOfTime

    def place(self, file: str, line: int, role: str) -> Place | None:
        """Quote a line of the student's own file."""
        lines = self.original.files.get(file, [])
        if not 0 < line <= len(lines):
            return None
        source = printable(lines[line - 1].text.strip(), 160)
        return Place(self._as_uploaded(file), line, source, role=role)

    def ask(self, task: Task, given: dict[str, Any] | None) -> dict[str, Any]:
        """Run one of the tasks of this package on the context's version."""
        [outcome] = self._run_own(task, [given or {}])
        self._spend(outcome.seen.get("steps") or 0)
        return outcome.seen

    def observe(self, probe: Probe) -> Observed:
        seen = {key: value or [] for key, value in self.ask(tasks.OBSERVE, _as_json(probe)).items()}
        return Observed(
            {each["file"]: set(each["lines"]) for each in seen["lines"]},
            {each["name"]: each["kind"] for each in seen["names"]},
            {each["kind"]: each["attributes"] for each in seen["names"]},
            probe.words,
            [(each["file"], line) for each in seen["heavy"] for line in each["lines"]],
        )

    def screen(
        self, edits: Sequence[Edit | None], probe: Probe, size: int = EDITS_PER_MESSAGE
    ) -> list[Attempt]:
        """Try each edit on the probe. None stands for no edit."""
        attempts: list[Attempt] = []
        while waiting := edits[len(attempts) :]:
            groups = [waiting[start : start + size] for start in range(0, len(waiting), size)]
            changes = ([edit and edit.change for edit in group] for group in groups)
            outcomes = self._run_own(
                tasks.SCREEN, [_as_json(probe) | {"changes": c} for c in changes]
            )
            for outcome, group in zip(outcomes, groups, strict=False):
                records = (outcome.seen["records"] or [])[: len(group)]
                attempts += map(partial(self._attempt, probe), group, records)
                if len(records) < len(group):
                    # An edit hung the worker. If the records were lost too, try each edit alone.
                    self.close()
                    self._spend(budget.TO_RESTART)
                    lost = outcome.seen["records"] is None and size > 1
                    attempts += self.screen(group, probe, size=1) if lost else [Attempt()]
                    break
        return attempts

    def _attempt(self, probe: Probe, edit: Edit | None, record: dict[str, Any]) -> Attempt:
        self._spend(budget.TO_COMPILE + budget.TO_SCREEN * record["steps"] + probe.steps // 20)
        key = probe, repr((record["seen"], record["trouble"]))  # many edits change nothing
        if key not in self._attempts_seen:
            self._attempts_seen[key] = _judged(probe, record)
        attempt = self._attempts_seen[key]
        inserted = bool(edit and edit.start == edit.end)
        reached = record["lines"] - inserted if attempt.error else 0
        return attempt._replace(progress=attempt.progress and (*attempt.progress, reached))

    def _run_own(self, task: Task, inputs: Sequence[dict[str, Any]]) -> Iterator[Outcome]:
        """Run a task that applies the edits itself, once the worker has finished any stream."""
        self._unread = iter(list(self._unread))
        self.clock.hangs, self.clock.unreported_hangs = 1, 0  # wait briefly, and never give up
        texts = {"texts": self.context.version.changed}
        return super().stream(task, [given | texts for given in inputs], [20] * len(inputs), False)

    def _spend(self, steps: float) -> None:
        self.context.budget.spend(steps)
        self.check_time()

    def _as_written(self, trouble: Trouble) -> Trouble:
        """Quote the student's own lines, with their own numbers and without any edit."""
        frames = []
        for frame in trouble.frames if trouble.kind not in HANGS else trouble.frames[-1:]:
            line = self.context.version.origin(frame.file, frame.line)
            own = self.place(frame.file, line, "")
            frames.append(frame._replace(line=line, source=own.source) if own else frame)
        return replace(trouble, frames=tuple(frames))

    def _as_uploaded(self, file: str) -> str:
        """A graded file may have another name in the worker's folder than in the student's."""
        names = (name for name, path in self.submission.staged.items() if path == file)
        return self.submission.files.get(next(names, ""), file)


def _as_json(probe: Probe) -> dict[str, Any]:
    return {"task": probe.task.name, "inputs": probe.inputs, "steps": probe.steps}


def _judged(probe: Probe, record: dict[str, Any]) -> Attempt:
    shape, seen = probe.task.shape, record["seen"]
    trouble = record["trouble"] and Trouble.reported(record["trouble"])
    so_far = {key: (value, None) for key, value in shape.items()}
    if not seen or not fits(seen[:-1], [shape]) or not fits(seen[-1], so_far if trouble else shape):
        return Attempt()
    outcomes = [Outcome({key: each.get(key) for key in shape}) for each in seen]
    outcomes[-1] = replace(outcomes[-1], trouble=trouble)
    passed = not trouble and len(seen) == len(probe.inputs) and probe.passes(outcomes)
    error = f"{trouble.kind} {trouble.detail}" if trouble else ""
    return Attempt(passed, probe.progress(outcomes), error, outcomes)
