"""Watches a sandboxed worker and everything it starts, and ends them all."""

from __future__ import annotations

import os
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

from support.checks.process import Lost, Process
from support.checks.trouble import Trouble

MAX_PROCESSES = 48  # threads included
MAX_SCRATCH_FILES = 5_000
MAX_SCRATCH_BYTES = 100 * 2**20
INSPECT_EVERY = 0.1


class Guarded(Process):
    """A worker that leads a process group, which seccomp stops its children from leaving.

    The kernel's limits hold for each process and each file. The totals are sampled here.
    """

    def __init__(
        self,
        command: list[str],
        scratch: Path,
        env: dict[str, str],
        memory_mb: int,
        stderr: IO[bytes] | None = None,
    ) -> None:
        folder = scratch / "submission"
        super().__init__(command, folder, env, start_new_session=True, stderr=stderr)
        self._scratch, self._memory = scratch, memory_mb * 2**20
        self._inspected = time.monotonic()
        self._pid, self._own = self.popen.pid, {self.popen.pid}

    def look_inside_wrapper(self) -> None:
        """Find the worker below a wrapper's own processes. Call this before the first request."""
        self._own = set(self._members())
        self._pid = max(self._own, key=_resident, default=self._pid)

    def receive(self, until: float) -> dict[str, Any]:
        try:
            return super().receive(until)
        except Lost:
            # Bubblewrap reports the signal that ended the worker as a shell does.
            if self._pid != self.popen.pid and (status := self.popen.returncode or 0) > 128:
                raise Lost(Trouble.from_exit(128 - status)) from None
            raise

    def inspect(self) -> None:
        if time.monotonic() < self._inspected + INSPECT_EVERY:
            return
        members = self._members()
        if len(members) > MAX_PROCESSES:
            raise Lost(Trouble("processes"))
        if self._over_memory(members):
            raise Lost(Trouble("memory"))
        if _overfull(self._scratch):
            raise Lost(Trouble("disk"))
        self._inspected = time.monotonic()

    def can_sample(self) -> bool:
        """Say whether this system lets us read how much memory the worker holds."""
        return _resident(self._pid) > 0

    def sweep(self) -> None:
        """Kill the processes that student code has started."""
        if set(self._members()) == self._own:
            return
        self._signal_all(signal.SIGSTOP)  # or a fork bomb would outrun the list
        for pid in set(self._members()) - self._own:
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
        self._signal_all(signal.SIGCONT)

    def close(self) -> None:
        self._signal_all(signal.SIGKILL)
        super().close()
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-self.popen.pid, 0)

    def _over_memory(self, members: list[int]) -> bool:
        # Resident sizes are cheap to read, but count shared pages once for each process.
        resident = {pid: _resident(pid) for pid in members}
        if sum(resident.values()) <= self._memory:
            return False
        try:
            return sum(map(_proportional, members)) > self._memory
        except (psutil.AccessDenied, AttributeError):  # as under Docker's defaults, and on macOS
            # The worker waits while a fork of it runs, which shares its pages: count them once.
            waiting = resident.pop(self._pid, 0)
            return max(waiting, sum(resident.values())) > self._memory

    def _signal_all(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.popen.pid, number)

    def _members(self) -> list[int]:
        members = []
        for pid in psutil.pids():
            try:
                if os.getpgid(pid) == self.popen.pid:
                    members.append(pid)
            except OSError:
                continue
        return members


def _resident(pid: int) -> int:
    with suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss
    return 0


def _proportional(pid: int) -> int:
    """Return a size in which each shared page is split among its holders."""
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).memory_full_info().pss
    return 0


def _overfull(scratch: Path) -> bool:
    folders, count, size = [str(scratch)], 0, 0
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                count, size = count + 1, size + entry.stat(follow_symlinks=False).st_size
                if count > MAX_SCRATCH_FILES or size > MAX_SCRATCH_BYTES:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    return False
