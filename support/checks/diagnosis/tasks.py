"""Runs in the worker: a part's own tasks, on edited code and within a number of steps.

Each is given the "texts" of the files that have repairs, and most are given a probe.
"""

from __future__ import annotations

import math
import random
import warnings
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from numbers import Number
from types import FrameType
from typing import Any

from support.checks.diagnosis.patch import PatchableProgram, program, their_modules
from support.checks.task import Task, function_named
from support.checks.trouble import TROUBLE
from support.checks.worker import errors, watchdog

WATCHED_STEPS = 1_500  # for which the values of names are looked at
MOST_ATTRIBUTES = 60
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
        record: dict[str, Any] = {"seen": [], "trouble": None, "steps": 0}
        tracer = code.tracer(probe["steps"])
        try:
            record["steps"] = code.define(change)
            random.seed(0)
            with tracer:
                for given in probe["inputs"]:
                    record["seen"].append({})
                    function(given, record["seen"][-1])
        except BaseException as error:
            record["trouble"] = errors.describe(error) | {"frames": []}
        if tracer.stopped:  # even if their code caught that
            record["trouble"] = {"kind": "timeout", "detail": "", "frames": []}
        record |= {"steps": record["steps"] + tracer.steps, "lines": len(tracer.lines)}
        seen["records"].append(record)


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
RECORD = {"seen": [{}], "trouble": (None, TROUBLE), "steps": int, "lines": int}
FILES = Task(list_files, {"files": [str]})
OBSERVE = Task(observe, {"lines": LINES, "heavy": LINES, "names": [NAME], "steps": int})
SCREEN = Task(screen, {"records": [RECORD]})
