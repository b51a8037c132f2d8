"""Runs the student's valid tests on their own code with one edit after another.

By now this process cannot write, delete or start anything, and so neither can a test.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator

from support.checks.parts.tests.assertions import is_assertion
from support.checks.parts.tests.rehearsal import Rehearsal, Result
from support.checks.slips.rerun import program
from support.checks.slips.steps import Steps

# A step is a line of the student's code.
STEPS_PER_RUN = 150_000  # the longest tests are left out, until the rest fit
ENDLESS_STEPS, ENDLESS_FACTOR = 5_000, 10  # over what a test takes without an edit


def find_catches(rehearsal: Rehearsal) -> None:
    code, valid = program(), rehearsal.given["valid"]
    rehearsal.reload()
    usual = {
        result.test: steps
        for result, steps in _counted(rehearsal, valid, STEPS_PER_RUN)
        if result.outcome == "passed"
    }
    used, total = set(), 0
    for test in sorted(usual, key=usual.__getitem__):
        total += usual[test]
        if total <= STEPS_PER_RUN:
            used.add(test)
    rehearsal.seen.update(caught=[], unused=[test for test in valid if test not in used])
    limit = ENDLESS_STEPS + ENDLESS_FACTOR * max(map(usual.__getitem__, used), default=0)
    idle, failing = rehearsal.idle_tests(), set(rehearsal.broken)
    keeps_state = any(result.trouble for result in rehearsal.results(used))
    for change in rehearsal.given["changes"]:
        code.define(code.edited(change))
        if keeps_state or rehearsal.at_import:
            with Steps(ENDLESS_FACTOR * STEPS_PER_RUN, code.paths):
                rehearsal.reload()
        caught = any(
            result.trouble and (result.test not in idle or is_assertion(result.trouble["detail"]))
            for result, _ in _counted(rehearsal, used, limit)
        )
        rehearsal.tidy()
        rehearsal.seen["caught"].append(caught or bool(rehearsal.broken.keys() - failing))


def _counted(
    rehearsal: Rehearsal, tests: Collection[str], limit: int
) -> Iterator[tuple[Result, int]]:
    """Yield each result with its steps. A test that takes more than `limit` fails."""
    results = rehearsal.results(tests)
    while True:
        with Steps(limit, program().paths) as steps:
            result = next(results, None)
        if result is None:
            return
        yield result, steps.used
