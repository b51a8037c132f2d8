"""Which of a student's tests are valid, why the others are not, and the words for that.

The grader and the local guide both fill in a Review, and have a Reporter word it.
"""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from support.checks.parts.tests.facade import MODULES
from support.checks.parts.tests.freedoms import COMBINATIONS
from support.checks.text import paragraph, printable
from support.checks.trouble import Trouble

STATEMENT = re.compile(r"(.+\.py):(\d{1,6})")  # how a line outside the tests is named
OUR_NAMES = (*MODULES, "EightPuzzle")
MOST_WITH_LINES, MOST_BLOCKS = 10, 30  # a block holds the tests that fail in the same way
MOST_NAMED = 30  # in one list

NO_TESTS = (
    "No test ran. A test is a function named test_* in a file named test_*.py, and a skipped test "
    "does not count."
)
# By the kind of trouble, or the name of the exception.
EXPLANATIONS = {
    "slow": "Together your tests take too long, and this is one of the slowest.",
    "flaky": "It gave different results on the same code: it passed once and failed once.",
    "timeout": "It ran out of time and was stopped. Is its problem too large? For example, a "
    "search from an unsolvable board must try 181,440 boards.",
    "exit": "It calls sys.exit(), as unittest.main() does. Move it under this line:\n"
    'if __name__ == "__main__":',
    "died": "It crashed or exited, ending the whole Python process.",
    "Endless": "The search never ended.",
    "FixtureLookupError": "It has an argument{name} that no fixture or parametrize supplies.",
    "XPass": "It is marked as a strict expected failure, but it passes.",
    "Exit": "It calls pytest.exit().",
}
WRONG_EXPECTATION = (
    "It fails on correct code, so it expects something that the assignment does not promise. Is "
    "the expected value right?"
)
NOT_OUR_NAME = (
    "It uses a name{name} that our code lacks. The grader uses our code, which has only the names "
    "in the files that you were given."
)


class Reason(NamedTuple):
    """One way in which a test fails on correct code."""

    trouble: Trouble  # beside the usual kinds, it may be "slow" or "flaky"
    freedoms: Sequence[str] = ()  # which decide whether it fails there


class Comparison(NamedTuple):
    """One test on two correct implementations that differ in `freedom`. None is a pass."""

    freedom: str
    usual: Trouble | None
    varied: Trouble | None


@dataclass
class Review:
    valid: set[str] = field(default_factory=set)
    idle: set[str] = field(default_factory=set)  # valid, but without an assertion
    skipped: set[str] = field(default_factory=set)
    #: Whatever fails on correct code: a test, a file that cannot be imported, or a STATEMENT.
    failing: dict[str, list[Reason]] = field(default_factory=dict)
    uncollected: str = ""  # a note on the tests that pytest does not run

    @property
    def statements(self) -> list[str]:
        return [name for name in self.failing if STATEMENT.fullmatch(name)]

    @property
    def unwritten(self) -> list[str]:
        tests = (name for name in self.failing if not STATEMENT.fullmatch(name))
        return [name for name in tests if self.failing[name][0].trouble.kind == "not-written"]

    @property
    def invalid(self) -> list[str]:
        others = {*self.statements, *self.unwritten}
        return [name for name in self.failing if name not in others]


def over_budget(costs: Mapping[str, float], budget: float, first: Container[str] = ()) -> list[str]:
    """Return the costliest tests, as many as must go for the rest to fit. Drop `first` first."""
    tests = sorted(costs, key=lambda test: (test in first, costs[test]))
    totals = accumulate(max(costs[test], 0) for test in tests)
    return [test for test, total in zip(tests, totals, strict=True) if total > budget]


def reasons(comparisons: Sequence[Comparison]) -> list[Reason]:
    """Give each line at which a test failed, with every freedom that decides whether it does."""
    failures: dict[tuple[float, ...], Trouble] = {}
    freedoms: dict[tuple[float, ...], list[str]] = {}
    for freedom, *results in comparisons:
        failures = {progress(each): each for each in results if each} | failures
        sooner, later = sorted(results, key=progress)
        # Where a test was stopped or crashed says nothing about how far it would have got.
        comparable = later is None or all(each and each.kind == "error" for each in results)
        if comparable and progress(sooner) < progress(later):
            freedoms.setdefault(progress(sooner), []).append(freedom)
    return [Reason(failures[at], _distinct(freedoms.get(at, []))) for at in sorted(failures)]


def progress(result: Trouble | None) -> tuple[float, ...]:
    """Say how far a test got, by the lines of its traceback. A pass is furthest."""
    return tuple(frame.line for frame in result.frames) if result else (math.inf,)


def _distinct(freedoms: Sequence[str]) -> list[str]:
    """Keep one example, in brackets, of each freedom. Name a combination only as a last resort."""
    single = [each for each in freedoms if each not in COMBINATIONS.values()]
    first_example: dict[str, str] = {}
    for each in single or freedoms[:1]:
        first_example.setdefault(each.partition(" (")[0], each)
    return list(first_example.values())


