"""Grades, screens and observes a version of the student's code, on a budget. No file is changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property, partial
from typing import Any, NamedTuple

from support.checks.diagnosis import tasks
from support.checks.diagnosis.edits.scope import Edit, Observed
from support.checks.part import Context
from support.checks.shapes import fits
from support.checks.source import read_source
from support.checks.student import Outcome, StudentCode
from support.checks.task import Task
from support.checks.text import printable
from support.checks.trouble import HANGS, NEVER_ENDING, Place, Trouble
from support.checks.verdict import Probe

# A step is a line of the student's code. Other work costs as many as take about as long.
STEPS = 5_500_000  # for each function that the part marks by itself

TO_LIST = 60  # one edit
TO_COMPILE = 1_200
TO_SCREEN = 1.5  # one step of an edit, whose record we then judge
TO_JUDGE = 3_000  # one case of a whole part
TO_RESTART = 1_000_000  # a worker that an edit has ended

STEPS_PER_SCALE = 100_000  # the most for one input of a whole part, times its `scale`
AFTER_A_HANG = 0.2  # the share of that which the later inputs get
LARGEST_TRACED = 5  # a larger `scale` is charged a tenth in advance, and left to the watchdog
EDITS_PER_MESSAGE = 25

Line = tuple[str, int]  # a file, and a line in it


class OutOfTime(Exception):
    """The deadline of the whole grade has come."""


class Overdrawn(Exception):
    """An edited program has run without end, after the budget was spent."""


@dataclass
class Budget:
    """The one budget for trying edits of a part. It is counted in steps, so that results repeat."""

    on_change: Callable[[float], None] = lambda share: None
    functions: int = 1
    steps: int = 0
    is_binding: bool = False  # whether a grade may be abandoned once the budget is spent

    def spend(self, steps: float) -> None:
        self.steps += max(0, int(steps))
        self.on_change(self.steps / (STEPS * self.functions))

    @property
    def is_spent(self) -> bool:
        return self.steps > STEPS * self.functions


@dataclass(frozen=True, eq=False)
class Version:
    """The student's code with some edits."""

    files: Mapping[str, str]  # the text of each
    #: For each edited file, the number that each line has in the student's own.
    origins: Mapping[str, list[int]] = field(default_factory=dict)

    @property
    def changed(self) -> dict[str, str]:
        return {file: self.files[file] for file in self.origins}

    def text(self, file: str) -> str:
        return self.files.get(file, "")

    def origin(self, file: str, line: int) -> int:
        """Return the number that a line has in the student's own file."""
        origins = self.origins.get(file, [])
        return origins[line - 1] if 0 < line <= len(origins) else line

    def number(self, file: str, origin: int) -> int:
        """Return the number that one of the student's lines has here."""
        origins = enumerate(self.origins.get(file, ()), 1)
        return max((number for number, each in origins if each == origin), default=origin)

    def with_error(self, observed: Observed, trouble: Trouble) -> Observed:
        raised = [(f.file, self.number(f.file, f.line)) for f in trouble.frames[-1:]]
        return observed._replace(raised=raised, error=trouble.detail)

    def edited(self, edit: Edit) -> Version:
        file, text = edit.file, edit.apply(self.files[edit.file])
        before, after = self.files[file].split("\n"), text.split("\n")
        old, new = self.origins.get(file, range(1, len(before) + 1)), list[int]()
        blocks = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        altered = (n for tag, start, end, *_ in blocks if tag != "equal" for n in range(start, end))
        moved, named = {before[n].strip(): old[n] for n in altered}, self.origin(file, edit.line)
        for _, start, end, new_start, new_end in blocks:
            if end - start == new_end - new_start:
                new += old[start:end]
            else:
                new += [moved.get(line.strip(), named) for line in after[new_start:new_end]]
        return Version({**self.files, file: text}, {**self.origins, file: new})


