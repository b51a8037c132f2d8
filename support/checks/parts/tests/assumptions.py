"""Finds the tests that depend on a free choice, by making each choice in other ways."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import Any

from support.checks.parts.tests.freedoms import PUZZLE_VARIATIONS, SEARCH_VARIATIONS
from support.checks.parts.tests.local_session import LocalSession, OneTest
from support.checks.parts.tests.uncollected import uncollected

STEPS_PER_RUN = 30_000  # the largest tests are left out of the variations, until the rest fit


def find_assumptions(session: LocalSession) -> None:
    seen, correct = session.seen, set(session.given["correct"])
    session.reload()
    own = {result.test: result for result in session.results()}
    seen["passed"] = [test for test in own if own[test].outcome == "passed"]
    seen["failed"], seen["statements"] = [], []
    for place, why in session.broken.items():
        is_statement = place.rpartition(":")[2].isdecimal()
        seen["statements" if is_statement else "failed"].append({"test": place, "trouble": why})
    seen["failed"] += [_failure(result) for result in own.values() if result.trouble]
    seen["idle"] = sorted(session.idle_tests().intersection(seen["passed"]))
    seen["uncollected"] = uncollected(Path(), session.files)
    if not correct:
        return

    usual = _run(session, (), None, afresh=True)
    seen["large"] = _largest(usual)
    tried = {test: result for test, result in usual.items() if test not in seen["large"]}
    keeps_state = bool(_changed(tried, _run(session, (), tried, afresh=False)))
    called = {part for result in tried.values() for part in result.parts} & correct
    variations = SEARCH_VARIATIONS if called - {"puzzle"} else {}
    dependent: dict[str, dict[str, Any]] = {}
    for uses, about in (variations | (PUZZLE_VARIATIONS if "puzzle" in called else {})).items():
        changed = _changed(tried, _run(session, uses, tried, afresh=keeps_state))
        found = {result.test: _failure(result) | {"depends_on": about} for result in changed}
        dependent = found | dependent
    wrong = {
        test: _failure(result) | {"depends_on": ""}
        for test, result in usual.items()
        if result.trouble and result.parts <= correct
    }
    invalid = wrong | dependent
    seen["invalid"] = [invalid[test] for test in usual if test in invalid]
    seen["valid"] = [t for t in tried if tried[t].outcome == "passed" and t not in invalid]


def _run(
    session: LocalSession, uses: Collection[str], tests: Collection[str] | None, afresh: bool
) -> dict[str, OneTest]:
    session.code.uses = uses
    if afresh or session.at_import:
        session.reload()
    return {result.test: result for result in session.results(tests)}


def _changed(usual: dict[str, OneTest], varied: dict[str, OneTest]) -> list[OneTest]:
    """Return the failing one of each two results of which the other passed."""
    pairs = ((usual[test], result) for test, result in varied.items())
    return [
        a if a.trouble else b for a, b in pairs if {a.outcome, b.outcome} == {"passed", "failed"}
    ]


def _largest(results: dict[str, OneTest]) -> list[str]:
    largest, steps = [], 0
    for result in sorted(results.values(), key=lambda result: result.steps):
        steps += result.steps
        if steps > STEPS_PER_RUN:
            largest.append(result.test)
    return largest


def _failure(result: OneTest) -> dict[str, Any]:
    return {"test": result.test, "trouble": result.trouble}
