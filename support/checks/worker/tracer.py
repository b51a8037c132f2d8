"""Follows the student's code line by line, counts the lines, and stops it at a limit."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable
from time import perf_counter, process_time
from types import FrameType
from typing import Any

from support.checks.worker import errors

# One line can double a list, so a backstop in CPU time ends that before memory runs out.
SECONDS, SECONDS_PER_STEP = 0.3, 5e-6
STEPS_PER_CALL = 2

#: Is told of each "call", "line", "return" and "exception", just as a function for sys.settrace is.
Watcher = Callable[[FrameType, str, Any], None]


class Tracer:
    """`with Tracer(is_traced, limit) as tracer:` counts steps in `tracer.steps`.

    A step is a line of a file whose path `is_traced` accepts.
    """

    def __init__(
        self,
        is_traced: Callable[[str], bool],
        limit: float = math.inf,
        watch: Watcher | None = None,
    ) -> None:
        self.is_traced, self.limit, self.watch = is_traced, limit, watch
        self.steps = 0
        self.lines: set[tuple[str, int]] = set()  # those that it reached, each with its path
        self.stopped = False  # whether it reached the limit
        self._cpu_limit = process_time() + SECONDS + limit * SECONDS_PER_STEP
        self._look_again = perf_counter() + SECONDS

    def start(self, running: Iterable[FrameType] = ()) -> None:
        """Trace each call from now on, and the rest of those that are `running` already."""
        for frame in running:
            frame.f_trace = self._on_line
        sys.settrace(self._on_call)

    def stop(self) -> None:
        sys.settrace(None)

    def __enter__(self) -> Tracer:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        self.steps += STEPS_PER_CALL  # also into a library, where a line could hide much work
        if self.watch:
            self.watch(frame, event, argument)
        if self.is_traced(code.co_filename):
            return self._on_line
        return self._uncounted() if code.co_name == "_find_and_load" else None

    def _uncounted(self) -> Any:
        """Do not count the steps or the time of an import, since it happens only once."""
        steps, began = self.steps, process_time()

        def on_event(frame: FrameType, event: str, argument: Any) -> Any:
            if event == "return":
                self.steps, self._cpu_limit = steps, self._cpu_limit + process_time() - began
            return on_event

        return on_event

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.steps += 1
        self.lines.add((frame.f_code.co_filename, frame.f_lineno))
        if self.steps > self.limit or (perf_counter() > self._look_again and self._out_of_time()):
            self.steps, self.stopped = int(self.limit), True
            raise errors.Stop("timeout", "")
        if self.watch:
            self.watch(frame, event, argument)
        return self._on_line

    def _out_of_time(self) -> bool:
        left = self._cpu_limit - process_time()
        self._look_again = perf_counter() + left
        return left <= 0
