"""Counts the lines that the student's code runs, and stops it at a limit. Runs in the worker."""

from __future__ import annotations

import sys
from collections.abc import Callable
from time import perf_counter, process_time
from types import FrameType
from typing import Any

from support.checks.worker import errors

# One line can double a list, so a backstop in CPU time ends that before memory runs out.
SECONDS, SECONDS_PER_STEP = 0.3, 5e-6
STEPS_PER_CALL = 2


class Steps:
    """`with Steps(limit, files) as steps:` counts the lines of those files in `steps.used`."""

    def __init__(
        self, limit: int, files: set[str], watch: Callable[[FrameType, Any], None] | None = None
    ) -> None:
        self.limit, self.files, self.watch = limit, files, watch
        self.used = 0
        self._cpu_limit = process_time() + SECONDS + limit * SECONDS_PER_STEP
        self._look_again = perf_counter() + SECONDS

    def __enter__(self) -> Steps:
        sys.settrace(self._on_call)
        return self

    def __exit__(self, *error: object) -> None:
        sys.settrace(None)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        self.used += STEPS_PER_CALL  # also into a library, where a line could hide much work
        if code.co_filename in self.files:
            return self._on_line
        return self._uncounted() if code.co_name == "_find_and_load" else None

    def _uncounted(self) -> Any:
        """Return a tracer that gives back the steps and time of an import, which is done once."""
        used, began = self.used, process_time()

        def on_event(frame: FrameType, event: str, argument: Any) -> Any:
            if event == "return":
                self.used, self._cpu_limit = used, self._cpu_limit + process_time() - began
            return on_event

        return on_event

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.used += 1
        if self.used > self.limit or (perf_counter() > self._look_again and self._out_of_time()):
            self.used = self.limit + 1
            raise errors.Stop("timeout", "")
        if self.watch:
            self.watch(frame, argument if event == "return" else None)
        return self._on_line

    def _out_of_time(self) -> bool:
        left = self._cpu_limit - process_time()
        self._look_again = perf_counter() + left
        return left <= 0
