"""Advises on a student's tests. We cannot hand out our implementations, so it uses theirs."""

from __future__ import annotations

import textwrap
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import Any

from support.checks import Context, Part, Settings, Task, Verdict
from support.checks.grading.assignment import Assignment
from support.checks.grading.report import WAITING
from support.checks.parts.tests.facade import MODULES
from support.checks.parts.tests.reading import TOO_MANY
from support.checks.parts.tests.review import EXPLANATIONS, NO_TESTS, Reason, Reporter, Review
from support.checks.student import Outcome
from support.checks.text import counted, paragraph, printable
from support.checks.trouble import TROUBLE, Trouble
from support.checks.uploads.names import name_as_test
from support.checks.worker import watchdog

TESTED = ("bfs", "dfs", "astar", "puzzle")
MOST_STOPS = 3  # tests that hang or crash, after each of which the rest are run again
MOST_FAILURES = 10  # on their own code, to list
SLOWER = 2  # a test may take so many times as long here as on the grader
STARTING_SECONDS = 20  # pytest itself can be slow to start
REPORTER = Reporter()
NOT_ALL_FAULTS = (
    "The grader plants other faults, often subtler, and for more of the promises. "
    "Go through the assignment and the docstrings, and write a test for each promise."
)


def run_stage(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Runs in the worker, which alone imports pytest."""
    watchdog.progress(STARTING_SECONDS)
    from support.checks.parts.tests.local_session import LocalSession

    LocalSession(given, seen).perform()


# Each stage sends only some of these.
SEEN: dict[str, Any] = dict.fromkeys(("valid", "idle", "skipped", "large", "unused"), ([str], None))
SEEN |= {"running": str, "too_many": bool, "uncollected": (str, None), "caught": ([bool], None)}
SEEN["failures"] = ([{"test": str, "trouble": TROUBLE, "freedoms": [str]}], None)
STAGE = Task(run_stage, SEEN)


class GaveUp(Exception):
    """The tests cannot be run to the end. The argument is the verdict that says why."""


def guide(context: Context, with_faults: bool) -> list[Verdict | None]:
    stopped: dict[str, Trouble] = {}
    try:
        own, _ = _review(context, "own code", stopped, [])
        if not (own.valid or own.invalid or own.statements):
            return [_on_own_code(own), None, None]
        correct, stopped_on_own = _correct_parts(context), list(stopped)
        review, large = _review(context, "freedoms", stopped, list(correct))
    except GaveUp as gave_up:
        return [gave_up.args[0], None, None]
    unchecked = [n for n in TESTED if n in context.settings.written and n not in correct]
    for test in stopped_on_own if unchecked else ():
        del review.failing[test]  # the fault may lie in their code
    verdicts = [_on_own_code(own), _on_freedoms(review, list(correct), unchecked, large)]
    if not (review.valid and correct):
        return [*verdicts, None]
    if not with_faults:
        return [*verdicts, Verdict(text="To see this, run: python lab.py check tests")]
    return [*verdicts, _on_faults(context, correct, sorted(review.valid), list(stopped))]


def _review(
    context: Context, stage: str, stopped: dict[str, Trouble], correct: list[str]
) -> tuple[Review, list[str]]:
    """Return the review of a stage, and the tests that were too large for it.

    A test that hangs or crashes is added to `stopped`, and the rest are run again.
    """
    while (outcome := _run(context, stage, correct=correct, left_out=list(stopped))).trouble:
        running = outcome.seen["running"]
        if not running or running in stopped:
            raise GaveUp(Verdict.troubled(outcome.trouble, REPORTER.test(running or "")))
        stopped[running] = outcome.trouble
        if len(stopped) >= MOST_STOPS:
            ending = f"{_failures(stopped)}\n\nWe could not run the rest of your tests."
            raise GaveUp(Verdict(0, f"These did not finish:\n{ending}", outcome.trouble.kind))
    seen: dict[str, Any] = {key: value or [] for key, value in outcome.seen.items()}
    if seen["too_many"]:
        raise GaveUp(Verdict(0, paragraph(TOO_MANY), "too-many-tests"))
    review = Review(set(seen["valid"]), set(seen["idle"]), set(seen["skipped"]))
    review.uncollected = printable(seen["uncollected"] or "", 5_000)
    for each in seen["failures"]:
        reason = Reason(Trouble.reported(each["trouble"]), each["freedoms"])
        review.failing.setdefault(each["test"], []).append(reason)
    review.failing |= {test: [Reason(trouble)] for test, trouble in stopped.items()}
    return review, seen["large"]


def _on_own_code(review: Review) -> Verdict:
    """Say what pytest would. It may find a module that we refuse: the next check names those."""
    troubles = {test: review.failing[test][0].trouble for test in review.invalid}
    failed = {test: why for test, why in troubles.items() if why.kind != "missing-import"}
    blocks, passed = REPORTER.catching_nothing(review), len(review.valid)
    if failed:
        blocks.insert(0, f"{passed} passed, and {len(failed)} did not:\n{_failures(failed)}")
    elif passed:
        blocks.insert(0, f"{passed} passed.")
    elif not (review.invalid or review.unwritten):
        blocks.insert(0, paragraph(NO_TESTS))
    not_begun = review.unwritten and not (passed or review.invalid or review.uncollected)
    text = "\n\n".join(blocks) or "They import a module that the grader does not have."
    raising = (f.file for t in review.unwritten for f in review.failing[t][0].trouble.frames[-1:])
    diagnosis = "not-written" if any(map(name_as_test, raising)) else WAITING
    return Verdict(bool(passed and not failed), text, diagnosis if not_begun else None)


def _failures(failed: dict[str, Trouble]) -> str:
    lines = []
    for test, why in list(failed.items())[:MOST_FAILURES]:
        what = why.detail.partition(":")[0] if why.kind == "error" else why.message
        what = EXPLANATIONS["timeout"] if why.kind == "timeout" else what
        lines.append(paragraph(f"{REPORTER.test(test)}: {what}").replace("\n", "\n  "))
    return textwrap.indent("\n".join(lines), "  ") + "\nRun `pytest` for details."


def _on_freedoms(
    review: Review, correct: list[str], unchecked: list[str], large: list[str]
) -> Verdict:
    blocks = REPORTER.failing(review)
    if correct:
        found = counted(len(review.invalid), "test") if review.invalid else "no test"
        intro = (
            "The assignment lets correct code differ in some ways, so we ran your tests on other "
            f"correct versions of your {', '.join(correct)}. We found {found} that would be "
            "invalid."
        )
        blocks.insert(0, paragraph(intro))
    if unchecked:
        parts = ", ".join(unchecked)
        blocks += [paragraph(f"Tests of {parts} can be tried once that code passes its checks.")]
    if large:
        blocks += [paragraph(f"These are too large for us to check: {REPORTER.names(large)}.")]
    invalid = {test: next(iter(review.failing[test][0].freedoms), "") for test in review.invalid}
    return Verdict(not invalid, "\n\n".join(blocks), data={"invalid": invalid})


def _correct_parts(context: Context) -> dict[str, Part]:
    """Find the parts, given ones too, that pass their checks."""
    correct = {}
    for name in TESTED:
        with suppress(ModuleNotFoundError):  # it is not in this handout
            part: Part = import_module(f"support.checks.parts.{name}").PART
            if part.file in context.submission.files:
                verdicts = part.grade(replace(context, settings=Settings()))
                if all(verdict.credit >= 1 for verdict in verdicts if verdict):
                    correct[name] = part
    context.clock.hangs = context.clock.unreported_hangs = 0  # those were not the tests' doing
    return correct


def _run(context: Context, stage: str, **given: Any) -> Outcome:
    submission, limits = context.submission, context.limits
    context.close()
    student = context.student(None)
    for file in (f"{module}.py" for module in MODULES):
        if file in submission.files:
            student.use(file)
    own = [name for name in context.settings.written if name not in TESTED]  # the course's parts
    given |= {
        "stage": stage,
        "own": [Assignment.load().files.get(name) for name in own],
        "graded": submission.files | submission.staged,
        "seconds": SLOWER * limits.test_seconds,
    }
    try:
        return student.run(STAGE, [given], scale=120)[0]
    finally:
        student.close()  # its modules are no longer the student's


def _on_faults(
    context: Context, correct: dict[str, Part], valid: list[str], left_out: list[str]
) -> Verdict:
    """Name the promises that a fault broke unnoticed. A count would be mistaken for a score."""
    from support.checks.parts.tests.faults import faults_of

    written = [name for name in correct if name in context.settings.written]
    faults = [fault for name in written for fault in faults_of(name, correct[name], context)]
    changes = [fault.edit.change for fault in faults]
    outcome = _run(context, "faults", correct=[], left_out=left_out, valid=valid, changes=changes)
    tried = dict(zip(faults, outcome.seen["caught"] or [], strict=False))
    if not tried:
        why = outcome.trouble or "We found no small change that breaks your code."
        return Verdict(text=f"We could not try this.\n{why}")
    missed = [fault for fault in tried if not tried[fault]]
    found = (
        "missed some, so they seem not to cover these promises:" if missed else "caught them all."
    )
    blocks = [paragraph(f"We planted small faults in copies of your code. Your tests {found}")]
    for part in dict.fromkeys(fault.part for fault in missed):
        some = [fault for fault in missed if fault.part == part]
        promises = [f"* {promise}" for promise in dict.fromkeys(fault.fails for fault in some)]
        example = f"For example, no test notices this change to {some[0].diff()}"
        blocks.append(f"{part}\n" + textwrap.indent("\n".join([*promises, example]), "  "))
    if unused := outcome.seen["unused"]:
        why = "Not used here, because they take long or write files"
        blocks.append(paragraph(f"{why}: {REPORTER.names(unused)}."))
    blocks.append(paragraph(NOT_ALL_FAULTS))
    data = {"caught": sum(tried.values()), "tried": len(tried)}
    return Verdict(any(tried.values()), "\n\n".join(blocks), data=data)
