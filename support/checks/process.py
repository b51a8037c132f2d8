"""A worker process as its parent sees it: requests go in, and JSON or a Trouble comes out.

Threads move the bytes, because Windows cannot wait on a pipe with a time limit.
"""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from support.checks.trouble import Trouble

MAX_REPLY = 2_000_000
END = b"\n"
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
PLAIN_WORKER = [sys.executable, str(Path(__file__).resolve().with_name("worker") / "start.py")]


class Lost(Exception):
    """The process has ended, or has to be ended."""

    def __init__(self, trouble: Trouble) -> None:
        self.trouble = trouble


class Process:
    def __init__(self, command: list[str], folder: Path, env: dict[str, str], **options: Any):
        replies, far_end = os.pipe()
        self._pipe, self._far_end = os.fdopen(replies, "rb"), os.fdopen(far_end, "wb", 0)
        self.popen = subprocess.Popen(
            command,
            cwd=folder,
            env=env | ONE_THREAD,
            stdin=subprocess.PIPE,
            stdout=self._far_end,
            **options,
        )
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.Queue[bytes] = queue.Queue(maxsize=8)
        self._closed = False
        for pump in (self._write, self._read, self._mark_end):
            threading.Thread(target=pump, daemon=True).start()

    def send(self, **request: Any) -> None:
        self._requests.put(json.dumps(request, separators=(",", ":")).encode() + b"\n")

    def receive(self, until: float) -> dict[str, Any]:
        """Return the next message, or raise Lost if none has come by the time `until`."""
        while time.monotonic() < until:
            self.inspect()
            try:
                line = self._replies.get(timeout=0.05)
            except queue.Empty:
                continue
            if line in (END, b"") and self.popen.returncode is not None:
                raise Lost(Trouble.from_exit(self.popen.returncode))
            if len(line) >= MAX_REPLY:
                raise Lost(Trouble("garbled", f"it was larger than {MAX_REPLY:,} bytes"))
            with suppress(ValueError, RecursionError):
                if isinstance(message := json.loads(line), dict):
                    return message
            raise Lost(Trouble("garbled", "it wrote to, or closed, the grader's own pipe"))
        raise Lost(Trouble("timeout"))

    def inspect(self) -> None:
        """Raise Lost if the process is over a limit. Only the sandbox sets any."""

    def sweep(self) -> None:
        """End whatever the student's code started. Only the sandbox can."""

    def close(self) -> None:
        self._closed = True
        self.popen.kill()
        self.popen.wait()
        self._requests.put(b"")
        with suppress(queue.Empty):
            self._replies.get_nowait()  # frees the reader, if it is waiting for room

    def _write(self) -> None:
        assert self.popen.stdin
        with suppress(OSError), self.popen.stdin as pipe:
            while request := self._requests.get():
                pipe.write(request)
                pipe.flush()

    def _read(self) -> None:
        with self._pipe as pipe:
            line = b"first"
            while line and not self._closed:
                self._replies.put(line := pipe.readline(MAX_REPLY))

    def _mark_end(self) -> None:
        """When the process ends, write END to its pipe, after all that it wrote itself.

        We cannot wait for the pipe to close, since a process that it started may hold it open.
        """
        self.popen.wait()
        with suppress(OSError), self._far_end as pipe:
            pipe.write(END)


class OnCopy(Process):
    """A worker with no sandbox, in a temporary folder that `fill` puts the files in."""

    def __init__(self, fill: Callable[[Path], None], hash_seed: int) -> None:
        import tempfile

        self._scratch = tempfile.TemporaryDirectory(prefix="lab-", ignore_cleanup_errors=True)
        folder, temporary = (Path(self._scratch.name, name) for name in ("submission", "tmp"))
        folder.mkdir()
        temporary.mkdir()
        env = {"PYTHONHASHSEED": str(hash_seed), "TMPDIR": str(temporary), "PYTHONUTF8": "1"}
        super().__init__(PLAIN_WORKER, folder, os.environ | env)
        try:
            fill(folder)  # the worker reads no file before our first request
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        super().close()
        self._scratch.cleanup()
