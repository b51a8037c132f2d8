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

from autograder.parts.tests.implementations import DECOYS, Implementation
from autograder.parts.tests.scoring import Invalid, SuiteReport
from autograder.parts.tests.suite_runner import STATEMENT
from support.checks import Mistake
from support.checks.parts.tests.assertions import is_assertion
from support.checks.parts.tests.limit import TOO_MANY
from support.checks.parts.tests.wording import DEPENDS, ONLY_GIVEN_NAMES, TOO_SLOW
from support.checks.source import read_source
from support.checks.text import columns, paragraph, printable
from support.checks.trouble import Trouble

MOST_IN_FULL = 8  # invalid tests that are shown with their lines
MOST_NAMED = 150  # of the others, which are listed by reason
MOST_HINTS = 2

INTRODUCTION = (
    "The planted faults are not in your code. We put them in copies of our code, and ran your "
    "tests on those and on correct versions. A test is valid if it passes on every correct "
    "version, and a fault is caught if a valid test fails on it."
)
# Why a suite caught nothing.
NOTHING_CAUGHT = (
    Mistake(
        "no-tests",
        "No test ran. A test is a function named test_* in a file named test_*.py, and a skipped "
        "test does not count.",
    ),
    Mistake("too-many-tests", TOO_MANY),
    Mistake("not-written", "Your tests are not written yet: they raise NotImplementedError."),
    Mistake(
        "tests-fail-on-correct-code", "Your tests are invalid, because they fail on correct code."
    ),
    Mistake(
        "tests-over-specified",
        "Your tests are invalid, because they fail on some correct solutions. Do they expect one "
        "result where the assignment allows several?",
    ),
    Mistake(
        "tests-without-assertions",
        "Your tests have no assertion that can fail: they check nothing.",
    ),
    Mistake(
        "tests-raise-false-alarms",
        "Your tests fail on correct code as well as on faulty code. Do they assert only what the "
        "assignment says about a result?",
    ),
    Mistake(
        "tests-catch-nothing",
        "Your valid tests pass on every faulty version too. Do their "
        "assertions check what our functions return?",
    ),
)
WRONG_EXPECTATION = (
    "It expects something that the assignment does not promise. Is the expected value right?"
)
# By the name of the exception.
PYTEST_ERRORS = {
    "Endless": "The search never ended.",
    "FixtureLookupError": "It has an argument{name} that no fixture or parametrize supplies.",
    "XPass": "It is marked as a strict expected failure, but it passes.",
    "Exit": "It calls pytest.exit().",
}


class OwnWords:
    """The text of the student's files."""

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
        if statement := STATEMENT.fullmatch(test):
            test = statement[1]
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
        places = [(each.file, each.line) for each in trouble.frames if each.role != "import"]
        shown = []
        for file, number in dict.fromkeys(places[:1] + places[-1:]):
            file = next((path for path in self.texts if f"/{path}".endswith(f"/{file}")), "")
            if source := self.texts.get(file, "").split("\n")[number - 1 : number]:
                shown.append(printable(f"{file}, line {number}: {source[0].strip()}", 160))
        return shown


def why_nothing(report: SuiteReport) -> str:
    """Return the id, from NOTHING_CAUGHT, that fits a suite that caught no fault."""
    if report.too_many:
        return "too-many-tests"
    if report.lucky:
        return "tests-raise-false-alarms"
    invalid = report.invalid_tests or ({} if report.valid else report.invalid)
    reasons = Counter(each.reason for each in invalid.values())
    if report.valid - report.idle and not reasons:
        return "tests-catch-nothing"
    if not reasons:
        return "tests-without-assertions" if report.valid else "no-tests"
    if all(bad.trouble and bad.trouble.kind == "not-written" for bad in invalid.values()):
        return "not-written"
    if len(report.valid) > len(invalid):
        return "tests-without-assertions" if report.valid == report.idle else "tests-catch-nothing"
    too_strict = reasons.most_common(1)[0][0] == "depends"
    return "tests-over-specified" if too_strict else "tests-fail-on-correct-code"


