"""Notes the student's lines, variables and prints during a search. Runs in the worker.

It is used only for watching, in a call of its own: what is judged is another, untraced call.
Every line is noted for a while after each of the calls of get_successors named in "windows".
Elsewhere only the end of each step is, until that allowance is used up as well.
"""

from __future__ import annotations

import linecache
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from types import FrameType
from typing import Any

from support.checks.parts.searches.viewer.values import GAP, Writer, is_data
from support.checks.task import Task, TaskFunction, function_named
from support.checks.worker import errors, watchdog
from support.checks.worker.channel import Sink
from support.checks.worker.plain import mentioned_globals
from support.checks.worker.tracer import Tracer

MOST_LINES = 800  # in one window
WINDOW_BYTES = 200_000
STEP_BYTES = 700_000  # for all that is noted outside the windows
PRINT_BYTES = 60_000  # from the opening of one window to the next, after which prints are cut short
SHORT_PRINT = 40  # characters
MOST_FRAMES = 4
MOST_VARIABLES = 30  # in a frame
MOST_SOURCE = 60_000  # characters of a file
OWN_FRAMES = 50  # room for the tracer's calls, on top of the student's deepest
Stack = list[tuple[FrameType, int]]  # outermost first, each with its line


class Asked(list[int]):
    """Stands in for a task's list of calls, to tell the recorder of each before it is added."""

    def __init__(self, listener: Callable[[], None]) -> None:
        self._listener = listener

    def append(self, number: int) -> None:
        self._listener()
        super().append(number)


