"""The worker's main loop: import the files it is told to, and run tasks on inputs."""

import os
import queue
import random
import sys
import threading
from functools import partial
from typing import Any

from support.checks.task import TaskFunction, function_named
from support.checks.worker import errors, importing
from support.checks.worker.channel import Channel, Sink
from support.checks.worker.watchdog import Watchdog

ENOUGH_TROUBLES = 5


class Server:
    def __init__(self) -> None:
        self.channel = Channel()
        self.seen: dict[str, Any] = {}
        self._watchdog: tuple[int, Watchdog] | None = None

    @property
    def watchdog(self) -> Watchdog:
        """This process's watchdog: a thread does not survive a fork."""
        if self._watchdog is None or self._watchdog[0] != os.getpid():
            self._watchdog = os.getpid(), Watchdog(self.reply)
        return self._watchdog[1]

    def reply(self, trouble: errors.Report | None, last: bool = True) -> None:
        """Send what was seen. `last` says that any remaining inputs will not be run."""
        self.channel.send(seen=self.seen, trouble=trouble, printed=Sink.take(), last=last)

    def load(self, request: dict[str, Any]) -> None:
        make_importable(request["folders"])
        self.seen = {}
        seed(request["seed"])
        self.watchdog.arm(request["seconds"], request["seconds"])
        trouble = importing.load(
            request["load"],
            request["others"],
            request["fatal"],
            lambda line: self.channel.send(line=line),
        )
        self.watchdog.disarm()
        self.reply(trouble)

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
                count += ENOUGH_TROUBLES if isinstance(error, MemoryError) else 1
            self.watchdog.disarm()
            # Strays would pile up to the cap on processes, so the parent sends the rest anew.
            strays = threading.active_count() > threads or has_children()
            self.reply(trouble, last := strays or count >= ENOUGH_TROUBLES)
            if last:
                return


def make_importable(folders: list[str]) -> None:
    """Let the student's own modules be found first, even one named like queue.py."""
    for folder in reversed([os.path.abspath(folder) for folder in folders]):
        if folder not in sys.path:
            sys.path.insert(0, folder)
            for name in {name[:-3] for name in os.listdir(folder) if name.endswith(".py")}:
                if name in sys.stdlib_module_names:
                    sys.modules.pop(name, None)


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


def refuse_to_wait_for_ever() -> None:
    """Make Queue.get() fail at once when no other thread could ever fill the queue."""
    patient_get = queue.Queue.get

    def get(self: queue.Queue[Any], block: bool = True, timeout: float | None = None) -> Any:
        if block and timeout is None and self.empty() and threading.active_count() == 1:
            raise errors.Stop("empty-queue", "")
        return patient_get(self, block, timeout)

    queue.Queue.get = get  # type: ignore[method-assign]


def main() -> None:
    server = Server()
    refuse_to_wait_for_ever()
    while True:
        request = server.channel.receive()
        if "load" in request:
            server.load(request)
        else:
            task = function_named(request["task"])
            server.channel.run_apart(partial(server.run, task, request))
