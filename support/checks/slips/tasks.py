"""Runs in the worker: a part's own tasks, on edited code and within a number of steps."""

from __future__ import annotations

import random
import warnings
from collections import Counter
from contextlib import suppress
from numbers import Number
from types import FrameType
from typing import Any

from support.checks.slips.rerun import file_of, program
from support.checks.slips.steps import Steps
from support.checks.task import Task, function_named
from support.checks.worker import watchdog

WATCHED_STEPS = 1_500  # for which the values of names are looked at
MOST_ATTRIBUTES = 60


def observe(probe: dict[str, Any], seen: dict[str, Any]) -> None:
    """Note the lines that a failing case runs, and the kinds of value that the names hold."""
    lines: dict[str, set[int]] = {}
    values: dict[str, Any] = {}
    work, place, counted = Counter[tuple[str, int]](), ("", 0), 0

    def watch(frame: FrameType, returned: Any) -> None:
        nonlocal place, counted
        work[place] += steps.used - counted
        place, counted = (frame.f_code.co_filename, frame.f_lineno), steps.used
        lines.setdefault(place[0], set()).add(place[1])
        if returned is not None:
            values[f"{frame.f_code.co_name}()"] = returned
        if steps.used < WATCHED_STEPS:
            values.update(pair for pair in frame.f_locals.items() if pair[1] is not None)

    code = program()
    code.define(code.edited(None))
    with suppress(BaseException), Steps(probe["steps"], code.paths, watch) as steps:
        for given in probe["inputs"]:
            function_named(probe["task"])(given, {})
    for value in list(values.values()):
        values |= {f".{name}": item for name, item in getattr(value, "__dict__", {}).items()}
    seen["lines"] = [{"file": file_of(path), "lines": sorted(lines[path])} for path in lines]
    heavy = [place for place, done in work.items() if done > max(counted / 2, WATCHED_STEPS)]
    seen["heavy"] = [{"file": file_of(path), "lines": [line]} for path, line in heavy]
    seen["files"] = sorted(map(file_of, code.paths))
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
            steps = Steps(probe["steps"], code.paths)
            records.append(_attempt(probe, steps))
            used += steps.used
        seen["edits"].append({"steps": used, "probes": records})


def _attempt(probe: dict[str, Any], steps: Steps) -> list[dict[str, Any]]:
    """Return what was seen on each input, or nothing if any of them does not end well."""
    function, records = function_named(probe["task"]), list[dict[str, Any]]()
    random.seed(0)
    try:
        with steps:
            for given in probe["inputs"]:
                records.append({})
                function(given, records[-1])
    except BaseException:
        return []
    return records if steps.used <= steps.limit else []


def run_edited(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Stand in for the task that `given` names."""
    warnings.simplefilter("ignore")
    code = program()
    if given["first"]:
        code.define(code.edited(given["change"]))
    steps = Steps(given["steps"], code.paths)
    try:
        with steps:
            function_named(given["task"])(given["input"], seen)
    finally:
        seen["steps used"] = steps.used


NAME = {"name": str, "kind": str, "attributes": [str]}
LINES = [{"file": str, "lines": [int]}]
OBSERVE = Task(observe, {"lines": LINES, "heavy": LINES, "files": [str], "names": [NAME]})
SCREEN = Task(screen, {"edits": [{"steps": int, "probes": [[{}]]}]})
