"""The student's code as a part sees it: give it inputs, and get outcomes back whatever it does."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from support.checks.process import Lost, Process
from support.checks.shapes import fits
from support.checks.task import Task, function_named
from support.checks.trouble import HANGS, Trouble, printable

TROUBLE = {"kind": str, "detail": str, "where": str}
REPLY = {"seen": {}, "trouble": (None, TROUBLE), "printed": (None, str)}
# The worker counts CPU time itself. The clock is a backstop, for a machine this much slower.
SLOWEST = 5
IMPORT_ATTEMPTS = 4


@dataclass(frozen=True)
class Limits:
    case_seconds: float = 1
    import_seconds: float = 10
    test_seconds: float = 2
    suite_seconds: float = 3
    memory_mb: int = 400
    deadline_seconds: float = 420


@dataclass(frozen=True)
class Submission:
    folder: Path
    files: dict[str, str]  # each file that parts grade -> its path within the folder
    absent: dict[str, str] = field(default_factory=dict)  # the other such files -> why
    #: Where a file has another path in the worker's copy of the folder, that path.
    staged: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    """What a task noted, as far as it got, and what stopped it."""

    seen: dict[str, Any]
    trouble: Trouble | None = None
    printed: str = ""  # shortened in the middle


@dataclass
class Clock:
    """The time that the current part has left, and how often it has hung."""

    deadline: float
    hangs: int = 0
    unreported_hangs: int = 0  # hangs that even the worker's watchdog did not report

    def restart(self, deadline: float) -> None:
        self.deadline, self.hangs, self.unreported_hangs = deadline, 0, 0

    def after(self, cpu_seconds: float) -> float:
        return min(self.deadline, time.monotonic() + 2 + SLOWEST * cpu_seconds)

    @property
    def expired(self) -> bool:
        return time.monotonic() >= self.deadline


def read_reply(message: dict[str, Any], shape: dict[str, Any]) -> Outcome:
    if not fits(message, REPLY) or not fits(message["seen"], shape):
        raise Lost(Trouble("garbled", "it was not in the form that the grader asked for"))
    seen = {key: message["seen"].get(key) for key in shape}
    report = message.get("trouble")
    trouble = report and Trouble.reported(report["kind"], report["detail"], report["where"])
    return Outcome(seen, trouble, printable(message.get("printed") or "", 2000))


def read_ending(message: dict[str, Any]) -> int:
    if not fits(message, {"ended": int}):
        raise Lost(Trouble("garbled", "it sent more than the grader asked for"))
    return int(message["ended"])


class StudentCode:
    """A worker with some of the student's files imported. It is restarted whenever it is lost."""

    def __init__(
        self,
        submission: Submission,
        launch: Callable[[int], Process],
        limits: Limits,
        clock: Clock,
        seed: int = 0,
    ) -> None:
        self.submission, self.limits, self.clock, self.seed = submission, limits, clock, seed
        self.import_troubles: dict[str, Trouble] = {}
        self._launch = launch
        self._process: Process | None = None
        self._fatal_lines: dict[str, list[int]] = {}  # has a key for each file wanted
        self._imported: set[str] = set()

    @property
    def files(self) -> list[str]:
        return list(self._fatal_lines)

    def use(self, file: str) -> StudentCode:
        """Have `file` imported before the next task."""
        self._fatal_lines.setdefault(file, [])
        return self

    def run(
        self,
        task: Task | str,
        inputs: Sequence[Any],
        shape: dict[str, Any] | None = None,
        scale: float = 3,
        apart: bool = False,
    ) -> list[Outcome]:
        """Run `task` on each input, and return the outcomes in order.

        The list ends early after a hang, a crash or several errors, but is never empty. Each
        `seen` has the task's shape, except that after a trouble every value may be None. An input
        has `case_seconds` to make progress and `scale` times that in all. With `apart`, each gets
        a new process. A task may also be given as "module:function", with its `shape`.
        """
        if isinstance(task, str):
            task = Task(function_named(task), shape or {})
        return list(self.stream(task, inputs, [scale] * len(inputs), apart))

    def stream(
        self, task: Task, inputs: Sequence[Any], scales: Sequence[float], apart: bool
    ) -> Iterator[Outcome]:
        """Yield the outcomes of `run` while the worker gets on with the rest. Take them all."""
        done = 0
        while done < len(inputs):
            if apart:
                self._forget()
            batch = slice(done, done + 1 if apart else None)
            try:
                for outcome in self._run(task, inputs[batch], scales[batch]):
                    done += 1
                    yield outcome
            except Lost as lost:
                self.close()
                trouble = Trouble("deadline") if self.clock.expired else lost.trouble
                self.clock.unreported_hangs += trouble.kind == "timeout"
                yield (outcome := Outcome(dict.fromkeys(task.shape), trouble))
            if outcome.trouble:
                self.clock.hangs += outcome.trouble.kind in HANGS
                return

    def start(self) -> Process:
        """Get the worker going, so that it is ready by the time there is a task."""
        self._process = self._process or self._launch(self.seed)
        return self._process

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._imported = None, set()

    def _forget(self) -> None:
        """Without fork, only a new worker is free of what earlier calls left behind."""
        if not hasattr(os, "fork"):
            self.close()

    def _run(self, task: Task, inputs: Sequence[Any], scales: Sequence[float]) -> Iterator[Outcome]:
        if self.clock.expired or self.clock.unreported_hangs > 1:
            raise Lost(Trouble("timeout"))
        process, shape = self._ready(), task.shape
        totals = [self.limits.case_seconds * scale for scale in scales]
        stall = self.limits.case_seconds / (4 if self.clock.hangs else 1)
        process.send(task=task.name, inputs=inputs, seed=self.seed, stall=stall, totals=totals)
        so_far = {key: (value, None) for key, value in shape.items()}
        for total in totals:
            message = process.receive(self.clock.after(total))
            if "ended" in message:
                process.sweep()
                yield Outcome(dict.fromkeys(shape), Trouble.from_exit(read_ending(message)))
                return
            outcome = read_reply(message, so_far if message.get("trouble") else shape)
            yield replace(outcome, trouble=self._root_cause(outcome.trouble))
            if message.get("last"):
                break
        try:
            read_ending(process.receive(self.clock.after(0)))
            if message.get("last"):
                process.sweep()
        except Lost:
            self.close()

    def _root_cause(self, trouble: Trouble | None) -> Trouble | None:
        """A name is missing for a reason, if its file did not import to the end."""
        if trouble and trouble.kind == "missing":
            return self.import_troubles.get(trouble.detail.split(" ")[0], trouble)
        return trouble

    def _ready(self) -> Process:
        while True:
            process = self.start()
            file = next((file for file in self._fatal_lines if file not in self._imported), None)
            if file is None:
                return process
            if file not in self.submission.files:
                raise Lost(Trouble("no-file", self.submission.absent[file]))
            if len(self._fatal_lines[file]) >= IMPORT_ATTEMPTS or self.clock.expired:
                raise Lost(self.import_troubles.get(file, Trouble("timeout")))
            self._import(process, file)

    def _import(self, process: Process, file: str) -> None:
        files, fatal = self.submission.files, self._fatal_lines[file]
        hung = file in self.import_troubles and self.import_troubles[file].kind in HANGS
        seconds = self.limits.import_seconds / (5 if hung else 1)
        process.send(
            load=files[file],
            folders=[str(Path(path).parent) for path in (files[file], *files.values(), "any")],
            others=[other for other in (*files, *self.submission.absent) if other != file],
            fatal=fatal,
            seconds=seconds,
            seed=self.seed,
        )
        line, until = 0, self.clock.after(seconds)
        try:
            while fits(message := process.receive(until), {"line": int}):
                line = message["line"]
            trouble = read_reply(message, {}).trouble
            if trouble and trouble.kind in HANGS:
                raise Lost(trouble)
            process.sweep()
            self._imported.add(file)
        except Lost as lost:
            self.close()
            fatal.append(line)
            trouble = replace(lost.trouble, where=lost.trouble.where or f"{file}, line {line}")
        if trouble:
            self.import_troubles.setdefault(file, trouble)


Student = StudentCode  # its released name
