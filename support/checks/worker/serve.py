"""The worker's main loop: import the files it is told to, and run tasks on inputs."""

import os
import queue
import random
import sys
import threading
from contextlib import suppress
from functools import partial
from typing import Any

from support.checks.task import TaskFunction, function_named
from support.checks.worker import deprecations, errors, importing, paths
from support.checks.worker.by_statement import ImportLog, ignore_breakpoint
from support.checks.worker.channel import Channel, Sink
from support.checks.worker.watchdog import Watchdog

ENOUGH_TROUBLES = 5  # after which the remaining inputs are not run
MOST_FAILURES = 30  # failed statements that are reported to the parent


class Server:
    def __init__(self) -> None:
        self.channel = Channel()
        self.seen: dict[str, Any] = {}
        self._watchdog: tuple[int, Watchdog] | None = None
        sys.breakpointhook = ignore_breakpoint
        paths.forgive_spelling()
        deprecations.listen()

    @property
    def watchdog(self) -> Watchdog:
        """This process's watchdog: a thread does not survive a fork."""
        if self._watchdog is None or self._watchdog[0] != os.getpid():
            self._watchdog = os.getpid(), Watchdog(self.reply)
        return self._watchdog[1]

    def reply(self, trouble: errors.Report | None, last: bool = True) -> None:
        """Send what was seen. `last` says that any remaining inputs will not be run."""
        also = {"printed": Sink.take(), "deprecated": list(deprecations.NOTED.values())}
        self.channel.send(seen=self.seen, trouble=trouble, last=last, **also)

    def load(self, request: dict[str, Any]) -> None:
        importing.install(request["folders"], request["graded"])
        ImportLog.fatal = {(file, line): report for file, line, report in request["fatal"]}
        ImportLog.announce = lambda file, line: self.channel.send(file=file, line=line)
        self.seen = {}
        seed(request["seed"])
        self.watchdog.arm(request["seconds"], request["seconds"])
        importing.load(request["load"])
        self.watchdog.disarm()
        ImportLog.announce = None
        self.seen["failures"] = [
            {"file": file, "line": line, **report}
            for (file, line), report in sorted(ImportLog.failures.items())[:MOST_FAILURES]
        ]
        self.reply(None)

    def run(self, task: TaskFunction, request: dict[str, Any]) -> None:
        count, threads = 0, threading.active_count()
        for given, total in zip(request["inputs"], request["totals"], strict=True):
            self.seen, trouble = {}, None
            seed(request["seed"])
            self.watchdog.arm(request["stall"], total)
            try:
                task(given, self.seen)
            except BaseException as error:
                trouble = errors.describe(error)
                endless = isinstance(error, MemoryError) or trouble["kind"] == "timeout"
                count += ENOUGH_TROUBLES if endless else 1
            self.watchdog.disarm()
            # Stop if threads or processes were left running, or they would pile up.
            strays = threading.active_count() > threads or has_children()
            self.reply(trouble, last := strays or count >= ENOUGH_TROUBLES)
            if last:
                return


def list_scratch() -> dict[str, int]:
    """List the files that the student's code can leave behind, with the time of each."""
    folder, temporary = errors.FOLDER.rstrip(os.sep), os.environ.get("TMPDIR", "")
    ours_alone = os.path.dirname(os.path.realpath(temporary)) == os.path.dirname(folder)
    listing = {}
    for top in (folder, temporary) if temporary and ours_alone else (folder,):
        for here, folders, files in os.walk(top):
            folders[:] = [name for name in folders if name != "__pycache__"]
            for path in (os.path.join(here, name) for name in (*folders, *files)):
                with suppress(OSError):
                    listing[path] = os.lstat(path).st_mtime_ns
    return listing


def seed(value: int) -> None:
    """Make the same code get the same score, even if it breaks ties at random."""
    random.seed(value)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(value)


def has_children() -> bool:
    try:
        return hasattr(os, "fork") and bool(os.waitpid(-1, os.WNOHANG))
    except ChildProcessError:
        return False


def forbid_endless_get() -> None:
    """Make Queue.get() fail at once when no other thread could ever fill the queue."""
    patient_get = queue.Queue.get

    def get(self: queue.Queue[Any], block: bool = True, timeout: float | None = None) -> Any:
        if block and timeout is None and self.empty() and threading.active_count() == 1:
            raise errors.Stop("empty-queue", "")
        return patient_get(self, block, timeout)

    queue.Queue.get = get  # type: ignore[method-assign]


def main() -> None:
    server, scratch = Server(), None
    forbid_endless_get()
    while True:
        request = server.channel.receive()
        if "load" in request:
            server.load(request)
        elif "task" in request:
            scratch = list_scratch() if scratch is None else scratch
            task = function_named(request["task"])
            server.channel.run_apart(partial(server.run, task, request))
        else:
            server.channel.send(fresh=server.channel.always_forked and scratch == list_scratch())