class Recorder:
    def __init__(self, given: dict[str, Any], seen: dict[str, Any]) -> None:
        self.asked = Asked(self._on_call)
        self.tracer = Tracer(errors.is_theirs, watch=self._on_event)
        self._seen, self._windows = seen, set(given["windows"])
        self._untraced = tuple(given["untraced"])
        self._writer = Writer(set(given["names"]))
        self._texts, self._rows = dict[str, int](), dict[tuple[int, ...], int]()
        self._last_lines: dict[FrameType, int] = {}
        self._lines_left = self._window_bytes = self._print_bytes = 0
        self._is_unbroken = False  # whether no line has been skipped since the latest moment
        self._step_bytes = STEP_BYTES
        # Each frame that made the latest call, with the line above which its loop has come round.
        self._callers: dict[FrameType, int] = {}
        self._recurses = self._just_called = False
        self._bytes = 0  # about how much the latest moment added to the reply
        seen.update(texts=[], rows=[], moments=[], sources=[])

    def open_window(self) -> None:
        self._lines_left, self._window_bytes = MOST_LINES, WINDOW_BYTES
        self._print_bytes = PRINT_BYTES
        self.tracer.start(frame for frame, _ in self._stack_of(sys._getframe()))

    def _on_call(self) -> None:
        if len(self.asked) + 1 in self._windows:
            self.open_window()
        elif self._step_bytes <= 0 and not self._lines_left:
            self.tracer.stop()
            return
        self._callers = dict(self._stack_of(sys._getframe()))
        self._recurses |= len({frame.f_code for frame in self._callers}) < len(self._callers)
        self._just_called = True

    def _on_event(self, frame: FrameType, event: str, value: Any) -> None:
        is_followed = self._is_traced(frame) if self._lines_left else frame in self._callers
        if event == "call" or not is_followed:
            return
        if event == "exception":
            self._last_lines[frame] = -1  # so that unwinding is not taken for returning
        elif self._lines_left:
            self._note_line(frame, event, value)
        else:
            self._note_end_of_step(frame, event, value)

    def _note_end_of_step(self, frame: FrameType, event: str, value: Any) -> None:
        """Note just those moments that `Program.moments_at` would choose among all."""
        if event == "line":
            self._last_lines[frame] = frame.f_lineno
            looped = frame.f_lineno < self._callers[frame]
            if self._just_called if self._recurses else looped:
                self._callers[frame], self._just_called = frame.f_lineno, False
                self.note("line" if self._recurses else "loop", self._stack_of(frame))
                self._step_bytes -= self._bytes
        elif self._last_lines.pop(frame, 0) >= 0:
            is_over = len(self.asked) >= max(self._windows)
            if is_over and frame in islice(self._callers, MOST_FRAMES):  # one of the outermost
                self.note("return", self._stack_of(frame), {"return value": value})
                self._step_bytes -= self._bytes

    def _note_line(self, frame: FrameType, event: str, value: Any) -> None:
        if event == "line":
            looped = frame.f_lineno <= self._last_lines.get(frame, 0)
            self._last_lines[frame] = frame.f_lineno
            self.note("loop" if looped else "line", self._stack_of(frame))
        elif self._last_lines.pop(frame, -1) >= 0:
            self.note("return", self._stack_of(frame), {"return value": value})
        self._window_bytes -= self._bytes
        self._lines_left = self._lines_left - 1 if self._window_bytes > 0 else 0
        self._is_unbroken = self._lines_left > 0

    def note(self, event: str, stack: Stack, extra: dict[str, Any] | None = None) -> None:
        """Add one moment to the record."""
        self._bytes = 130
        printed = self._printed()
        shown = stack if len(stack) <= MOST_FRAMES else stack[:2] + stack[2 - MOST_FRAMES :]
        frames, shared = [], set[str]()
        for frame, line in shown:
            # What an inner function shares with the one around it is shown once, in the outer.
            hidden = shared.intersection(frame.f_code.co_freevars)
            shared.update(frame.f_code.co_cellvars)
            variables = {name: item for name, item in frame.f_locals.items() if name not in hidden}
            variables |= extra if extra and frame is stack[-1][0] else {}
            frames.append(self._frame(frame, frame.f_code.co_name, line, variables))
        mentioned = (pair for frame, _ in shown for pair in mentioned_globals(frame).items())
        if outside := {name: value for name, value in mentioned if is_data(value)}:
            frames.insert(0, self._frame(stack[0][0], "outside the functions", 0, outside))
        moment = {"event": event, "depth": len(stack), "frames": frames, "printed": printed}
        latest = self.asked[-1] if self.asked else -1
        moment |= {"calls": len(self.asked), "latest": latest, "follows": self._is_unbroken}
        self._seen["moments"].append(moment)
        watchdog.progress()

    def _printed(self) -> str:
        """Prints have an allowance of their own, so that they do not crowd out the variables."""
        printed = Sink.take()
        self._print_bytes -= len(ascii(printed))
        if self._print_bytes < 0:
            if len(printed) > SHORT_PRINT:
                printed = f"{printed[:SHORT_PRINT]}{GAP}\n"
            self._bytes += len(ascii(printed))
        return printed

    def _frame(self, frame: FrameType, title: str, line: int, variables: Any) -> list[int]:
        """Return [file, title, line, row, ...], with texts and rows by their numbers."""
        path, rows = frame.f_code.co_filename, []
        file = path.removeprefix(errors.FOLDER)
        if all(file != source["file"] for source in self._seen["sources"]):
            text = "".join(linecache.getlines(path))[:MOST_SOURCE]
            self._seen["sources"].append({"file": file, "text": text})
        for name, value in list(variables.items()):
            with suppress(Exception):  # such as an object that is only half made
                rows += self._writer.rows(name, value) if name != "_" and is_data(value) else []
        if len(rows) > MOST_VARIABLES:
            rows[MOST_VARIABLES:] = [[GAP, "", f"{len(rows) - MOST_VARIABLES} more"]]
        self._bytes += 20 + 6 * len(rows)
        return [self._text(file), self._text(title), line, *map(self._row, rows)]

    def _row(self, cells: list[str]) -> int:
        row = tuple(map(self._text, cells))
        if row not in self._rows:
            self._rows[row] = len(self._rows)
            self._seen["rows"].append(row)
            self._bytes += 7 * len(row)
        return self._rows[row]

    def _text(self, text: str) -> int:
        if text not in self._texts:
            self._texts[text] = len(self._texts)
            self._seen["texts"].append(text)
            self._bytes += 3 + len(ascii(text))
        return self._texts[text]

    def _is_traced(self, frame: FrameType) -> bool:
        """Say whether it is their function, and no comprehension, lambda or method like __lt__."""
        path = frame.f_code.co_filename
        theirs = errors.is_theirs(path) and not path.endswith(self._untraced)
        return theirs and not frame.f_code.co_name.startswith(("<", "__"))

    def traced_among(self, frames: Iterable[tuple[FrameType, int]]) -> Stack:
        return [(frame, line or 0) for frame, line in frames if self._is_traced(frame)]

    def _stack_of(self, frame: FrameType) -> Stack:
        return self.traced_among(traceback.walk_stack(frame))[::-1]


def _after_earlier_calls(given: dict[str, Any]) -> TaskFunction:
    """Make the calls that have to come first, and return the function for the watched one."""
    function = function_named(given["task"])
    for earlier in given["earlier"]:
        with suppress(Exception, errors.Stop):
            function(earlier, {})
    Sink.take()
    return function


def untraced(given: dict[str, Any], seen: dict[str, Any]) -> None:
    _after_earlier_calls(given)(given["input"], seen)


def traced(given: dict[str, Any], seen: dict[str, Any]) -> None:
    recorder, task = Recorder(given, seen), _after_earlier_calls(given)
    stack: Stack = []
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
    recorder.open_window()
    try:
        task(given["input"], {"asked": recorder.asked})
    except BaseException as error:
        stack = recorder.traced_among(traceback.walk_tb(error.__traceback__))
    recorder.tracer.stop()
    recorder.note("stop", stack)


MOMENT = {"event": str, "calls": int, "latest": int, "depth": int, "printed": str}
TRACED = Task(
    traced,
    {
        "texts": [str],
        "rows": [[int]],
        "moments": [MOMENT | {"follows": bool, "frames": [[int]]}],
        "sources": [{"file": str, "text": str}],
    },
)
