"""Runs a search on every check's cases, so that no failure causes another."""

from collections import deque
from dataclasses import replace
from itertools import islice

from support.checks.parts.searches.case import Case
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.rules import Violation, Violations, judge
from support.checks.parts.searches.run import Algorithm, Run, perform, performing
from support.checks.student import StudentCode
from support.checks.trouble import NOT_RUNNABLE, Trouble

Judged = dict[Run, Violations]


def run_checks(
    student: StudentCode, algorithm: Algorithm, cases: dict[SearchCheck, list[Case]]
) -> dict[SearchCheck, Judged] | Trouble:
    """Return the judged runs of each check, or the trouble that keeps the search from running.

    State kept between calls would spoil every other check. So that check goes first, and if it
    fails, each later case gets a process of its own.
    """
    ordered = sorted(cases, key=lambda check: "afresh" not in check.rules)
    together = _run_together(student, algorithm, [cases[check] for check in ordered])
    results, apart = {}, False
    for check in ordered:
        if together and not apart:
            judged = together.pop(0)
        else:
            # A process for each case is slow, so half of the random ones are left out.
            own = [c for n, c in enumerate(cases[check]) if not (apart and c.is_random and n % 2)]
            judged = {run: judge(run) for run in performing(student, algorithm, own, apart)}
        if (trouble := next(iter(judged)).trouble) and _cannot_run(student, trouble):
            return trouble
        if "afresh" in check.rules:
            judged = _blaming_earlier_calls(student, judged)
            apart = any("afresh" in violations for violations in judged.values())
        results[check] = judged
    return {check: results[check] for check in cases}


def _run_together(
    student: StudentCode, algorithm: Algorithm, groups: list[list[Case]]
) -> list[Judged]:
    """Run every check's cases in one process, which is much faster than a process for each.

    Return the judged runs of the checks up to the first in which the code was stopped. That may
    have left its global variables half changed, so each later check has to run alone.
    """
    runs = performing(student, algorithm, [case for group in groups for case in group])
    finished: list[Judged] = []
    for group in groups:
        if judged := {run: judge(run) for run in islice(runs, len(group))}:
            finished.append(judged)
        if len(judged) < len(group) or any(run.trouble for run in judged):
            break
    deque(runs, maxlen=0)  # read the remaining replies, so that the worker's pipe is clear
    return finished


def _cannot_run(student: StudentCode, trouble: Trouble) -> bool:
    """Say whether the trouble has nothing to do with any one case."""
    return trouble.kind in NOT_RUNNABLE or trouble in student.import_failures.values()


def _blaming_earlier_calls(student: StudentCode, judged: Judged) -> Judged:
    """Charge to the rule "afresh" each fault that the same call does not have in a new process."""
    blamed: Judged = {}
    for run, violations in judged.items():
        if blamed and violations:
            [alone] = perform(student, run.algorithm, [run.case], apart=True)
            known = {(each.rule, each.kind) for each in judge(alone).values()}
            if new := next((v for v in violations.values() if (v.rule, v.kind) not in known), None):
                run = replace(run, after=tuple(earlier.case for earlier in blamed))
                violations = {
                    "afresh": Violation("afresh", f"On a later call: {new.text}", new.step)
                }
        blamed[run] = violations
    return blamed
