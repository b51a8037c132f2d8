"""Runs in the worker: a part's own tasks, on edited code and within a number of steps.

Each is given the "texts" of the files that have repairs, and most are given a probe.
"""

from __future__ import annotations

import math
import random
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from numbers import Number
from types import FrameType
from typing import Any

from support.checks.diagnosis.patch import PatchableProgram, program, their_modules
from support.checks.task import Task, function_named
from support.checks.trouble import TROUBLE
from support.checks.worker import errors, watchdog
from support.checks.worker.plain import CONTAINERS, MOST_ITEMS, fields, leaves, mentioned_globals

WATCHED_STEPS = 1_500  # for which the values of names are looked at
MOST_ATTRIBUTES = 60
MOST_EVENTS = 2_500
STEPS_PER_EVENT = 150  # what noting one is charged
_defined: PatchableProgram | None = None  # by run_edited, in this process


def list_files(given: dict[str, Any], seen: dict[str, Any]) -> None:
    seen["files"] = sorted(errors.their_name(str(module.__file__)) for module in their_modules())


def observe(probe: dict[str, Any], seen: dict[str, Any]) -> None:
    """Note the lines that a failing case runs, and the kinds of value that the names hold."""
    values: dict[str, Any] = {}
    work, place, counted = Counter[tuple[str, int]](), ("", 0), 0

    def watch(frame: FrameType, event: str, returned: Any) -> None:
        nonlocal place, counted
        if event == "call":
            return
        work[place] += tracer.steps - counted
        place, counted = (frame.f_code.co_filename, frame.f_lineno), tracer.steps
        if event == "return" and returned is not None:
            values[f"{frame.f_code.co_name}()"] = returned
        if tracer.steps < WATCHED_STEPS:
            values.update(pair for pair in frame.f_locals.items() if pair[1] is not None)

    code = program(probe["texts"])
    code.define()
    with suppress(BaseException), code.tracer(probe["steps"], watch) as tracer:
        for given in probe["inputs"]:
            function_named(probe["task"])(given, {})
    for value in list(values.values()):
        values |= {f".{name}": item for name, item in getattr(value, "__dict__", {}).items()}
    seen["lines"] = _by_file(tracer.lines)
    heavy = [place for place, done in work.items() if done > max(counted / 2, WATCHED_STEPS)]
    seen["heavy"] = _by_file(heavy)
    seen["steps"] = 10 * tracer.steps
    seen["names"] = [_describe(name, value) for name, value in list(values.items())[:500]]


def _describe(name: str, value: Any) -> dict[str, Any]:
    numeric = isinstance(value, Number) and not isinstance(value, bool)
    public = [] if numeric else [each for each in dir(value) if not each.startswith("_")]
    kind = "number" if numeric else type(value).__name__
    return {"name": name, "kind": kind, "attributes": public[:MOST_ATTRIBUTES]}


def screen(probe: dict[str, Any], seen: dict[str, Any]) -> None:
    """Run the probe with each of the "changes" in turn."""
    warnings.simplefilter("ignore")
    code, function = program(probe["texts"]), function_named(probe["task"])
    seen["records"] = []
    for change in probe["changes"]:
        watchdog.progress()
        record: dict[str, Any] = {"seen": [], "trouble": None}
        tracer, steps = code.tracer(probe["steps"]), 0
        try:
            steps = code.define(change)
            random.seed(0)
            with tracer:
                for given in probe["inputs"]:
                    record["seen"].append({})
                    function(given, record["seen"][-1])
        except BaseException as error:
            record["trouble"] = errors.describe(error) | {"frames": []}
        if tracer.stopped:  # even if their code caught that
            record["trouble"] = {"kind": "timeout", "detail": "", "frames": []}
        seen["records"].append(record | {"steps": steps + tracer.steps, "lines": len(tracer.lines)})


