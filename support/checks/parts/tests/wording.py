"""Words a Review, on the grader and in the local guide alike."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence

from support.checks.parts.tests.assertions import is_assertion
from support.checks.parts.tests.review import Reason, Review, quoted_name, searched_in
from support.checks.text import paragraph, printable
from support.checks.trouble import Trouble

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


class Quoter:
    """Decides what is repeated of a test's name and error. Locally, all of it can be."""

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


def catching_nothing(review: Review, quoter: Quoter) -> list[str]:
    """Name the tests that are not wrong, but cannot catch a fault as they are."""
    lists = {
        "These, or the code that they call, still raise NotImplementedError": review.unwritten,
        "These have no assertion, so they catch nothing": sorted(review.idle),
        "Skipped or expected to fail, so they catch nothing": sorted(review.skipped),
    }
    blocks = [paragraph(f"{why}: {quoter.names(tests)}.") for why, tests in lists.items() if tests]
    return [*blocks, review.uncollected] if review.uncollected else blocks


def failing(review: Review, quoter: Quoter) -> list[str]:
    """Explain each invalid test, and each line outside the tests that fails."""
    alike: dict[str, list[str]] = {}
    for test in review.invalid:
        text = _explained(review.failing[test], quoter)
        if text not in alike and len(alike) >= MOST_WITH_LINES:
            text = _explained(review.failing[test], quoter, with_lines=False)
        alike.setdefault(text, []).append(test)
    groups = list(alike.items())
    blocks = [
        f"{paragraph(f'Invalid: {quoter.names(tests)}')}\n{text}"
        for text, tests in groups[:MOST_BLOCKS]
    ]
    if rest := [test for _, tests in groups[MOST_BLOCKS:] for test in tests]:
        blocks.append(paragraph(f"Also invalid: {quoter.names(rest)}."))
    title = "This line fails. Only the tests that need it are affected."
    for statement in review.statements[:MOST_WITH_LINES]:
        blocks.append(f"{title}\n{_explained(review.failing[statement], quoter)}")
    return blocks


def _explained(reasons: Sequence[Reason], quoter: Quoter, with_lines: bool = True) -> str:
    lines = []
    for reason in reasons:
        trouble = quoter.trouble(reason.trouble)
        lines += _lines_of(trouble) if with_lines else []
        lines += _depends_on(reason.freedoms) if reason.freedoms else []
        if not (reason.freedoms and is_assertion(trouble.detail)):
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
    if is_assertion(trouble.detail):
        return WRONG_EXPECTATION
    return f"With correct code, it raises {trouble.detail}"


def _listed(names: Sequence[str], most: int = MOST_NAMED) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
