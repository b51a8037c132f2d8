"""Words the findings on a suite.

A test has our code in reach, so nothing that it says at run time is repeated to the student. Names
and lines are shown only as they stand in the student's own files.
"""

from __future__ import annotations

import builtins
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from autograder.parts.tests.implementations import Implementation
from autograder.parts.tests.scoring import Findings, Invalid
from support.checks.report import columns, paragraph
from support.checks.trouble import Trouble, printable

MOST_INVALID = 8
MOST_HINTS = 2

INTRODUCTION = (
    "These faults are not in your code. We planted them in copies of our own, and ran your tests "
    "on those and on correct versions. A test is valid if it passes on every correct version, and "
    "a fault is caught if a valid test fails on it."
)
# Why a suite caught nothing, by diagnosis id.
NOTHING_CAUGHT = {
    "no-tests": "No test ran. Tests are functions named test_..., in files named test_....py, "
    "and a skipped test does not count.",
    "not-written": "Your tests are not written yet: they raise NotImplementedError.",
    "tests-fail-on-correct-code": "Your tests are invalid, because they fail on correct code.",
    "tests-over-specified": "Your tests are invalid, because they are over-specified: they insist "
    "on choices that the contract leaves free.",
    "tests-without-assertions": "Your tests have no assertion that can fail: they check nothing.",
    "tests-catch-nothing": "Your valid tests pass on every faulty version too. Do their "
    "assertions check what our functions return?",
}


class OwnWords:
    """The text of the student's files."""

    def __init__(self, folder: Path) -> None:
        self.texts = {
            str(path.relative_to(folder)): path.read_text(encoding="utf-8-sig", errors="replace")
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

    def line(self, trouble: Trouble) -> list[str]:
        places = re.findall(r"^(.+?), line (\d{1,6})", trouble.where, re.MULTILINE)
        shown = []
        for file, number in dict.fromkeys(places[:1] + places[-1:]):
            file = next((path for path in self.texts if f"/{path}".endswith(f"/{file}")), "")
            if source := self.texts.get(file, "").split("\n")[int(number) - 1 : int(number)]:
                shown.append(printable(f"{file}, line {number}: {source[0].strip()}", 160))
        return shown


def why_nothing(findings: Findings) -> str:
    """Return the key of NOTHING_CAUGHT that fits a suite that caught no fault."""
    reasons = Counter(invalid.reason for invalid in findings.invalid.values())
    if findings.valid - findings.idle and not reasons:
        return "tests-catch-nothing"
    if not reasons:
        return "tests-without-assertions" if findings.valid else "no-tests"
    if all(bad.trouble and bad.trouble.kind == "not-written" for bad in findings.invalid.values()):
        return "not-written"
    if len(findings.valid) > len(findings.invalid):
        return (
            "tests-without-assertions" if findings.valid == findings.idle else "tests-catch-nothing"
        )
    pins = reasons.most_common(1)[0][0] == "pins"
    return "tests-over-specified" if pins else "tests-fail-on-correct-code"


def overview(findings: Findings, words: OwnWords) -> str:
    counts = f"Valid tests: {len(findings.valid)}. Invalid tests: {len(findings.invalid)}."
    if findings.idle:
        counts += f" Without an assertion, and so unable to catch anything: {len(findings.idle)}."
    if findings.unfinished:
        counts += " Your tests ran out of time, so some faults were not tried."
    blocks = [paragraph(INTRODUCTION), paragraph(counts)]
    if not findings.caught:
        blocks.append(paragraph(NOTHING_CAUGHT[why_nothing(findings)]))
    # One case of each function comes before a second case of any.
    leaders = {test.partition("[")[0]: test for test in reversed(findings.invalid)}
    shown = [test for test in findings.invalid if test in leaders.values()][:MOST_INVALID]
    for test in shown:
        invalid = findings.invalid[test]
        lines = [*(words.line(invalid.trouble) if invalid.trouble else []), _why(invalid, words)]
        blocks.append("\n  ".join([f"Invalid: {words.test(test)}", *"\n".join(lines).splitlines()]))
    if len(shown) < len(findings.invalid):
        blocks.append(f"{len(findings.invalid) - len(shown)} more tests or cases are invalid.")
    return "\n\n".join(blocks)


def _why(invalid: Invalid, words: OwnWords) -> str:
    trouble = invalid.trouble
    if trouble is None:
        slow = "It was set aside as your slowest: the suite as a whole takes too long."
        flaky = "It is flaky: it both passed and failed on the same code."
        return slow if invalid.reason == "slow" else flaky
    error = trouble.detail.partition(":")[0]
    names = [name for name in re.findall(r"'([^']+)'", trouble.detail) if words.holds(name)]
    detail = (error if hasattr(builtins, error) else "an exception") + "".join(
        f" ({name})" for name in names[:1]
    )
    if error == "Endless":
        what = "The search never ended."
    elif error in ("AssertionError", "Failed"):
        what = ""
    elif trouble.kind == "exit":
        what = 'It exits. A call such as unittest.main() goes under if __name__ == "__main__":.'
    elif trouble.kind == "died":
        what = "It crashed or exited, ending the whole Python process."
    else:
        own = "see the line above" if trouble.kind in ("syntax", "python-2", "garbled") else detail
        what = str(Trouble(trouble.kind, printable(own, 160)))
    if error in ("ImportError", "AttributeError") and re.search(
        "'(search|eight_puzzle)'", trouble.detail
    ):
        what += ". Our version has only the names that the stencil has."
    if invalid.reason == "pins":
        return paragraph(
            f"It fails on a correct version, because it pins {invalid.freedom}. {what}"
        )
    return paragraph(f"It fails on correct code. {what}")


def group_report(faulty: Sequence[Implementation], findings: Findings, words: OwnWords) -> str:
    caught = [each for each in faulty if each.name in findings.caught]
    blocks = [f"Caught {len(caught)} of {len(faulty)} planted faults."]
    rows = [
        (
            f"  {each.about}",
            words.test(findings.caught[each.name]).partition("::")[2] or "(at import)",
        )
        for each in caught
    ]
    blocks += [columns([("  the version that...", "caught by"), *rows])] if rows else []
    hints = list(dict.fromkeys(each.hint for each in faulty if each not in caught))[:MOST_HINTS]
    return "\n\n".join([*blocks, *(paragraph(f"Hint: {hint}") for hint in hints)])
