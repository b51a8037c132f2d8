"""Decides which tests are valid, and which faults they caught."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random

from autograder.parts.tests.implementations import CORRECT, DECOYS, REFERENCE, Implementation
from autograder.parts.tests.suite_runner import Suite, SuiteRun
from support.checks.parts.tests import review
from support.checks.parts.tests.review import STATEMENT, Comparison, Reason, Review
from support.checks.trouble import Trouble

SPOT_CHECKS = 3  # correct implementations run a second time, and as many faulty ones
DISGUISES = 4  # in which a fault may be caught again, after a false alarm
MOST_LUCKY = 2  # catches that need not be repeated: an honest test may depend on an order

Trials = dict[Implementation, SuiteRun]
RunAll = Callable[[Sequence[Implementation]], Trials]


@dataclass
class SuiteReport(Review):
    caught: dict[str, str] = field(default_factory=dict)  # fault -> the first test to catch it
    false_alarms: int = 0  # decoys on which a valid test failed
    lucky: list[str] = field(default_factory=list)  # faults whose catch does not count
    unfinished: bool = False
    too_many: bool = False


def examine(
    suite: Suite, correct: Sequence[Implementation], faulty: Sequence[Implementation]
) -> SuiteReport:
    report, rng = SuiteReport(), Random(f"{suite.context.seed} order")
    trials = {REFERENCE: (first := suite.run(REFERENCE))}
    slow = review.over_budget(first.seconds, suite.context.limits.suite_seconds, first.failed)
    hopeless = [test for test, why in first.failed.items() if not _may_vary(why)]
    suite.left_out |= {*slow, *first.stopped, *hopeless}

    def run_all(some: Sequence[Implementation]) -> Trials:
        """Run in a secret order. A test that hangs on correct code is not waited for again."""
        done = {}
        for implementation in rng.sample(some, len(some)):
            trial = suite.run(implementation, to_the_end=implementation in correct)
            if suite.context.clock.expired:
                break
            done[implementation] = trial
            suite.left_out.update(trial.stopped if implementation in correct else ())
        return done

    decoys = DECOYS if faulty else ()
    # A combination has no edit of its own, and covers the freedoms that it builds on.
    combined = {layer for c in correct if not c.edits for layer in c.layers() if layer.edits}
    flaky, earlier = set[str](), [each for each in correct if each not in combined]
    if first.passed - suite.left_out:
        trials |= run_all([each for each in (*earlier, *faulty, *decoys) if each is not REFERENCE])
        report.unfinished = any(each not in trials for each in faulty)
        flaky = _flaky(trials, earlier, run_all, rng)
    # The rest seldom change a verdict, so they come last, where the deadline may cut them off.
    if any("::" in test for test in (first.passed | first.failed.keys()) - suite.left_out):
        trials |= run_all([each for each in correct if each not in trials])
    on_correct = {each: trials[each] for each in correct if each in trials}
    report.failing = _failures(on_correct)
    report.failing |= {test: [Reason(Trouble("slow"))] for test in slow if test in first.passed}
    report.failing |= {test: [Reason(Trouble("flaky"))] for test in sorted(flaky)}
    passed = {test for trial in on_correct.values() for test in trial.passed}
    report.valid = passed - report.failing.keys()
    report.skipped = first.skipped - passed - report.failing.keys()
    failures = (failure for trial in trials.values() for failure in trial.failed.items())
    asserting = {test for test, why in failures if review.is_assertion(why)}
    report.idle = (report.valid & suite.idle) - asserting
    catchers = {
        each: [test for test in trials[each].failed if _counts(test, report, passed)]
        for each in (*faulty, *decoys)
        if each in trials
    }
    caught = {each: catchers[each] for each in faulty if catchers.get(each)}
    report.false_alarms = sum(bool(catchers.get(each)) for each in decoys)
    if report.false_alarms:
        alarming_first = sorted(decoys, key=lambda each: not catchers.get(each))
        report.lucky = _lucky(caught, alarming_first[:DISGUISES], run_all)
    kept = {each.name: tests[0] for each, tests in caught.items() if each.name not in report.lucky}
    # If most catches were luck, so are the rest: any test fails on a fault that crashes.
    report.caught = kept if len(kept) >= len(report.lucky) else {}
    return report


def _lucky(
    caught: dict[Implementation, list[str]], decoys: Sequence[Implementation], run_all: RunAll
) -> list[str]:
    """Name the faults that were caught by luck: the same tests miss them in every disguise.

    A test that really detects a fault still does when the successors come in another order.
    """
    doubted = list(caught)
    for attempt, decoy in enumerate(decoys):
        again = run_all([each.disguised(decoy.disguise) for each in doubted])
        for each in list(doubted):
            trial = again.get(each.disguised(decoy.disguise))
            is_caught_again = trial and not trial.failed.keys().isdisjoint(caught[each])
            # If the deadline cut a run off, earlier disguises decide. With none, the catch counts.
            if is_caught_again or (not trial and attempt == 0):
                doubted.remove(each)
        if len(doubted) <= MOST_LUCKY:
            return []
    return [each.name for each in doubted]


def _flaky(
    trials: Trials, correct: Sequence[Implementation], run_all: RunAll, rng: Random
) -> set[str]:
    """Find the tests whose results vary, say with the clock, by repeating a few runs.

    The sample includes correct ones, so that a test learns nothing from being run twice. If any
    result differs, all are run again.
    """
    invalid = {test for each in trials if each in correct for test in trials[each].failed}
    failing = [each for each in trials if trials[each].failed.keys() - invalid]
    sample = [
        each
        for some in (failing, correct)
        for each in rng.sample(some, min(SPOT_CHECKS, len(some)))
    ]
    flaky = _disagreements(trials, run_all(sample)) if failing else set()
    for _ in range(2 if flaky else 0):
        flaky |= _disagreements(trials, run_all(list(trials)))
    return flaky


def _failures(on_correct: Trials) -> dict[str, list[Reason]]:
    """Explain each test that fails on correct code, by comparing every run with the reference's."""
    usual = on_correct[REFERENCE].failed
    comparisons: dict[str, list[Comparison]] = {
        test: [] for trial in on_correct.values() for test in trial.failed
    }
    for each, trial in on_correct.items():
        # A course's own entry says what the code does, where ours name a freedom.
        freedom = each.about if each in CORRECT else f"whether the code {each.about}"
        for test in comparisons.keys() & (trial.passed | trial.failed.keys()):
            comparisons[test].append(Comparison(freedom, usual.get(test), trial.failed.get(test)))
    return {test: review.reasons(some) for test, some in comparisons.items()}


