"""Finds the tests that depend on a free choice, by making each choice in other ways."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from support.checks.parts.tests.freedoms import PUZZLE_VARIATIONS, SEARCH_VARIATIONS
from support.checks.parts.tests.limit import over_budget
from support.checks.parts.tests.local_session import LocalSession, OneTest
from support.checks.parts.tests.review import Comparison, progress, reasons, searched_in

STEPS_PER_RUN = 30_000  # the largest tests are left out of the variations, until the rest fit
MOST_DEPTH = 3  # choices that are changed at once, to get a test past its earlier assertions

Uses = tuple[str, ...]  # names of freedoms
Results = dict[str, OneTest]


def find_assumptions(session: LocalSession) -> None:
    seen, correct = session.seen, set(session.given["correct"])
    usual = _run(session, (), None, afresh=True)
    broken, steps = session.broken, {test: result.steps for test, result in usual.items()}
    seen["large"] = over_budget(steps, STEPS_PER_RUN) if correct else []
    tried = {test: result for test, result in usual.items() if test not in seen["large"]}
    comparer = Comparer(session, tried)
    comparer.vary((), tried)
    failing = {}
    for test, result in usual.items():
        compared = [Comparison("", result.trouble, result.trouble), *comparer.found[test]]
        passes_somewhere = any(each.varied is None for each in compared)
        if passes_somewhere or result.parts <= correct or _is_unavailable(result):
            failing[test] = reasons(compared)
    session.broken = broken
    session.report(failing)
    seen["valid"] = [t for t in tried if tried[t].outcome == "passed" and not failing[t]]


class Comparer:
    def __init__(self, session: LocalSession, usual: Results) -> None:
        self.session = session
        self.found: dict[str, list[Comparison]] = defaultdict(list)
        called = {part for each in usual.values() for part in each.parts}
        called &= set(session.given["correct"])
        self.variations = dict(SEARCH_VARIATIONS) if called - {"puzzle"} else {}
        self.variations |= PUZZLE_VARIATIONS if "puzzle" in called else {}
        again = _run(session, (), usual, afresh=False) if self.variations else {}
        self.keeps_state = any(again[test].outcome != usual[test].outcome for test in again)

    def vary(self, base: Uses, usual: Results, depth: int = 1) -> None:
        """Compare the `usual` results, which `base` gave, with those of each further freedom.

        A failed assertion hides the later ones. So if a freedom gets a test further, the others
        are tried again on top of it.
        """
        further: dict[Uses, Results] = defaultdict(dict)
        for uses, about in self.variations.items():
            for test, result in _run(self.session, base + uses, usual, self.keeps_state).items():
                before, after = usual[test].trouble, result.trouble
                if "skipped" in (usual[test].outcome, result.outcome):
                    continue
                self.found[test].append(Comparison(about, before, after))
                is_first = not any(test in results for results in further.values())
                if is_first and progress(after) > progress(before):
                    further[base + uses][test] = result
        if depth < MOST_DEPTH and not self.keeps_state:
            for uses, results in further.items():
                self.vary(uses, results, depth + 1)


def _run(session: LocalSession, uses: Uses, tests: Collection[str] | None, afresh: bool) -> Results:
    session.code.uses = uses
    if afresh or session.at_import:
        session.reload()
    return {result.test: result for result in session.results(tests)}


def _is_unavailable(result: OneTest) -> bool:
    """Say whether a test needs a name or module that the grader lacks, whatever code it calls."""
    trouble = result.trouble
    return bool(trouble and (trouble.kind == "missing-import" or searched_in(trouble)))
