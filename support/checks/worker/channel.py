"""The worker's line to its parent, kept out of the way of print() and input()."""

import io
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from json import dumps, loads
from typing import Any


class Sink(io.RawIOBase):
    """Keeps the two ends of what is printed, and remembers how much there was."""

    KEPT = 400  # bytes at each end
    name = "<stdout>"
    printed, head, tail = 0, b"", b""

    @classmethod
    def take(cls) -> str:
        """Return what was printed since the last call, shortened in the middle."""
        left_out = cls.printed - len(cls.head) - len(cls.tail)
        gap = f"\n... {left_out:,} more characters ...\n".encode() if left_out else b""
        text = (cls.head + gap + cls.tail).decode(errors="replace")
        cls.printed, cls.head, cls.tail = 0, b"", b""
        return text.replace("\r\n", "\n")

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        room = Sink.KEPT - len(Sink.head)
        Sink.head += bytes(data[:room])
        Sink.tail = (Sink.tail + bytes(data[room:][-Sink.KEPT :]))[-Sink.KEPT :]
        Sink.printed += len(data)
        return len(data)


class Channel:
    """Takes over standard input and output, and leaves harmless ones in their place."""

    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        self._owner = os.getpid()
        self.always_forked = True  # if so, no task has changed anything in this process
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)
        sys.stdout, sys.stderr = (
            io.TextIOWrapper(Sink(), "utf-8", "replace", write_through=True) for _ in range(2)
        )

    def receive(self) -> Any:
        """Return the next request, or end the process if the parent has gone."""
        line = self._requests.readline()
        if not line:
            os._exit(0)
        return loads(line)

    def send(self, **message: Any) -> None:
        if os.getpid() != self._owner:
            os._exit(0)  # the student's code forked, and its copy has returned into our code
        self._replies.write(dumps(message, separators=(",", ":")).encode() + b"\n")
        self._replies.flush()

    def run_apart(self, work: Callable[[], None]) -> None:
        """Do `work`, in a copy of this process where there is fork, and report how it ended.

        With fork, a crash costs no second import, and whatever the work changed is forgotten.
        """
        child = _fork()
        if child is None:
            self.always_forked = False
            work()
            self.send(ended=0)
        elif child:
            self.send(ended=os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        else:
            self._owner = os.getpid()
            try:
                work()
                os._exit(0)
            finally:
                os._exit(1)


def _fork() -> int | None:
    """Fork, unless the system cannot, or the limit on processes has been reached."""
    if not hasattr(os, "fork"):
        return None
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass  # ended children count against the limit until they are waited for
    try:
        with warnings.catch_warnings():  # a warning about threads could raise
            warnings.simplefilter("ignore")
            return os.fork()
    except OSError:
        return None
