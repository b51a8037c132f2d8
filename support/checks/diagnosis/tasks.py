"""Runs in the worker: a part's own tasks, on edited code and within a number of steps."""

from __future__ import annotations

import random
import warnings
from collections import Counter
from contextlib import suppress
from numbers import Number
from types import FrameType
from typing import Any

from support.checks.diagnosis.patch import program
from support.checks.task import Task, function_named
from support.checks.worker import errors, watchdog
from support.checks.worker.tracer import Tracer

WATCHED_STEPS = 1_500  # for which the values of names are looked at
MOST_ATTRIBUTES = 60


def observe(probe: dict[str, Any], seen: dict[str, Any]) -> None:
    """Note the lines that a failing case runs, and the kinds of value that the names hold."""
    lines: dict[str, set[int]] = {}
    values: dict[str, Any] = {}
    work, place, counted = Counter[tuple[str, int]](), ("", 0), 0

    def watch(frame: FrameType, event: str, returned: Any) -> None:
        nonlocal place, counted
        work[place] += tracer.steps - counted
        place, counted = (frame.f_code.co_filename, frame.f_lineno), tracer.steps
        lines.setdefault(place[0], set()).add(place[1])
        if event == "return" and returned is not None:
            values[f"{frame.f_code.co_name}()"] = returned
        if tracer.steps < WATCHED_STEPS:
            values.update(pair for pair in frame.f_locals.items() if pair[1] is not None)

    code = program()
    code.define(code.edited(None))
    with suppress(BaseException), code.tracer(probe["steps"], watch) as tracer:
        for given in probe["inputs"]:
            function_named(probe["task"])(given, {})
    for value in list(values.values()):
        values |= {f".{name}": item for name, item in getattr(value, "__dict__", {}).items()}
    seen["lines"] = [
        {"file": errors.their_name(path), "lines": sorted(lines[path])} for path in lines
    ]
    heavy = [place for place, done in work.items() if done > max(counted / 2, WATCHED_STEPS)]
    seen["heavy"] = [{"file": errors.their_name(path), "lines": [line]} for path, line in heavy]
    seen["files"] = sorted(map(errors.their_name, code.paths))
    seen["names"] = [_describe(name, value) for name, value in list(values.items())[:500]]


def _describe(name: str, value: Any) -> dict[str, Any]:
    numeric = isinstance(value, Number) and not isinstance(value, bool)
    public = [] if numeric else [each for each in dir(value) if not each.startswith("_")]
    kind = "number" if numeric else type(value).__name__
    return {"name": name, "kind": kind, "attributes": public[:MOST_ATTRIBUTES]}


def screen(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Run some edits, each on the probes that it lists by number."""
    warnings.simplefilter("ignore")
    code, probes = program(), given["probes"]
    seen["edits"] = []
    for change, numbers in given["edits"]:
        watchdog.progress()
        try:
            edited = code.edited(change)
        except (SyntaxError, ValueError, RecursionError):
            seen["edits"].append({"steps": 0, "probes": []})
            continue
        used, records = 0, []
        for probe in (probes[number] for number in numbers):
            used += code.define(edited)
            tracer = code.tracer(probe["steps"])
            records.append(_attempt(probe, tracer))
            used += tracer.steps
        seen["edits"].append({"steps": used, "probes": records})


def _attempt(probe: dict[str, Any], tracer: Tracer) -> list[dict[str, Any]]:
    """Return what was seen on each input, or nothing if any of them does not end well."""
    function, records = function_named(probe["task"]), list[dict[str, Any]]()
    random.seed(0)
    try:
        with tracer:
            for given in probe["inputs"]:
                records.append({})
                function(given, records[-1])
    except BaseException:
        return []
    return [] if tracer.stopped else records


def run_edited(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Stand in for the task that `given` names."""
    warnings.simplefilter("ignore")
    code = program()
    if given["first"]:
        code.define(code.edited(given["change"]))
    tracer = code.tracer(given["steps"])
    try:
        with tracer:
            function_named(given["task"])(given["input"], seen)
    finally:
        seen["steps used"] = tracer.steps


NAME = {"name": str, "kind": str, "attributes": [str]}
LINES = [{"file": str, "lines": [int]}]
OBSERVE = Task(observe, {"lines": LINES, "heavy": LINES, "files": [str], "names": [NAME]})
SCREEN = Task(screen, {"edits": [{"steps": int, "probes": [[{}]]}]})
