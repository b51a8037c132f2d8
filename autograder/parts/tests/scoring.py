"""Decides which tests are valid, and which faults they caught."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from autograder.parts.tests.implementations import REFERENCE, Implementation
from autograder.parts.tests.running import Suite, Trial
from support.checks.trouble import Trouble

SPOT_CHECKS = 3  # correct implementations run a second time, and as many faulty ones


@dataclass(frozen=True)
class Invalid:
    reason: str  # "fails", "pins", "slow" or "flaky"
    trouble: Trouble | None = None
    freedom: str = ""


@dataclass
class Findings:
    valid: set[str] = field(default_factory=set)
    idle: set[str] = field(default_factory=set)  # valid, but without an assertion
    invalid: dict[str, Invalid] = field(default_factory=dict)
    caught: dict[str, str] = field(default_factory=dict)  # fault -> the first test to catch it
    unfinished: bool = False


def examine(
    suite: Suite, correct: Sequence[Implementation], faulty: Sequence[Implementation]
) -> Findings:
    findings, rng = Findings(), Random(f"{suite.context.seed} order")
    trials = {REFERENCE: suite.run(REFERENCE)}
    findings.invalid = {
        test: Invalid("fails", why) for test, why in trials[REFERENCE].failed.items()
    }
    findings.invalid |= dict.fromkeys(_over_budget(trials[REFERENCE], suite), Invalid("slow"))
    suite.left_out |= findings.invalid.keys()
    if not trials[REFERENCE].passed.keys() - findings.invalid.keys():
        return findings

    def run_all(some: Sequence[Implementation]) -> dict[Implementation, Trial]:
        """Run in a secret order. A test that hangs on correct code is not waited for again."""
        done = {}
        for implementation in rng.sample(some, len(some)):
            trial = suite.run(implementation, to_the_end=implementation in correct)
            if suite.context.clock.expired:
                findings.unfinished = True
                break
            done[implementation] = trial
            suite.left_out.update(trial.stopped if implementation in correct else ())
        return done

    trials |= run_all([each for each in (*correct, *faulty) if each is not REFERENCE])
    for implementation in filter(trials.__contains__, correct):
        for test, why in trials[implementation].failed.items():
            findings.invalid.setdefault(test, Invalid("pins", why, implementation.about))
    # Seeds do not reach the clock or the process id, so failures are checked for repeatability: a
    # few at first, mixed with correct runs so that the second round tells a test nothing.
    failing = [
        each
        for each in faulty
        if each in trials and trials[each].failed.keys() - findings.invalid.keys()
    ]
    sample = [
        each
        for some in (failing, correct)
        for each in rng.sample(some, min(SPOT_CHECKS, len(some)))
    ]
    if failing and (flaky := _disagreements(trials, run_all(sample))):
        for _ in range(2):
            flaky |= _disagreements(trials, run_all(list(trials)))
        findings.invalid |= dict.fromkeys(sorted(flaky), Invalid("flaky"))
    passed = {test for each in correct if each in trials for test in trials[each].passed}
    findings.valid = passed - findings.invalid.keys()
    findings.idle = findings.valid & suite.idle
    for implementation in filter(trials.__contains__, faulty):
        catchers = (t for t in trials[implementation].failed if _counts(t, findings, passed))
        if catcher := next(catchers, None):
            findings.caught[implementation.name] = catcher
    return findings


def _counts(test: str, findings: Findings, passed: set[str]) -> bool:
    """Say whether a failure of `test` on faulty code is a catch."""
    checking = findings.valid - findings.idle
    if test in passed or test in findings.invalid:
        return test in checking
    # A file that fails to import, or a parameter, only with the faulty code. It answers to the
    # record of its relatives on correct code.
    family = test.partition("[")[0] + ("[" if "::" in test else "::")
    related = any(other.startswith(family) for other in checking)
    return related and not any(
        other.startswith(family) for other in findings.invalid if "::" in test
    )


def _over_budget(trial: Trial, suite: Suite) -> list[str]:
    """Return the slowest tests, as many as must go for the rest to fit the suite's allowance."""
    slowest, total = [], 0.0
    for test in sorted(trial.passed, key=trial.passed.__getitem__):
        total += max(trial.passed[test], 0)
        if total > suite.context.limits.suite_seconds:
            slowest.append(test)
    return slowest


def _disagreements(
    first: dict[Implementation, Trial], again: dict[Implementation, Trial]
) -> set[str]:
    """Return the tests that passed and failed on the same code. A timeout proves nothing."""
    return {
        test
        for each in first.keys() & again.keys()
        for one, other in ((first[each], again[each]), (again[each], first[each]))
        for test in one.failed
        if test not in one.stopped and (test in other.passed or test in other.skipped)
    }
