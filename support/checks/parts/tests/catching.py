"""Runs the student's valid tests on their own code with one edit after another.

By now this process cannot write, delete or start anything, and so neither can a test.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator

from support.checks.diagnosis.patch import program
from support.checks.parts.tests.assertions import is_assertion
from support.checks.parts.tests.limit import over_budget
from support.checks.parts.tests.local_session import LocalSession, OneTest

# A step is a line of the student's code.
STEPS_PER_RUN = 150_000  # the longest tests are left out, until the rest fit
ENDLESS_STEPS, ENDLESS_FACTOR = 5_000, 10  # over what a test takes without an edit


def find_catches(session: LocalSession) -> None:
    code, valid = program(), session.given["valid"]
    session.reload()
    usual = {
        result.test: steps
        for result, steps in _counted(session, valid, STEPS_PER_RUN)
        if result.outcome == "passed"
    }
    used = usual.keys() - over_budget(usual, STEPS_PER_RUN)
    session.seen.update(caught=[], unused=[test for test in valid if test not in used])
    limit = ENDLESS_STEPS + ENDLESS_FACTOR * max(map(usual.__getitem__, used), default=0)
    idle, failing = set(session.idle_tests()), set(session.broken)
    keeps_state = any(result.trouble for result in session.results(used))
    for change in session.given["changes"]:
        code.define(change)
        if keeps_state or session.at_import:
            with code.tracer(ENDLESS_FACTOR * STEPS_PER_RUN):
                session.reload()
        caught = any(
            result.trouble and (result.test not in idle or is_assertion(result.trouble.detail))
            for result, _ in _counted(session, used, limit)
        )
        session.tidy()
        session.seen["caught"].append(caught or bool(session.broken.keys() - failing))


def _counted(
    session: LocalSession, tests: Collection[str], limit: int
) -> Iterator[tuple[OneTest, int]]:
    """Yield each result with its steps. A test that takes more than `limit` fails."""
    results = session.results(tests)
    while True:
        with program().tracer(limit) as tracer:
            result = next(results, None)
        if result is None:
            return
        yield result, tracer.steps