def is_assertion(trouble: Trouble) -> bool:
    """Say whether a test failed by a check of its own, whatever its source looks like."""
    misuse = trouble.detail.startswith("Failed: Marks cannot")
    return trouble.detail.partition(":")[0] in ("AssertionError", "Failed") and not misuse


def searched_in(trouble: Trouble) -> str:
    """Name our module or class if the test looked there for a name that it does not have."""
    if not trouble.detail.startswith(("ImportError", "AttributeError")):
        return ""
    return next((name for name in OUR_NAMES if f"'{name}'" in trouble.detail), "")


def quoted_name(trouble: Trouble) -> str:
    """Return the name that an error is about, such as a missing key, attribute or module."""
    quoted = re.findall(r"'([^']+)'", trouble.detail)
    if trouble.detail.startswith("AttributeError"):
        quoted.reverse()  # the first is the class or module
    return next((name for name in quoted if name not in OUR_NAMES), "")


class Reporter:
    """Words a Review. `test` and `trouble` decide what may be repeated: locally, all of it."""

    def test(self, test: str) -> str:
        return printable(test, 200)

    def trouble(self, trouble: Trouble) -> Trouble:
        return trouble

    def names(self, tests: Iterable[str]) -> str:
        """List tests without their files, and with the cases of one function together."""
        cases: dict[str, list[str]] = {}
        for test in tests:
            name, _, case = self.test(test).split("::", 1)[-1].partition("[")
            cases.setdefault(name, []).extend([case.removesuffix("]")] if case else [])
        return _listed([f"{name}[{_listed(c, 5)}]" if c else name for name, c in cases.items()])

    def catching_nothing(self, review: Review) -> list[str]:
        """Name the tests that are not wrong, but cannot catch a fault as they are."""
        lists = {
            "These, or the code that they call, still raise NotImplementedError": review.unwritten,
            "These have no assertion, so they catch nothing": sorted(review.idle),
            "Skipped or expected to fail, so they catch nothing": sorted(review.skipped),
        }
        blocks = [paragraph(f"{why}: {self.names(some)}.") for why, some in lists.items() if some]
        return [*blocks, review.uncollected] if review.uncollected else blocks

    def failing(self, review: Review) -> list[str]:
        """Explain each invalid test, and each line outside the tests that fails."""
        alike: dict[str, list[str]] = {}
        for test in review.invalid:
            text = self._explained(review.failing[test])
            if text not in alike and len(alike) >= MOST_WITH_LINES:
                text = self._explained(review.failing[test], with_lines=False)
            alike.setdefault(text, []).append(test)
        blocks = []
        for text in list(alike)[:MOST_BLOCKS]:
            blocks.append(paragraph(f"Invalid: {self.names(alike.pop(text))}") + f"\n{text}")
        if rest := [test for tests in alike.values() for test in tests]:
            blocks.append(paragraph(f"Also invalid: {self.names(rest)}."))
        title = "This line fails. Only the tests that need it are affected."
        for statement in review.statements[:MOST_WITH_LINES]:
            blocks.append(f"{title}\n{self._explained(review.failing[statement])}")
        return blocks

    def _explained(self, reasons: Sequence[Reason], with_lines: bool = True) -> str:
        lines = []
        for reason in reasons:
            trouble = self.trouble(reason.trouble)
            lines += _lines_of(trouble) if with_lines else []
            lines += _depends_on(reason.freedoms) if reason.freedoms else []
            if not (reason.freedoms and is_assertion(trouble)):
                lines += map(paragraph, _what_happened(trouble).splitlines())
        return textwrap.indent("\n".join(lines), "  ")


def _lines_of(trouble: Trouble) -> list[str]:
    """Quote the outermost and the innermost line of a traceback."""
    frames = [each for each in trouble.frames if each.role != "import"]
    ends = dict.fromkeys(frames[:1] + frames[-1:])
    return [f"{each.file}, line {each.line}: {each.source}".removesuffix(": ") for each in ends]


def _depends_on(freedoms: Sequence[str]) -> list[str]:
    if len(freedoms) == 1:
        return [paragraph(f"It depends on {freedoms[0]}. Correct code may differ in that.")]
    items = (paragraph(f"- {each}").replace("\n", "\n  ") for each in freedoms)
    return ["It depends on each of these, in which correct code may differ:", *items]


def _what_happened(trouble: Trouble) -> str:
    name = f" ({quoted_name(trouble)})" if quoted_name(trouble) else ""
    error = trouble.detail.partition(":")[0]
    if known := EXPLANATIONS.get(trouble.kind) or EXPLANATIONS.get(error):
        return known.format(name=name)
    if searched_in(trouble):
        return NOT_OUR_NAME.format(name=name)
    if trouble.kind != "error":
        return trouble.message
    if is_assertion(trouble):
        return WRONG_EXPECTATION
    return f"With correct code, it raises {trouble.detail}"


def _listed(names: Sequence[str], most: int = MOST_NAMED) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