def run_edited(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Stand in for the task that `given` names. With no "steps", only its start is traced."""
    global _defined
    warnings.simplefilter("ignore")
    if (code := program(given["texts"])) is not _defined:
        code.define()
        _defined = code

    def stop_tracing(frame: FrameType, event: str, argument: Any) -> None:
        if tracer.steps > WATCHED_STEPS:
            tracer.stop()

    tracer = code.tracer(given["steps"]) if given["steps"] else code.tracer(math.inf, stop_tracing)
    try:
        with tracer:
            function_named(given["task"])(given["input"], seen)
    finally:
        seen["steps used"], seen["lines run"] = tracer.steps, _by_file(tracer.lines)


def _by_file(lines: Collection[tuple[str, int]]) -> list[dict[str, Any]]:
    return [
        {"file": errors.their_name(path), "lines": sorted(n for at, n in lines if at == path)}
        for path in sorted({path for path, _ in lines})
    ]


NAME = {"name": str, "kind": str, "attributes": [str]}
LINES = [{"file": str, "lines": [int]}]
SCREENED = {"seen": [{}], "trouble": (None, TROUBLE), "steps": int, "lines": int}
FILES = Task(list_files, {"files": [str]})
OBSERVE = Task(observe, {"lines": LINES, "heavy": LINES, "names": [NAME], "steps": int})
SCREEN = Task(screen, {"records": [SCREENED]})


Noted = dict[str, Any]  # one run of one line, in the shape NOTED
Contents = Counter[tuple[Any, ...]]  # of a container: the names and numbers in each of its items


class LineRecorder:
    """`names` are the strings to follow, such as those of the states."""

    def __init__(self, paths: set[str], names: list[str], lines: list[Noted]) -> None:
        self.paths, self.names, self.lines, self.events = paths, set(names), lines, 0
        #: Each running function, with the number of its call and its latest line.
        self.stack: list[tuple[FrameType, int, Noted | None]] = []
        #: By id: the container itself, so that its id is not used again, and its contents.
        self.known: dict[int, tuple[Any, Contents]] = {}
        self.before_line: dict[tuple[int, int], Contents | None] = {}  # by line and container

    def on_event(self, frame: FrameType, kind: str, value: Any) -> None:
        if self.events >= MOST_EVENTS:
            raise errors.Stop("timeout", "")
        watchdog.progress()
        code, theirs = frame.f_code, frame.f_code.co_filename in self.paths
        if kind == "call" and theirs:
            self.stack.append((frame, self.events, None))
        if not self.stack or not (theirs or frame.f_back is self.stack[-1][0]):
            return
        self.events += 1
        running = next((line for *_, line in reversed(self.stack) if line), None)
        parameters = code.co_varnames[: code.co_argcount]
        if running and kind == "call":
            values = _texts([frame.f_locals.get(name) for name in parameters])
            running["calls"].append({"function": code.co_name, "values": values})
        elif running:
            self._note_changes(running)
            running["raised"] |= kind == "exception"
        if kind == "line":
            _, call, _ = self.stack.pop()
            caller = next((number for _, number, line in reversed(self.stack) if line), -1)
            where: Noted = {
                "file": errors.their_name(code.co_filename),
                "line": frame.f_lineno or 0,
            }
            where |= {"function": code.co_name, "parameters": parameters}
            so_far: Noted = {"calls": [], "changes": [], "raised": False}
            self.lines.append(where | {"call": call, "caller": caller} | so_far)
            self.stack.append((frame, call, self.lines[-1]))
        elif kind == "return" and (last := self.stack.pop()[2]):
            last["returned"] = _texts(value)

    def _note_changes(self, running: Noted) -> None:
        """Credit the line that was running with what has changed since the last event."""
        for name, container in self._containers():
            items = container.items() if isinstance(container, dict) else container
            now = Counter(self._summary(item) for item in islice(items, MOST_ITEMS))
            _, before = self.known.get(id(container), (None, None))
            self.known[id(container)] = container, now
            if now == before:
                continue
            # Only the net change counts: a list is empty for a while as it is being sorted.
            before = self.before_line.setdefault((id(running), id(container)), before)
            number = list(self.known).index(id(container))
            running["changes"] = [c for c in running["changes"] if c["container"] != number]
            if now != before:
                is_list, old = type(container).__name__ in ("list", "deque"), before or Counter()
                added, removed = self._named(now - old), self._named(old - now)
                change = number, name, is_list, before is None, added, removed
                running["changes"].append(dict(zip(CHANGE, change, strict=True)))

    def _named(self, items: Contents) -> list[list[str]]:
        return [[leaf for leaf in item if leaf in self.names] for item in items]

    def _containers(self) -> Iterator[tuple[str, Any]]:
        """Yield those that the running functions can reach by a name or an attribute."""
        frames = (frame for frame, *_ in self.stack[-6:])
        scopes = (scope for frame in frames for scope in (frame.f_locals, mentioned_globals(frame)))
        waiting = [(name, value, 0) for scope in scopes for name, value in scope.items()]
        met = set()
        for name, value, depth in waiting:
            if id(value) not in met:
                met.add(id(value))
                if isinstance(value, CONTAINERS):
                    yield name, value
                elif depth < 2:
                    parts = fields(value, with_class=True)
                    waiting += [(key, item, depth + 1) for key, item in parts.items()]

    def _summary(self, item: Any) -> tuple[Any, ...]:
        first = islice(leaves(item), MOST_ITEMS)
        return tuple(x for x in first if not isinstance(x, str) or x in self.names)


def _texts(value: Any) -> list[str]:
    return [str(leaf)[:20] for leaf in islice(leaves(value), 20)]


def record(probe: dict[str, Any], seen: dict[str, Any]) -> None:
    """Make the probe's earlier calls, and note each line of its last, with what that stored."""
    code, function = program(probe["texts"]), function_named(probe["task"])
    code.define()
    random.seed(0)
    recorder = LineRecorder(code.paths, probe["names"], seen.setdefault("lines", []))
    for number, given in enumerate(probe["inputs"], 1):
        watch = recorder.on_event if number == len(probe["inputs"]) else None
        with suppress(BaseException), code.tracer(probe["steps"], watch):
            function(given, {})
    seen["steps"] = STEPS_PER_EVENT * recorder.events


CHANGE: dict[str, Any] = {"container": int, "name": str, "is_list": bool, "is_new": bool}
CHANGE |= {"added": [[str]], "removed": [[str]]}
NOTED: dict[str, Any] = {"file": str, "line": int, "function": str, "parameters": [str]}
NOTED |= {"call": int, "caller": int, "calls": [{"function": str, "values": [str]}]}
NOTED |= {"changes": [CHANGE], "raised": bool, "returned": ([str], None)}
RECORD = Task(record, {"lines": [NOTED], "steps": int})
