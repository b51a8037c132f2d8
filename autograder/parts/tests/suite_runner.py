"""Drives the suite worker: which tests pass against an implementation?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autograder import ROOT
from autograder.parts.tests.implementations import DECOYS, Implementation, OwnCode
from autograder.sandbox import WorkerProgram
from support.checks import Context
from support.checks.parts.tests.reading import TooManyTests, find_test_files, plainly_too_many
from support.checks.parts.tests.review import STATEMENT
from support.checks.process import Lost, Process
from support.checks.shapes import fits
from support.checks.student import read_ending, read_reply
from support.checks.trouble import HANGS, TROUBLE, Place, Trouble

# A student's tests do not get our judge.
JUDGES = {path.name for path in (ROOT / "support/checks/parts").glob("[!_]*")} - {"tests"}
PROGRAM = WorkerProgram("inside.suite", Path(__file__).with_name("inside"), (*JUDGES, "diagnosis"))
LISTING = {"tests": [str], "idle": [str], "broken": [{"file": str, "trouble": TROUBLE}]}
RESULTS = {"results": [{"outcome": str, "seconds": float, "trouble": (TROUBLE, None)}]}
REPORT_EVERY = 0.05  # seconds: a message for each test would take longer than most tests do
MOST_STOPS = 2  # hangs or crashes to sit through for one faulty implementation
MOST_FATAL_STATEMENTS = 3  # after which the file that holds one more is left out whole


@dataclass
class SuiteRun:
    """The suite against one implementation.

    A file that did not import counts as one test, and so does a STATEMENT outside the tests.
    """

    passed: set[str] = field(default_factory=set)
    failed: dict[str, Trouble] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)
    seconds: dict[str, float] = field(default_factory=dict)  # of CPU
    stopped: list[str] = field(default_factory=list)  # those of `failed` that ended the process

    def add(self, test: str, result: dict[str, Any]) -> None:
        self.seconds[test] = result["seconds"]
        if result["outcome"] == "passed":
            self.passed.add(test)
        elif result["outcome"] == "skipped":
            self.skipped.add(test)
        else:
            report = result.get("trouble")
            self.failed[test] = Trouble.reported(report) if report else Trouble("error")


class Suite:
    def __init__(self, context: Context, own: Sequence[OwnCode] = ()) -> None:
        self.context, self.own = context, own
        self.files = find_test_files(context.submission.folder)
        self.left_out: set[str] = set()  # tests and files that later runs leave out
        self.idle: set[str] = set()  # tests without an assertion
        self._unloadable: dict[str, Trouble] = {}
        self._collect_first = True
        self._counted = False  # whether the tests were seen to be within the limit
        self._ever_lost = False  # after which each result is reported at once
        self._process: Process | None = None
        self._at = ""  # the file, statement or test that is running
        self._file = ""  # the test file that is being collected

    def run(self, implementation: Implementation, to_the_end: bool = True) -> SuiteRun:
        """Run every test. One that hangs or crashes fails alone, and the rest are run afresh."""
        trial, folder = SuiteRun(), self.context.submission.folder
        if not self._counted and plainly_too_many(folder, self.files):
            raise TooManyTests
        while not self.context.clock.expired and (to_the_end or len(trial.stopped) < MOST_STOPS):
            self._at, in_batches = "", self._counted and not self._ever_lost
            try:
                self._attempt(implementation, trial, in_batches)
                break
            except Lost as lost:
                self.close()
                self._ever_lost = True
                if in_batches:
                    continue  # to see which test it was
                self.context.clock.hangs += lost.trouble.kind in HANGS
                if self.context.clock.expired:
                    break
                self._at = self._culprit(trial.failed)
                nowhere = not self._at or self._at in trial.failed
                trial.failed[self._at or "."] = _placed(lost.trouble, self._at)
                trial.stopped.append(self._at or ".")
                if nowhere:
                    break
        trial.failed |= self._unloadable
        return trial

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None

    def _seconds(self, allowance: float) -> float:
        return allowance / (4 if self.context.clock.hangs > 1 else 1)

    def _wanted(self, *gone: Any) -> list[str]:
        """List the files that are not gone, nor in a folder that is."""
        names = {name for some in (self.left_out, self._unloadable, *gone) for name in some}
        return [f for f in self.files if not names & {f, *map(str, Path(f).parents)}]

    def _culprit(self, earlier: dict[str, Trouble]) -> str:
        """Name what ended the worker. After several statements, blame the whole file."""
        fatal = [name for name in earlier if STATEMENT.fullmatch(name)]
        fatal = [name for name in fatal if earlier[name].kind in (*HANGS, "died", "garbled")]
        too_often = self._at in earlier or len(fatal) >= MOST_FATAL_STATEMENTS
        return self._file if too_often and STATEMENT.fullmatch(self._at) else self._at

    def _start(self) -> Process:
        submission, limits = self.context.submission, self.context.limits
        while True:
            self.close()
            self._process = process = self.context.launch(0, PROGRAM, submission.files.values())
            process.send(
                files=self._wanted(),
                paths=[*self.files, *submission.files.values()],
                fatal=_fatal(self._unloadable),
                own={each.module: each.names for each in self.own},
                collect_first=self._collect_first,
                import_seconds=self._seconds(limits.suite_seconds),
            )
            for decoy in DECOYS:  # the slowest to compile, so do it while pytest starts
                decoy.bytecode(self.own)
            try:
                message = self._after_collection(process, {"needs_implementation": bool})
            except Lost as lost:
                self._at = self._culprit(self._unloadable)
                if not self._at or self._at in self._unloadable or self.context.clock.expired:
                    raise
                self.context.clock.hangs += lost.trouble.kind in HANGS
                self._unloadable[self._at] = _placed(lost.trouble, self._at)
                continue
            if not (message["needs_implementation"] and self._collect_first):
                process.sweep()
                self._at = ""
                return process
            self._collect_first = False

    def _after_collection(self, process: Process, shape: dict[str, Any]) -> dict[str, Any]:
        until = self.context.clock.after(self.context.limits.suite_seconds * 2)
        self._file = ""
        while fits(message := process.receive(until), {"collecting": str}):
            place = message["collecting"]
            if STATEMENT.fullmatch(place):
                self._at = place
            elif place in self.files or not self._file.endswith(".py"):
                self._at = self._file = place
        if "too_many" in message and not self._counted:
            raise TooManyTests
        if not fits(message, shape):
            raise _ending(message)
        return message

    def _attempt(self, implementation: Implementation, trial: SuiteRun, in_batches: bool) -> None:
        process, clock = self._process or self._start(), self.context.clock
        seconds = self._seconds(self.context.limits.test_seconds)
        process.send(fork=True)
        bytecode = implementation.bytecode(self.own)  # compiled while the worker forks
        if not fits(message := process.receive(clock.after(0)), {"ready": bool}):
            raise _ending(message)
        process.send(
            bytecode=bytecode,
            files=self._wanted(trial.failed),
            fatal=_fatal({name: trial.failed[name] for name in trial.stopped}),
            left_out=sorted({*self.left_out, *trial.passed, *trial.failed, *trial.skipped}),
            seconds=seconds,
            report_every=REPORT_EVERY if in_batches else 0,
        )
        listing = self._after_collection(process, LISTING)
        self._counted = True
        self.idle.update(listing["idle"])
        for broken in listing["broken"]:
            trial.failed.setdefault(broken["file"], Trouble.reported(broken["trouble"]))
        waiting = listing["tests"]
        while waiting:
            self._at = waiting[0]
            message = process.receive(clock.after(seconds))
            if not fits(message, RESULTS) or not message["results"]:
                raise _ending(message)
            for test, result in zip(waiting, message["results"], strict=False):
                trial.add(test, result)
            waiting = waiting[len(message["results"]) :]
        try:
            strays = process.receive(clock.after(0)).get("strays")
            read_ending(process.receive(clock.after(0)))
            if strays:
                process.sweep()
        except Lost:
            self.close()


def _fatal(troubles: dict[str, Trouble]) -> list[tuple[str, int, dict[str, Any]]]:
    """List the statements among these, which the worker is not to run."""
    places = ((STATEMENT.fullmatch(name), why) for name, why in troubles.items())
    return [(place[1], int(place[2]), why.as_report()) for place, why in places if place]


def _placed(trouble: Trouble, name: str) -> Trouble:
    """A statement that ended the worker could not say where it stood."""
    statement = STATEMENT.fullmatch(name)
    if trouble.frames or not statement:
        return trouble
    return replace(trouble, frames=(Place(statement[1], int(statement[2])),))


def _ending(message: dict[str, Any]) -> Lost:
    """Explain a message that came in place of the one we were waiting for."""
    if "ended" in message:
        return Lost(Trouble.from_exit(read_ending(message)))
    unasked = Trouble("garbled", "it was not what was asked for")
    return Lost(read_reply(message, {}).trouble or unasked)
