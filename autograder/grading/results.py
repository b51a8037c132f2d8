"""Writes a Result as Gradescope's results.json, through gradescope-utils."""

from __future__ import annotations

import io
import json
import unittest
from pathlib import Path
from typing import Any

from gradescope_utils.autograder_utils import decorators
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

from autograder.course.build_id import describe_build
from autograder.course.config import SHOWN
from autograder.grading.rounds import Result
from support.checks.files import write_atomically
from support.checks.grading import fault_list
from support.checks.grading.report import Entry, by_round, show_total

FORMAT = 1
SIGNATURE = rb'\n  "extra_data": \{\n    "format": 1,'  # by which a result is known again


def to_gradescope(result: Result) -> dict[str, Any]:
    def finish(data: dict[str, Any]) -> None:
        for test, entry in zip(data["tests"], result.entries, strict=True):
            test["output"], test["extra_data"] = entry.output, entry.extra_data
        # Without "text", Gradescope would render a student's words as HTML.
        data |= dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
        data["output"] = summary(result)
        data["score"], data["execution_time"] = result.score, round(result.seconds, 2)
        data["extra_data"] = {"format": FORMAT, "build": describe_build(result.config)}

    stream = io.StringIO()
    runner = JSONTestRunner(
        stream, visibility="visible", stdout_visibility="hidden", post_processor=finish
    )
    runner.run(unittest.TestSuite(_as_test(*pair) for pair in enumerate(result.entries, 1)))
    return dict(json.loads(stream.getvalue()))


def summary(result: Result) -> str:
    visible = [entry for entry in result.entries if entry.visibility == "visible"]
    if len(visible) == len(result.entries):
        total = show_total(visible)
    else:
        total = f"{show_total(visible, 'Visible subtotal')}. {_when_shown(result.entries)}"
    faults = "\n".join(map(fault_list.summary, by_round(visible)))
    return "\n\n".join(filter(None, [total, faults, *result.notes]))


def _when_shown(entries: list[Entry]) -> str:
    whens = [SHOWN[name] for name in SHOWN if any(entry.visibility == name for entry in entries)]
    if whens == [SHOWN["hidden"]]:
        return "The other checks count, but their results are never shown."
    if len(whens) > 1:
        return f"The other checks are not shown yet: some are {', and some are '.join(whens)}."
    return f"The other checks are not shown yet. They are {whens[0]}."


def _as_test(number: int, entry: Entry) -> unittest.TestCase:
    def report(case: unittest.TestCase, set_score: Any) -> None:
        set_score(entry.score)
        case.assertTrue(entry.passed)

    report.__doc__ = entry.name
    for decorate in (
        decorators.tags(entry.part),
        decorators.number(number),
        decorators.visibility(entry.visibility),
        decorators.partial_credit(entry.max_score),
    ):
        report = decorate(report)
    test: unittest.TestCase = type("Check", (unittest.TestCase,), {"runTest": report})()
    return test


def write_json(path: Path, data: Any) -> None:
    write_atomically(path, json.dumps(data, indent=2, allow_nan=False) + "\n")
