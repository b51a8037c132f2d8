"""Ends the process when the student's code stops getting anywhere."""

import _thread
import os
import signal
import sys
from collections.abc import Callable
from time import process_time, sleep, thread_time

from support.checks.worker import errors

POLL = 0.05
# On a busy machine a process waits for a core, but seldom for so many polls in a row.
SHORT_WAIT, SHORT_WAIT_SHARE = 10, 0.2
_progress, _granted = 0, 0.0


def progress(seconds: float = 0) -> None:
    """Note that the student's code did something new, which renews its allowance.

    The next step gets `seconds`, if that is more than the usual.
    """
    global _progress, _granted
    _progress, _granted = _progress + 1, seconds


class Watchdog:
    """A thread that no `except` can stop. It counts CPU time, so a busy machine does not matter.

    Time spent waiting without using the CPU is counted by the poll, and a short wait only in part.
    """

    def __init__(self, report: Callable[[errors.Report], None]) -> None:
        self._report = report
        self._main = _thread.get_ident()
        self._lock = _thread.allocate_lock()
        self._allowance: tuple[float, float] | None = None
        self._spent = self._stalled = self._waited = 0.0
        _thread.start_new_thread(self._watch, ())

    def arm(self, stall: float, total: float) -> None:
        """Allow `stall` seconds without progress, and `total` seconds in all."""
        progress()
        with self._lock:
            self._allowance = stall, total
            self._spent = self._stalled = self._waited = 0.0
            _kill_after(stall + 2 * POLL)

    def disarm(self) -> None:
        with self._lock:
            self._allowance = None
            _kill_after(0)

    def _watch(self) -> None:
        used, seen = process_time() - thread_time(), _progress
        waits = 0  # polls in a row
        while True:
            sleep(POLL)
            before, used = used, process_time() - thread_time()
            with self._lock:
                if self._allowance is None:
                    waits = 0
                    continue
                stall, total = max(self._allowance[0], _granted), self._allowance[1]
                _kill_after(stall + 2 * POLL)
                waiting = used - before < POLL / 50
                waits = waits + 1 if waiting else 0
                share = SHORT_WAIT_SHARE if waits <= SHORT_WAIT else 1
                charge = POLL * share if waiting else used - before
                self._spent += charge
                self._waited += charge if waiting else 0
                self._stalled = self._stalled + charge if seen == _progress else 0
                seen = _progress
                if self._stalled > stall or self._spent > total:
                    # One idle poll is not enough: a busy loop may have been waiting for a core.
                    blocked = waits > SHORT_WAIT or self._waited > self._spent / 2
                    try:
                        self._report(errors.stuck(sys._current_frames()[self._main], blocked))
                    finally:
                        os._exit(0)


def _kill_after(cpu_seconds: float) -> None:
    """Have the kernel end a computation, such as 9**9**9, that never lets the thread run."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
