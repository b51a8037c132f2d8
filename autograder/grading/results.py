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
from support.checks.grading import wording
from support.checks.grading.report import Report

FORMAT = 2
SIGNATURE = rb'\n  "extra_data": \{\n    "format": [12],'  # by which a result is known again


def to_gradescope(result: Result) -> dict[str, Any]:
    tests = [
        test | {"visibility": report.round.visibility}
        for report in result.reports
        for test in wording.as_tests(report)
    ]

    def finish(data: dict[str, Any]) -> None:
        for written, test in zip(data["tests"], tests, strict=True):
            written["output"], written["extra_data"] = test["output"], test["extra_data"]
        # Without "text", Gradescope would render a student's words as HTML.
        data |= dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
        data["output"] = summary(result)
        data["score"], data["execution_time"] = result.score, round(result.seconds, 2)
        data["extra_data"] = {"format": FORMAT, "build": describe_build(result.config)}

    stream = io.StringIO()
    runner = JSONTestRunner(
        stream, visibility="visible", stdout_visibility="hidden", post_processor=finish
    )
    runner.run(unittest.TestSuite(_as_test(*pair) for pair in enumerate(tests, 1)))
    return dict(json.loads(stream.getvalue()))


def summary(result: Result) -> str:
    visible = [report for report in result.reports if report.round.visibility == "visible"]
    if len(visible) == len(result.reports):
        total = wording.show_total(visible)
    else:
        total = f"{wording.show_total(visible, 'Visible subtotal')}. {_when_shown(result.reports)}"
    parts = "\n".join(map(wording.heading, visible))
    return "\n\n".join(filter(None, [total, parts, *result.notes]))


def _when_shown(reports: list[Report]) -> str:
    used = {report.round.visibility for report in reports}
    whens = [SHOWN[name] for name in SHOWN if name in used]
    if whens == [SHOWN["hidden"]]:
        return "The other checks count, but their results are never shown."
    if len(whens) > 1:
        return f"The other checks are not shown yet: some are {', and some are '.join(whens)}."
    return f"The other checks are not shown yet. They are {whens[0]}."


def _as_test(number: int, test: dict[str, Any]) -> unittest.TestCase:
    def report(case: unittest.TestCase, set_score: Any = None) -> None:
        if set_score:
            set_score(test["score"])
        case.assertEqual(test["status"], "passed")

    report.__doc__ = test["name"]
    for decorate in (
        decorators.tags(*test["tags"]),
        decorators.number(number),
        decorators.visibility(test["visibility"]),
        *([decorators.partial_credit(test["max_score"])] if "score" in test else []),
    ):
        report = decorate(report)
    case: unittest.TestCase = type("Check", (unittest.TestCase,), {"runTest": report})()
    return case


def write_json(path: Path, data: Any) -> None:
    write_atomically(path, json.dumps(data, indent=2, allow_nan=False) + "\n")
