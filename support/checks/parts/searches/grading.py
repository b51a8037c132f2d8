"""Grades one search: runs the cases, charges each fault to its checks, and explains it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from support.checks.part import Context
from support.checks.parts.searches import own_cases
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.charging import Charges
from support.checks.parts.searches.check import SearchCheck
from support.checks.parts.searches.evidence import Evidence
from support.checks.parts.searches.explain import explain
from support.checks.parts.searches.mistakes import Mistake
from support.checks.parts.searches.rivals import as_rival, rival_of
from support.checks.parts.searches.rules import Fault, Faults, judge
from support.checks.parts.searches.run import Algorithm, Run, read_run
from support.checks.parts.searches.running import run_checks
from support.checks.parts.searches.shrink import shrink
from support.checks.parts.searches.task import SEARCH
from support.checks.report import paragraph
from support.checks.student import Outcome, StudentCode
from support.checks.trouble import Trouble
from support.checks.verdict import Guess, Probe, Verdict

__all__ = ["LOCAL_NOTE", "SearchCheck", "grade_search"]

LOCAL_NOTE = "The grader also runs random cases that you have not seen."
MOST_DRAWINGS = 2  # of failures that have no name


class Failure(NamedTuple):
    run: Run
    fault: Fault
    home: SearchCheck  # whose case it is


def grade_search(
    context: Context,
    part: str,
    algorithm: Algorithm,
    checks: Sequence[SearchCheck],
    mistakes: Sequence[Mistake],
    may_be_another: bool = True,
) -> list[Verdict]:
    """Return a verdict for each check. `mistakes` are those that may be named, likeliest first."""
    student = context.student(algorithm.file)
    student.start()
    results = run_checks(student, algorithm, _cases(context, checks))
    if isinstance(results, Trouble):
        return [Verdict.troubled(results)] * len(checks)

    charges = Charges(checks, results[checks[0]])
    charged: dict[SearchCheck, list[Failure]] = {check: [] for check in checks}
    for home, judged in results.items():
        for run, faults in judged.items():
            for fault in charges.judge(run, faults).values():
                for check in charges.against(run, fault, home):
                    charged[check].append(Failure(run, fault, home))
    if not any(charged.values()):
        return [Verdict()] * len(checks)

    evidence = Evidence({r: f for runs in results.values() for r, f in runs.items() if not r.after})
    explainer = Explainer(
        student if context.explaining else None, part, mistakes, evidence, charges
    )
    verdicts = [explainer.verdict(check, charged[check]) for check in checks]
    if may_be_another and (rival := rival_of(evidence)):
        on_order = verdicts[checks.index(charges.owners.get("order", checks[0]))]
        verdicts = as_rival(rival, algorithm, verdicts, on_order)
        if context.explaining:  # it is never a slip, though an edit that leads to it must be caught
            return [replace(verdict, probes=()) for verdict in verdicts]
    return verdicts


def _cases(context: Context, checks: Sequence[SearchCheck]) -> dict[SearchCheck, list[Case]]:
    seeds = [str(seed) for seed in ("public", context.seed) if seed is not None]
    cases = {check: check.cases(seeds) for check in checks}
    by_id = {check.id: check for check in checks}
    for case in map(own_cases.read, context.settings.cases):
        cases[by_id.get(own_cases.check_for(case), checks[0])] += [case, case.mirrored()]
    return cases


@dataclass
class Explainer:
    """Words the failures of one search, each cause once."""

    student: StudentCode | None  # on which to shrink a random case, if that is wanted
    part: str
    mistakes: Sequence[Mistake]
    evidence: Evidence
    charges: Charges
    told: dict[str, Verdict] = field(default_factory=dict)  # by cause

    def verdict(self, check: SearchCheck, failures: list[Failure]) -> Verdict:
        if not failures:
            return Verdict()
        # Named cases come first, in their own order, which puts the clearest first.
        failures = sorted(failures, key=lambda f: len(f.run.case.edges) * f.run.case.is_random)
        shown = (m for m in self.mistakes if any(_shows(m, failure) for failure in failures))
        mistake = next((mistake for mistake in shown if mistake.proven_by(self.evidence)), None)
        first = next(failure for failure in failures if not mistake or _shows(mistake, failure))
        cause = mistake.id if mistake else _cause(first)
        told = self.told.get(cause) or self._explained(first, mistake)
        if self.told.setdefault(cause, told) is told and not told.probes:
            first = first._replace(run=told.example)  # which may have been shrunk
        if (mistake and mistake.never_a_slip) or (told.probes and first.run.case.is_large):
            return told
        # The example, and the largest of the small cases, which fewer edits pass by luck.
        small = [failure for failure in failures if not failure.run.case.is_large]
        chosen = dict.fromkeys((first, *sorted(small, key=lambda f: len(f.run.case.edges))[-1:]))
        probes = tuple(self._probe(check, failure) for failure in chosen)
        self.told[cause] = replace(told, probes=probes)
        return self.told[cause]

    def _explained(self, failure: Failure, mistake: Mistake | None) -> Verdict:
        run, fault, _ = failure
        if not mistake and len(self.told) >= MOST_DRAWINGS:
            return Verdict(0, f"On one of the cases: {fault.text}", example=run)
        if self.student and run.case.is_random:
            alike = partial(fails_alike, run, fault.rule, mistake, judge=self.charges.judge)
            run = shrink(self.student, run, alike)
            fault = self.charges.judge(run)[fault.rule]
        verdict = Verdict(0, explain(run, fault, mistake, self.part), None, {}, run, run.printed)
        if not mistake:
            crash = run.trouble.kind if run.trouble and fault.rule == "answer" else None
            return replace(verdict, diagnosis=crash)
        guess = Guess(paragraph(mistake.hint), re.compile(mistake.mended_at).search)
        return replace(verdict, diagnosis=mistake.id, guess=guess)

    def _probe(self, check: SearchCheck, failure: Failure) -> Probe:
        algorithm, case = failure.run.algorithm, failure.run.case

        def passes(outcomes: list[Outcome]) -> bool:
            run = read_run(algorithm, case, outcomes[-1])
            clear = self.charges.clears(run, failure.home, check)
            return clear and not (failure.run.after and judge(run).keys() - {"answer"})

        cases = (*failure.run.after, case)
        size = sum(len(each.edges) + sum(map(len, each.edges.values())) for each in cases)
        each = 50 if failure.fault.rule == "scan" else 300 if case.is_large else 100
        steps = (1_500 + size * each) * min(algorithm.patience, 10)
        return Probe(SEARCH, [algorithm.call | {"case": c.to_json()} for c in cases], passes, steps)


def fails_alike(
    original: Run,
    rule: str,
    mistake: Mistake | None,
    run: Run,
    judge: Callable[[Run], Faults] = judge,
) -> bool:
    faults = judge(run)
    troubles = {attempt.trouble and attempt.trouble.kind for attempt in (original, run)}
    return rule in faults and len(troubles) == 1 and (not mistake or mistake.shows(run, faults))


def _shows(mistake: Mistake, failure: Failure) -> bool:
    return mistake.shows(failure.run, {failure.fault.rule: failure.fault})


def _cause(failure: Failure) -> str:
    """Failures without a name count as one if they differ only in their states and figures."""
    run, fault, _ = failure
    if run.trouble and fault.rule == "answer":
        return run.trouble.kind + run.trouble.where
    names = {str(state) for state in run.case.edges}
    return " ".join(w for w in re.findall(r"[A-Za-z_]\w*", fault.text) if w not in names)


def __getattr__(name: str) -> str:
    """Give LOCAL_NOTE under its released name, which names a site that a course may not use."""
    if not name.startswith("ONLY_GRADE"):
        raise AttributeError(name)
    return LOCAL_NOTE
