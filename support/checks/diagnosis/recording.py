"""Runs in the worker: notes each of the student's lines on a tiny case, and what it stored."""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from types import FrameType
from typing import Any

from support.checks.diagnosis.patch import program
from support.checks.task import Task, function_named
from support.checks.worker import errors, watchdog
from support.checks.worker.plain import CONTAINERS, MOST_ITEMS, fields, leaves, mentioned_globals

MOST_EVENTS = 2_500
STEPS_PER_EVENT = 150  # what noting one is charged

Contents = Counter[tuple[Any, ...]]  # of a container: the names and numbers in each of its items


class LineRecorder:
    """`names` are the strings to follow, such as those of the states."""

    def __init__(self, paths: set[str], names: list[str], events: list[dict[str, Any]]) -> None:
        self.paths, self.names, self.events = paths, set(names), events
        self.stack: list[tuple[FrameType, dict[str, Any] | None]] = []  # each with its latest line
        #: By id: the container itself, so that its id is not used again, and its contents.
        self.known: dict[int, tuple[Any, Contents]] = {}
        self.before_line: dict[tuple[int, int], Contents | None] = {}  # by line and container

    def on_event(self, frame: FrameType, kind: str, value: Any) -> None:
        if len(self.events) >= MOST_EVENTS:
            raise errors.Stop("timeout", "")
        watchdog.progress()
        theirs = frame.f_code.co_filename in self.paths
        if kind == "call" and theirs:
            self.stack.append((frame, None))
        if not self.stack or not (theirs or frame.f_back is self.stack[-1][0]):
            return
        names = frame.f_code.co_varnames[: frame.f_code.co_argcount]
        if kind == "call":
            value = [frame.f_locals.get(name) for name in names]
        else:
            self._note_changes()
        event = {
            "kind": kind if theirs else "outside",
            "file": errors.their_name(frame.f_code.co_filename),
            "line": frame.f_lineno or 0,
            "function": frame.f_code.co_name,
            "values": [str(leaf)[:20] for leaf in islice(leaves(value), 20)],
            "parameters": list(names),
            "changes": [],
        }
        self.events.append(event)
        if kind == "line":
            self.stack[-1] = frame, event
        elif kind == "return":
            self.stack.pop()

    def _note_changes(self) -> None:
        """Credit the line that was running with what has changed since the last event."""
        running = next((line for _, line in reversed(self.stack) if line), None)
        for name, container in self._containers() if running else ():
            items = container.items() if isinstance(container, dict) else container
            now = Counter(self._summary(item) for item in islice(items, MOST_ITEMS))
            before = self.known[id(container)][1] if id(container) in self.known else None
            self.known[id(container)] = container, now
            if running and now != before:
                # Only the net change counts: a list is empty for a while as it is being sorted.
                before = self.before_line.setdefault((id(running), id(container)), before)
                number = list(self.known).index(id(container))
                running["changes"] = [c for c in running["changes"] if c["container"] != number]
                change = {"container": number, "name": name, "type": type(container).__name__}
                if now != before:
                    running["changes"].append(change | self._difference(before, now))

    def _difference(self, before: Contents | None, now: Contents) -> dict[str, Any]:
        added, removed = (
            [[leaf for leaf in item if leaf in self.names] for item in some]
            for some in (now - (before or Counter()), (before or Counter()) - now)
        )
        return {"is_new": before is None, "added": added, "removed": removed}

    def _containers(self) -> Iterator[tuple[str, Any]]:
        """Yield those that the running functions can reach by a name or an attribute."""
        frames = (frame for frame, _ in self.stack[-6:])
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


def record(probe: dict[str, Any], seen: dict[str, Any]) -> None:
    """Make the probe's earlier calls, and trace its last."""
    code, function = program(probe["texts"]), function_named(probe["task"])
    code.define()
    random.seed(0)
    recorder = LineRecorder(code.paths, probe["names"], seen.setdefault("events", []))
    for number, given in enumerate(probe["inputs"], 1):
        watch = recorder.on_event if number == len(probe["inputs"]) else None
        with suppress(BaseException), code.tracer(probe["steps"], watch):
            function(given, {})
    seen["steps"] = STEPS_PER_EVENT * len(recorder.events)


CHANGE = {"container": int, "name": str, "type": str, "is_new": bool}
CHANGE |= {"added": [[str]], "removed": [[str]]}  # type: ignore[dict-item]
EVENT = {"kind": str, "file": str, "line": int, "function": str, "values": [str]}
EVENT |= {"parameters": [str]}
RECORD = Task(record, {"events": [EVENT | {"changes": [CHANGE]}], "steps": int})
