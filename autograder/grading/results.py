"""Writes a Result as Gradescope's results.json, through gradescope-utils."""

import io
import json
import unittest
from dataclasses import replace
from pathlib import Path
from typing import Any

from gradescope_utils.autograder_utils import decorators
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

from autograder.course.config import SHOWN
from autograder.grading.rounds import Result, merged, same_faults
from support.checks.files import write_atomically
from support.checks.grading import wording
from support.checks.grading.report import Report
from support.checks.points import total
from support.checks.text import counted, paragraph

FORMAT = 2
SIGNATURE = rb'\n  "extra_data": \{\n    "format": [12],'  # recognises a file as a result


def to_gradescope(result: Result) -> dict[str, Any]:
    tests = [
        test | {"visibility": report.round.visibility}
        for report in result.by_round
        for test in _tests(report, result.by_part[report.part])
    ]

    def finish(data: dict[str, Any]) -> None:
        for written, test in zip(data["tests"], tests, strict=True):
            written["output"], written["extra_data"] = test["output"], test["extra_data"]
        # Without "text", Gradescope would render a student's words as HTML.
        data |= dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
        data["output"] = summary(result)
        data["score"], data["execution_time"] = result.score, round(result.seconds, 2)
        data["extra_data"] = {"format": FORMAT, "build": result.build}

    stream = io.StringIO()
    runner = JSONTestRunner(
        stream, visibility="visible", stdout_visibility="hidden", post_processor=finish
    )
    runner.run(unittest.TestSuite(_as_test(*pair) for pair in enumerate(tests, 1)))
    return dict(json.loads(stream.getvalue()))


def summary(result: Result) -> str:
    """Gradescope shows this both before and after hidden results appear, so it must fit both."""
    visible = [report for report in result.by_round if report.round.visibility == "visible"]
    later = [
        f"Results worth {counted(total(r.max_score for r in reports), 'more point')} are {when}."
        for visibility, when in SHOWN.items()
        if (reports := [r for r in result.by_round if r.round.visibility == visibility])
    ]
    top = wording.show_total(visible)
    if later:
        top = f"{wording.show_total(visible, 'Visible subtotal')}. {' '.join(later)}"
    parts = "\n".join(
        wording.heading(report) + " (public cases)" * (len(result.by_part[report.part]) > 1)
        for report in visible
    )
    return "\n\n".join(filter(None, [top, parts, *result.notes]))


def _tests(report: Report, of_part: list[Report]) -> list[dict[str, Any]]:
    """Return one round's tests. The later of a part's two rounds reports on the whole part."""
    if len(of_part) == 1:
        return wording.as_tests(report)
    public, unseen = of_part
    points = counted(total((public.max_score, unseen.max_score)), "point")
    first, *checks = wording.as_tests(report)
    if report is public:
        note = (
            f"The public cases carry {public.max_score:g} of this part's {points}. The other "
            f"{unseen.max_score:g} are for unseen cases, whose results are "
            f"{SHOWN[unseen.round.visibility]}."
        )
        note += " A fault below may cost points there too." * bool(public.faults)
        blocks = [paragraph(note), first["output"]]
    else:
        whole = _without_repeats(public, unseen)
        listing, *checks = wording.as_tests(whole)
        checks = [check | {"name": check["name"] + unseen.round.suffix} for check in checks]
        note = f"With the public cases, this part earns {whole.score:g} of its {points}."
        if public.faults:
            note += " This list replaces the earlier one: it has all faults, at their full prices."
        blocks = [paragraph(note), listing["output"]]
    return [first | {"output": "\n\n".join(filter(None, blocks))}, *checks]


def _without_repeats(public: Report, unseen: Report) -> Report:
    """Merge the rounds, but give no second example of a fault that the first round showed."""
    shown = [
        faults[-1].finding for faults in same_faults(public, unseen) if faults[0] in public.faults
    ]
    whole = merged(public, unseen)
    faults = [
        fault._replace(finding=replace(fault.finding, example="", question="", test=""))
        if fault.finding in shown
        else fault
        for fault in whole.faults
    ]
    return replace(whole, faults=faults)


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
