"""Words the grader's report on a suite. What it shares with the local guide is in review.py."""

from __future__ import annotations

import builtins
import re
from collections.abc import Sequence
from pathlib import Path

from autograder.parts.tests.implementations import DECOYS, Implementation
from autograder.parts.tests.scoring import SuiteReport
from support.checks.parts.tests import review
from support.checks.parts.tests.reading import TOO_MANY
from support.checks.source import read_source
from support.checks.text import columns, paragraph, printable
from support.checks.trouble import Place, Trouble

MOST_HINTS = 2
OUTSIDE = "a line outside the tests"

INTRODUCTION = (
    "The planted faults are not in your code. We put them in copies of our code, and ran your "
    "tests on those and on correct versions. A test is valid if it passes on every correct "
    "version, and a fault is caught if a valid test fails on it."
)
# Why a suite caught nothing, by diagnosis.
NOTHING_CAUGHT = {
    "no-tests": review.NO_TESTS,
    "too-many-tests": TOO_MANY,
    "not-written": "Your tests are not written yet.",
    "tests-fail-on-correct-code": "Your tests are invalid, because they fail on correct code.",
    "tests-over-specified": "Your tests are invalid, because they fail on some correct solutions. "
    "Do they expect one result where the assignment allows several?",
    "tests-without-assertions": "Your tests have no assertion that can fail: they check nothing.",
    "tests-raise-false-alarms": "Your tests fail on correct code as well as on faulty code. Do "
    "they assert only what the assignment says about a result?",
    "tests-catch-nothing": "Your valid tests pass on every faulty version too. Do their "
    "assertions check what our functions return?",
}


class OwnWords(review.Reporter):
    """Repeats only what stands in the student's own files.

    A test can reach our code, and could otherwise leak it through its name or an error message.
    """

    def __init__(self, folder: Path) -> None:
        self.texts = {
            str(path.relative_to(folder)): read_source(path)
            for path in folder.rglob("*.py")
            if path.is_file()
        }
        self._words = {word for text in self.texts.values() for word in re.findall(r"\w+", text)}

    def holds(self, text: str) -> bool:
        return len(text) <= 100 and set(re.findall(r"\w+", text)) <= self._words

    def test(self, test: str) -> str:
        name, bracket, parameters = test.partition("[")
        file, *inner = name.split("::")
        shown = [
            file if file in self.texts else "conftest.py",
            *(x if self.holds(x) else "..." for x in inner[:3]),
        ]
        if bracket:
            parameters = parameters if self.holds(parameters) and len(parameters) < 30 else "...]"
        return printable("::".join(shown) + bracket + parameters, 200)

    def trouble(self, trouble: Trouble) -> Trouble:
        frames = tuple(filter(None, map(self._place, trouble.frames)))
        if trouble.kind in ("syntax", "python-2", "garbled"):
            return Trouble(trouble.kind, "see its line", frames)
        error, name = trouble.detail.partition(":")[0], review.quoted_name(trouble)
        known = hasattr(builtins, error) or error in ("Failed", *review.EXPLANATIONS)
        detail = error if known or (error.isidentifier() and self.holds(error)) else "an exception"
        if name and self.holds(name):
            detail += f": '{name}'"
        if ours := review.searched_in(trouble):
            detail += f" in '{ours}'"
        return Trouble(trouble.kind, printable(detail, 160), frames)

    def _place(self, frame: Place) -> Place | None:
        """Read the line from the file, and not from the worker's report."""
        file = next((path for path in self.texts if f"/{path}".endswith(f"/{frame.file}")), "")
        source = self.texts.get(file, "").split("\n")[frame.line - 1 : frame.line]
        if not (file and source):
            return None
        text = printable(source[0].strip(), 300)
        return Place(printable(file, 200), frame.line, text, role=frame.role)


def why_nothing(report: SuiteReport) -> str:
    """Return the id, from NOTHING_CAUGHT, that fits a suite that caught no fault."""
    if report.too_many:
        return "too-many-tests"
    if report.lucky:
        return "tests-raise-false-alarms"
    if not report.valid and report.unwritten and not report.invalid:
        return "not-written"
    invalid = report.invalid or ([] if report.valid else report.statements)
    if len(report.valid) > len(invalid):
        return "tests-without-assertions" if report.valid == report.idle else "tests-catch-nothing"
    if not invalid:
        return "no-tests"
    too_strict = [test for test in invalid if report.failing[test][0].freedoms]
    mostly = 2 * len(too_strict) > len(invalid)
    return "tests-over-specified" if mostly else "tests-fail-on-correct-code"


def overview(report: SuiteReport, words: OwnWords) -> str:
    blocks = [] if report.caught else [paragraph(NOTHING_CAUGHT[why_nothing(report)])]
    if report.valid or report.invalid:
        counts = f"Valid tests: {len(report.valid)}. Invalid tests: {len(report.invalid)}."
        if report.unfinished:
            counts += " Your tests ran out of time, so some faults were not tried."
        blocks = [paragraph(INTRODUCTION), paragraph(counts), *blocks]
    if report.lucky:
        effect = "those do not count" if report.caught else "no fault counts as caught"
        luck = (
            f"Your valid tests failed on {report.false_alarms} of {len(DECOYS)} extra correct "
            "versions. So we ran them again on the faults that they caught, with changes "
            "that the assignment allows, such as another order of successors. The same tests "
            f"no longer caught {len(report.lucky)} of the faults, so {effect}."
        )
        blocks.append(paragraph(luck))
    return "\n\n".join([*blocks, *words.catching_nothing(report), *words.failing(report)])


def group_report(faulty: Sequence[Implementation], report: SuiteReport, words: OwnWords) -> str:
    caught = [each for each in faulty if each.name in report.caught]
    blocks = [f"Caught {len(caught)} of {len(faulty)} planted faults."]
    rows = [
        (f"  {each.about}", words.test(report.caught[each.name]).partition("::")[2] or OUTSIDE)
        for each in caught
    ]
    blocks += [columns([("  the version that...", "caught by"), *rows])] if rows else []
    hints = list(dict.fromkeys(each.hint for each in faulty if each not in caught))[:MOST_HINTS]
    return "\n\n".join([*blocks, *(paragraph(f"Hint: {hint}") for hint in hints)])
