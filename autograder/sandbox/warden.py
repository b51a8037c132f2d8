"""Watches a sandboxed worker and everything it starts, and ends them all."""

from __future__ import annotations

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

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

    def __init__(self, command: list[str], scratch: Path, env: dict[str, str], memory_mb: int):
        super().__init__(command, scratch / "submission", env, start_new_session=True)
        self._scratch, self._memory = scratch, memory_mb * 2**20
        self._inspected = time.monotonic()

    def inspect(self) -> None:
        if time.monotonic() < self._inspected + INSPECT_EVERY:
            return
        members = self._members()
        if len(members) > MAX_PROCESSES:
            raise Lost(Trouble("processes"))
        # Resident sizes are cheap to read, but count shared pages once for each process.
        if _memory(members, "rss") > self._memory and _memory(members, "pss") > self._memory:
            raise Lost(Trouble("memory"))
        if _overfull(self._scratch):
            raise Lost(Trouble("disk"))
        self._inspected = time.monotonic()

    def sweep(self) -> None:
        if self._members() == [self.popen.pid]:
            return
        self._signal_all(signal.SIGSTOP)  # or a fork bomb would outrun the list
        for pid in set(self._members()) - {self.popen.pid}:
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


def _memory(pids: list[int], measure: str) -> int:
    total = 0
    for pid in pids:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            info = process.memory_info() if measure == "rss" else process.memory_full_info()
            total += getattr(info, measure, info.rss)
    return total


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
