"""Writes a Result as Gradescope's results.json, through gradescope-utils."""

from __future__ import annotations

import io
import json
import unittest
from pathlib import Path
from typing import Any

from gradescope_utils.autograder_utils import decorators
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

from autograder import StaffError
from autograder.course.build import describe_build
from autograder.course.config import SHOWN
from autograder.grading import Result
from support.checks.engine import Entry
from support.checks.report import show_total
from support.files import write_atomically

FORMAT = 1
LARGEST = 50 * 2**20  # bytes; no result of ours comes near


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
    return "\n\n".join([total, *result.notes])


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


def refuse_to_replace(path: Path, force: bool = False) -> None:
    """Stop unless `path` is free, empty, or holds a result that we wrote."""
    if path.exists() and not path.is_file():
        raise StaffError(f"{path} is in the way, and is not a plain file: choose another name")
    if not force and path.exists() and path.stat().st_size and not _is_result(path):
        raise StaffError(
            f"{path} is in the way, and is not a result of searchlab's: "
            "choose another name, or replace it with --force"
        )


def _is_result(path: Path) -> bool:
    try:
        stored = json.loads(path.read_bytes()) if path.stat().st_size < LARGEST else {}
        return "tests" in stored and bool(stored["extra_data"]["format"] == FORMAT)
    except (ValueError, LookupError, TypeError):
        return False


def write_json(path: Path, data: Any) -> None:
    write_atomically(path, json.dumps(data, indent=2, allow_nan=False) + "\n")
