"""Grades one search: runs each check's cases, and charges every fault to one check."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from random import Random

from support.checks.part import Check, Context, Verdict
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.evidence import Evidence, is_edge_case
from support.checks.parts.searches.explain import explain
from support.checks.parts.searches.generated import Family
from support.checks.parts.searches.mistakes import SEARCHING, Mistake, stopped_by
from support.checks.parts.searches.rules import Fault, Faults, judge
from support.checks.parts.searches.run import Algorithm, Run, perform, performing
from support.checks.parts.searches.shrink import shrink
from support.checks.student import StudentCode
from support.checks.trouble import HANGS, Trouble

Failure = tuple[Run, Fault]

LOCAL_NOTE = "The grader also runs random cases that you have not seen."
NOT_RUNNABLE = {"not-written", "missing", "syntax", "python-2", "encoding", "missing-import"}


@dataclass(frozen=True)
class SearchCheck(Check):
    """A check answers for a valid result on its own cases, and for its `rules` on all cases."""

    named: tuple[Case, ...] = ()
    random: tuple[tuple[Family, int], ...] = ()
    rules: tuple[str, ...] = ()

    def cases(self, seeds: Sequence[str]) -> list[Case]:
        cases = [*self.named, *(case.mirrored() for case in self.named if _branches(case))]
        for seed in seeds:
            for family, count in self.random:
                rng = Random(f"{seed} {self.title} {family.__name__}")
                cases += [family(rng) for _ in range(count)]
        return cases


def grade_search(
    context: Context,
    part: str,
    algorithm: Algorithm,
    checks: Sequence[SearchCheck],
    mistakes: Sequence[Mistake],
) -> list[Verdict]:
    student = context.student(algorithm.file)
    student.start()
    seeds = [f"{seed} {algorithm.name}" for seed in ("public", context.seed) if seed is not None]
    owners = {rule: check for check in checks for rule in check.rules}
    cases = {check.title: check.cases(seeds) for check in checks}
    charged: dict[str, list[Failure]] = {check.title: [] for check in checks}
    apart = False
    # State kept between calls would spoil every other check. So that check goes first, and if it
    # fails, each later case gets a process of its own.
    ordered = sorted(checks, key=lambda check: "afresh" not in check.rules)
    together = _try_together(student, algorithm, [cases[check.title] for check in ordered])
    judged: dict[Run, Faults] = {}
    for check in ordered:
        if together:
            results = together.pop(0)
        else:
            results = {
                r: judge(r) for r in performing(student, algorithm, cases[check.title], apart)
            }
        runs = list(results)
        if (trouble := runs[0].trouble) and _cannot_run(student, trouble):
            return [Verdict.troubled(trouble)] * len(checks)
        for run, faults in results.items():
            if (
                "afresh" in check.rules
                and run is not runs[0]
                and _fails_only_after_other_calls(student, run, faults)
            ):
                apart, first = True, next(iter(faults.values()))
                faults = {"afresh": Fault("afresh", f"On a later call: {first.text}")}
            else:
                judged[run] = faults
            for rule, fault in faults.items():
                own_difficulty = (
                    is_edge_case(run.case) and run.case.state_type == "plain" and rule in SEARCHING
                )
                charged[(check if own_difficulty else owners.get(rule, check)).title].append(
                    (run, fault)
                )
    named = {case.name for check in checks for case in check.named}
    evidence, told = Evidence(judged), dict[str, Verdict]()

    def verdict(failures: list[Failure]) -> Verdict:
        # Named cases come first, in their own order, which puts the clearest first.
        failures.sort(key=lambda pair: len(pair[0].case.edges) * (pair[0].case.name not in named))
        shown = (m for m in mistakes if any(m.shows(run, {f.rule: f}) for run, f in failures))
        mistake = next((mistake for mistake in shown if mistake.proven_by(evidence)), None)
        run, fault = next(
            (r, f) for r, f in failures if not mistake or mistake.shows(r, {f.rule: f})
        )
        cause = mistake.id if mistake else fault.text
        if cause not in told and not mistake and len(told) >= 2:
            told[cause] = Verdict(0, fault.text)  # enough drawings for one report
        elif cause not in told:
            if run.case.name not in named:
                run = shrink(student, run, partial(fails_alike, run, fault.rule, mistake))
                fault = judge(run)[fault.rule]
            crash = run.trouble.kind if run.trouble and fault.rule == "answer" else None
            text = explain(run, fault, mistake.hint if mistake else "", part)
            told[cause] = Verdict(0, text, mistake.id if mistake else crash, example=run)
        return told[cause]

    return [verdict(failures) if failures else Verdict() for failures in charged.values()]


def _try_together(
    student: StudentCode, algorithm: Algorithm, groups: list[list[Case]]
) -> list[dict[Run, Faults]]:
    """Run every check's cases in one process, which is much faster than a process for each.

    Return the judged runs of the checks before the first fault. From there on each check has to
    run alone, so that one failure cannot cause another. Only a hang is not waited for twice.
    """
    runs = performing(student, algorithm, [case for group in groups for case in group])
    finished: list[dict[Run, Faults]] = []
    for group in groups:
        judged = {run: judge(run) for run in islice(runs, len(group))}
        if failing := next((run for run, faults in judged.items() if faults), None):
            if stopped_by(failing, *HANGS):
                finished.append(judged)
            break
        if len(judged) < len(group):
            break
        finished.append(judged)
    deque(runs, maxlen=0)  # the worker has to be heard out
    return finished


def _cannot_run(student: StudentCode, trouble: Trouble) -> bool:
    """Say whether the trouble has nothing to do with any one case."""
    return trouble.kind in NOT_RUNNABLE or trouble in student.import_troubles.values()


def _branches(case: Case) -> bool:
    return any(len(out) > 1 for out in case.edges.values())


def _fails_only_after_other_calls(student: StudentCode, run: Run, faults: Faults) -> bool:
    """Say whether the run has a fault that the same call does not have in a new process."""
    if not faults:
        return False
    [alone] = perform(student, run.algorithm, [run.case], apart=True)
    return bool(faults.keys() - judge(alone).keys())


def fails_alike(original: Run, rule: str, mistake: Mistake | None, run: Run) -> bool:
    faults = judge(run)
    troubles = {attempt.trouble and attempt.trouble.kind for attempt in (original, run)}
    return rule in faults and len(troubles) == 1 and (not mistake or mistake.shows(run, faults))