def overview(report: SuiteReport, words: OwnWords) -> str:
    if report.too_many:
        return paragraph(TOO_MANY)
    invalid = report.invalid_tests
    counts = f"Valid tests: {len(report.valid)}. Invalid tests: {len(invalid)}."
    if report.idle:
        counts += f" Tests that have no assertion, and so catch nothing: {len(report.idle)}."
    if report.skipped:
        counts += f" Skipped or expected to fail: {len(report.skipped)}."
    if report.unfinished:
        counts += " Your tests ran out of time, so some faults were not tried."
    blocks = [paragraph(INTRODUCTION), paragraph(counts), *filter(None, [report.uncollected])]
    if report.lucky:
        blocks.append(
            paragraph(
                f"Your valid tests failed on {report.false_alarms} of {len(DECOYS)} extra correct "
                "versions. So we ran them again on the faults that they caught, with changes "
                "that the assignment allows, such as another order of successors. The same tests "
                f"no longer caught {len(report.lucky)} of the faults, so "
                f"{'those do not count' if report.caught else 'no fault counts as caught'}."
            )
        )
    if not report.caught:
        blocks.append(
            paragraph(next(m.hint for m in NOTHING_CAUGHT if m.id == why_nothing(report)))
        )
    # One case of each function comes before a second case of any.
    leaders = set({test.partition("[")[0]: test for test in reversed(invalid)}.values())
    ordered = sorted(invalid, key=lambda test: test not in leaders)
    shown = [test for test in ordered if test in leaders][:MOST_IN_FULL]
    blocks += [_in_full(f"Invalid: {words.test(test)}", invalid[test], words) for test in shown]
    blocks += _by_reason({test: invalid[test] for test in ordered if test not in shown}, words)
    statements = [why for name, why in report.invalid.items() if name not in invalid]
    title = "This line failed. Only the tests that need it are affected."
    blocks += [_in_full(title, why, words) for why in statements[:MOST_IN_FULL]]
    return "\n\n".join(blocks)


def _in_full(title: str, invalid: Invalid, words: OwnWords) -> str:
    lines = words.line(invalid.trouble) if invalid.trouble else []
    return "\n  ".join([title, *lines, *paragraph(_why(invalid, words)).splitlines()])


def _by_reason(invalid: dict[str, Invalid], words: OwnWords) -> list[str]:
    names: dict[str, list[str]] = {}
    for test, why in invalid.items():
        names.setdefault(_why(why, words), []).append(words.test(test).split("::", 1)[-1])
    blocks = []
    for reason, tests in names.items():
        listed = [*dict.fromkeys(tests)][: max(1, MOST_NAMED // len(names))]
        more = f" and {len(tests) - len(listed)} more" * (len(listed) < len(tests))
        blocks.append(paragraph(f"Also invalid: {', '.join(listed)}{more}. {reason}"))
    return blocks


def _why(invalid: Invalid, words: OwnWords) -> str:
    trouble = invalid.trouble
    if trouble is None:
        slow = "Together your tests take too long, and this is one of the slowest."
        flaky = "It gave different results on the same code: it passed once and failed once."
        return slow if invalid.reason == "slow" else flaky
    if trouble.kind == "timeout":
        return TOO_SLOW
    what = "" if is_assertion(trouble.detail) else _what_happened(trouble, words)
    if invalid.reason == "depends":
        return f"{DEPENDS.format(invalid.freedom)} {what}".strip()
    return f"It fails on correct code. {what or WRONG_EXPECTATION}"


def _what_happened(trouble: Trouble, words: OwnWords) -> str:
    error = trouble.detail.partition(":")[0]
    names = [name for name in re.findall(r"'([^']+)'", trouble.detail) if words.holds(name)]
    if error == "AttributeError":
        names = names[-1:]  # the first is the class or module
    name = "".join(f" ({name})" for name in names[:1])
    if error in PYTEST_ERRORS:
        return PYTEST_ERRORS[error].format(name=name)
    if trouble.kind == "exit":
        return 'It calls sys.exit(). Put unittest.main() under if __name__ == "__main__":.'
    if trouble.kind == "died":
        return "It crashed or exited, ending the whole Python process."
    known = hasattr(builtins, error) or (error.isidentifier() and words.holds(error))
    detail = (error if known else "an exception") + name
    if trouble.kind in ("syntax", "python-2", "garbled"):
        detail = "see its line"
    what = str(Trouble(trouble.kind, printable(detail, 160)))
    ours = re.search("'(search|more_search|eight_puzzle|EightPuzzle)'", trouble.detail)
    if error in ("ImportError", "AttributeError") and ours:
        what += f". {ONLY_GIVEN_NAMES}"
    return what


def group_report(faulty: Sequence[Implementation], report: SuiteReport, words: OwnWords) -> str:
    caught = [each for each in faulty if each.name in report.caught]
    blocks = [f"Caught {len(caught)} of {len(faulty)} planted faults."]
    rows = [
        (
            f"  {each.about}",
            words.test(report.caught[each.name]).partition("::")[2] or "(at import)",
        )
        for each in caught
    ]
    blocks += [columns([("  the version that...", "caught by"), *rows])] if rows else []
    hints = list(dict.fromkeys(each.hint for each in faulty if each not in caught))[:MOST_HINTS]
    return "\n\n".join([*blocks, *(paragraph(f"Hint: {hint}") for hint in hints)])
