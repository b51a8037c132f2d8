"""The student's code as a part sees it: give it inputs, and get outcomes back whatever it does."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from support.checks.process import Lost, Process
from support.checks.shapes import fits, misfit
from support.checks.source import read_source
from support.checks.task import Task, function_named
from support.checks.text import printable
from support.checks.trouble import HANGS, TROUBLE, Place, Trouble

STATEMENT = {"file": str, "line": int}  # of a file that is being imported
REPLY = {"trouble": (None, TROUBLE), "printed": (None, str), "deprecated": (None, [TROUBLE])}
# The worker counts CPU time itself. The clock is a backstop, for a machine this much slower.
SLOWEST = 5
IMPORT_ATTEMPTS = 5
MOST_DEPRECATED = 20  # lines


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
    submitters: tuple[str, ...] = ()  # their email addresses, where those are known
    copies: tuple[str, ...] = ()  # the files that held some of our checking code
    outdated: tuple[str, ...] = ()  # the parts whose public checks differ in the student's handout
    #: On a student's machine, all that the worker's copy of the folder holds.
    contents: dict[str, bytes] = field(default_factory=dict)
    #: Each absent file that did arrive -> "empty" or "too large".
    unusable: dict[str, str] = field(default_factory=dict)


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
    expected = REPLY | {"seen": shape}
    if not fits(message, expected):
        raise Lost(Trouble("garbled", f"it had the wrong form. {misfit(message, expected)}"))
    seen = {key: message["seen"].get(key) for key in shape}
    report = message.get("trouble")
    trouble = report and Trouble.reported(report)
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
        deprecated: dict[Place, str] | None = None,
    ) -> None:
        self.submission, self.limits, self.clock, self.seed = submission, limits, clock, seed
        self.import_failures: dict[tuple[str, int], Trouble] = {}  # by file and line
        self._deprecated = {} if deprecated is None else deprecated
        self._launch = launch
        self._process: Process | None = None
        self._attempts: dict[str, int] = {}  # for each file wanted, the imports that ended a worker
        self._fatal: dict[tuple[str, int], Trouble] = {}  # the statements that ended a worker
        self._used = False  # whether this worker has run a task
        self._imported: set[str] = set()

    @property
    def files(self) -> list[str]:
        return list(self._attempts)

    def source(self, file: str) -> str:
        """Return the text of a graded file, or nothing if it cannot be read."""
        with suppress(LookupError, OSError, ValueError):
            return read_source(self.submission.folder / self.submission.files[file])
        return ""

    def use(self, file: str) -> StudentCode:
        """Have `file` imported before the next task."""
        self._attempts.setdefault(file, 0)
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
        self._process, self._imported, self._used = None, set(), False

    def refresh(self) -> None:
        """Close the worker if its tasks have left anything behind, in memory or in files."""
        if not (self._process and self._used):
            return
        with suppress(Lost):
            self._process.send(is_fresh=True)
            if self._process.receive(self.clock.after(0)).get("fresh") is True:
                return
        self.close()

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
        self._used = True
        so_far = {key: (value, None) for key, value in shape.items()}
        for total in totals:
            message = process.receive(self.clock.after(total))
            if "ended" in message:
                process.sweep()
                yield Outcome(dict.fromkeys(shape), Trouble.from_exit(read_ending(message)))
                return
            yield self._read(message, so_far if message.get("trouble") else shape)
            if message.get("last"):
                break
        try:
            read_ending(process.receive(self.clock.after(0)))
            if message.get("last"):
                process.sweep()
        except Lost:
            self.close()

    def _read(self, message: dict[str, Any], shape: dict[str, Any]) -> Outcome:
        outcome = read_reply(message, shape)
        for use in map(Trouble.reported, message.get("deprecated") or ()):
            if len(self._deprecated) < MOST_DEPRECATED:
                self._deprecated |= dict.fromkeys(use.frames, use.detail)
        return outcome

    def _ready(self) -> Process:
        while True:
            process = self.start()
            file = next((file for file in self._attempts if file not in self._imported), None)
            if file is None:
                return process
            if file not in self.submission.files:
                why = self.submission.absent.get(file, f"There is no {file}.")
                raise Lost(Trouble("no-file", why))
            if self._attempts[file] >= IMPORT_ATTEMPTS or self.clock.expired:
                raise Lost(next(iter(self._fatal.values()), Trouble("timeout")))
            self._import(process, file)

    def _import(self, process: Process, file: str) -> None:
        """Import `file`. If a statement ends the worker, the next attempt will leave it out."""
        paths = self.submission.files | self.submission.staged
        hung = any(trouble.kind in HANGS for trouble in self._fatal.values())
        seconds = self.limits.import_seconds / (5 if hung else 1)
        process.send(
            load=file,
            graded=paths,
            folders=[str(Path(path).parent) for path in (paths[file], *paths.values(), "any")],
            fatal=[(*place, trouble.as_report()) for place, trouble in self._fatal.items()],
            seconds=seconds,
            seed=self.seed,
        )
        place, until = (paths[file], 0), self.clock.after(seconds)
        try:
            while fits(message := process.receive(until), STATEMENT):
                place = _place(message)
            outcome = self._read(message, {"failures": ([STATEMENT | TROUBLE], None)})
            if outcome.trouble:
                raise Lost(outcome.trouble)
            process.sweep()
        except Lost as lost:
            self.close()
            self._attempts[file] += 1
            trouble = replace(lost.trouble, frames=lost.trouble.frames or (Place(*place),))
            self._fatal[place] = self.import_failures[place] = trouble
            return
        self._imported.add(file)
        for failure in (outcome.seen["failures"] or [])[:100]:
            self.import_failures.setdefault(_place(failure), Trouble.reported(failure))


def _place(message: dict[str, Any]) -> tuple[str, int]:
    return printable(message["file"], 300), message["line"]