def _may_vary(trouble: Trouble) -> bool:
    """Say whether a test that failed so could pass on another implementation."""
    missing = trouble.detail.startswith(("ImportError", "NameError", "FixtureLookupError"))
    return trouble.kind == "error" and not missing


def _counts(test: str, report: SuiteReport, passed: set[str]) -> bool:
    """Say whether a failure of `test` on faulty code is a catch."""
    checking = report.valid - report.idle
    if test in passed or test in report.failing:
        return test in checking
    if STATEMENT.fullmatch(test):  # outside the tests, and it fails only with the faulty code
        return bool(checking)
    # This name never came up with correct code: it is a file that fails to import, or a new
    # parameter. It counts if the other tests of that file or function are all valid.
    family = test.partition("[")[0] + ("[" if "::" in test else "::")
    related = any(other.startswith(family) for other in checking)
    return related and not any(other.startswith(family) for other in report.failing if "::" in test)


def _disagreements(first: Trials, again: Trials) -> set[str]:
    """Return the tests that passed and failed on the same code. A timeout proves nothing."""
    return {
        test
        for each in first.keys() & again.keys()
        for one, other in ((first[each], again[each]), (again[each], first[each]))
        for test in one.failed
        if test not in one.stopped and test not in other.failed
        if test in other.passed or test in other.skipped or STATEMENT.fullmatch(test)
    }