class Attempt(NamedTuple):
    """What an edited program did on a probe."""

    passed: bool = False
    progress: tuple[float, ...] = ()  # the probe's own measure, and then the lines reached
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
        untraced = sum(scale for scale in scales if scale > LARGEST_TRACED)
        self.context.budget.spend(untraced * STEPS_PER_SCALE / 10)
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
        for file, line in _lines(outcome.seen.pop("lines run")):
            self.context.ran.add((file, self.context.version.origin(file, line)))
        hung = outcome.trouble and outcome.trouble.kind in NEVER_ENDING
        is_lost = used is None or (scale > LARGEST_TRACED and hung)
        self._spend(TO_JUDGE + (TO_RESTART if is_lost else used))
        if hung and self.context.budget.is_binding and self.context.budget.is_spent:
            raise Overdrawn
        return replace(outcome, trouble=outcome.trouble and self._as_written(outcome.trouble))

    @cached_property
    def original(self) -> Version:
        """The student's own files, as far as this worker has imported them."""
        folder, texts = self.submission.folder.resolve(), {}
        for file in self.ask(tasks.FILES, {})["files"] or []:
            # The worker named this file, so it has to be shown to be one of the student's.
            path = (folder / self._as_uploaded(file)).resolve()
            graded = file in self.submission.staged.values()  # which a notebook may hold
            if path.is_relative_to(folder) and (graded or path.is_file()):
                texts[file] = read_source(path)
        return Version(texts)

    def source(self, file: str) -> str:
        paths = self.submission.files | self.submission.staged
        return self.context.version.changed.get(paths.get(file, file)) or super().source(file)

    def check_time(self) -> None:
        if self.clock.expired:
            raise OutOfTime

    def place(self, file: str, line: int, role: str) -> Place | None:
        """Quote a line of the student's own file."""
        lines = self.original.text(file).split("\n")
        if file not in self.original.files or not 0 < line <= len(lines):
            return None
        source = printable(lines[line - 1].strip(), 160)
        return Place(self._as_uploaded(file), line, source, role=role)

    def ask(self, task: Task, given: dict[str, Any]) -> dict[str, Any]:
        """Run one of the tasks of this package on the context's version."""
        [outcome] = self._run_own(task, [given])
        self._spend(outcome.seen.get("steps") or 0)
        return outcome.seen

    def observe(self, probe: Probe) -> Observed:
        seen = {key: value or [] for key, value in self.ask(tasks.OBSERVE, _as_json(probe)).items()}
        return Observed(
            _lines(seen["lines"]),
            {each["name"]: each["kind"] for each in seen["names"]},
            {each["kind"]: each["attributes"] for each in seen["names"]},
            probe.words,
            _lines(seen["heavy"]),
        )

    def screen(
        self, edits: Sequence[Edit | None], probe: Probe, size: int = EDITS_PER_MESSAGE
    ) -> list[Attempt]:
        """Try each edit on the probe. None stands for no edit."""
        attempts: list[Attempt] = []
        while waiting := edits[len(attempts) :]:
            groups = [waiting[start : start + size] for start in range(0, len(waiting), size)]
            changes = ([edit and edit.change for edit in group] for group in groups)
            inputs = [_as_json(probe) | {"changes": each} for each in changes]
            for outcome, group in zip(self._run_own(tasks.SCREEN, inputs), groups, strict=False):
                records = (outcome.seen["records"] or [])[: len(group)]
                attempts += map(partial(self._attempt, probe), group, records)
                if len(records) < len(group):
                    # An edit hung the worker. If the records were lost too, try each edit alone.
                    self.close()
                    self._spend(TO_RESTART)
                    lost = outcome.seen["records"] is None and size > 1
                    attempts += self.screen(group, probe, size=1) if lost else [Attempt()]
                    break
        return attempts

    def _attempt(self, probe: Probe, edit: Edit | None, record: dict[str, Any]) -> Attempt:
        self._spend(TO_COMPILE + TO_SCREEN * record["steps"] + probe.steps // 20)
        key = probe, repr((record["seen"], record["trouble"]))  # many edits change nothing
        if key not in self._attempts_seen:
            self._attempts_seen[key] = _judged(probe, record)
        attempt = self._attempts_seen[key]
        inserted = bool(edit and edit.start == edit.end)
        reached = record["lines"] - inserted if record["trouble"] else 0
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


def _lines(by_file: list[dict[str, Any]] | None) -> set[Line]:
    return {(each["file"], line) for each in by_file or () for line in each["lines"]}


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
    return Attempt(passed, probe.progress(outcomes), outcomes)
