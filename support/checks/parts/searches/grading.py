"""Grades one search: runs the cases, charges each violation to its checks, and names its cause."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from support.checks import Context, Mistake, Outcome, Probe, Verdict
from support.checks.parts.searches import own_cases
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.charging import Charges
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.evidence import Evidence
from support.checks.parts.searches.explain import explain
from support.checks.parts.searches.mistakes import shows
from support.checks.parts.searches.other_algorithms import other_algorithm, scaled_down
from support.checks.parts.searches.rules import Violation, Violations, judge
from support.checks.parts.searches.run import Algorithm, Run, read_run
from support.checks.parts.searches.scheduling import run_checks
from support.checks.parts.searches.shrink import shrink
from support.checks.parts.searches.snippet import as_test
from support.checks.parts.searches.task import SEARCH
from support.checks.student import StudentCode
from support.checks.trouble import Trouble
from support.problem import STATISTICS

LOCAL_NOTE = "The grader also runs random cases that you have not seen."
MOST_DRAWINGS = 2  # of failures that have no name


class Failure(NamedTuple):
    run: Run
    violation: Violation
    home: SearchCheck  # whose case it is


def grade_search(
    context: Context,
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
        return [replace(Verdict.troubled(results), repairable=False)] * len(checks)

    charges = Charges(checks, results[checks[0]])
    charged: dict[SearchCheck, list[Failure]] = {check: [] for check in checks}
    for home, judged in results.items():
        for run, violations in judged.items():
            for violation in charges.judge(run, violations).values():
                for check in charges.against(run, violation, home):
                    charged[check].append(Failure(run, violation, home))
    if not any(charged.values()):
        return [Verdict()] * len(checks)

    evidence = Evidence({r: v for runs in results.values() for r, v in runs.items() if not r.after})
    causes = Causes(student, mistakes, evidence, charges)
    verdicts = [causes.verdict(check, charged[check]) for check in checks]
    if may_be_another and (other := other_algorithm(evidence)):
        on_order = verdicts[checks.index(charges.owners.get("order", checks[0]))]
        return scaled_down(other, algorithm, verdicts, on_order)
    return verdicts


def _cases(context: Context, checks: Sequence[SearchCheck]) -> dict[SearchCheck, list[Case]]:
    seeds = [str(seed) for seed in ("public", context.seed) if seed is not None]
    cases = {check: check.cases(seeds) for check in checks}
    by_id = {check.id: check for check in checks}
    for case in map(own_cases.read, context.settings.cases):
        cases[by_id.get(own_cases.check_for(case), checks[0])] += [case, case.mirrored()]
    return cases


@dataclass
class Causes:
    """Tells which mistake lies behind the failures of each check."""

    student: StudentCode  # on which a random case is shrunk
    mistakes: Sequence[Mistake]
    evidence: Evidence
    charges: Charges
    known: dict[Hashable, Verdict] = field(default_factory=dict)  # the first of each cause

    def verdict(self, check: SearchCheck, failures: list[Failure]) -> Verdict:
        if not failures:
            return Verdict()
        # Named cases come first, in their own order, which puts the clearest first.
        failures = sorted(failures, key=lambda f: len(f.run.case.edges) * f.run.case.is_random)
        shown = (m for m in self.mistakes if any(_shows(m, failure) for failure in failures))
        mistake = next((mistake for mistake in shown if mistake.proven_by(self.evidence)), None)
        first = next(failure for failure in failures if not mistake or _shows(mistake, failure))
        cause = (first.run.algorithm.label, mistake.id if mistake else _cause(first))
        if cause in self.known and first.run.case.is_large:
            return self.known[cause]

        # The example, and the largest of the small cases, which fewer edits pass by luck.
        small = [failure for failure in failures if not failure.run.case.is_large]
        chosen = dict.fromkeys((first, *sorted(small, key=lambda f: len(f.run.case.edges))[-1:]))
        probes = tuple(self._probe(check, failure) for failure in chosen)
        verdict = replace(Verdict.of(mistake, ""), example=first.run, probes=probes, cause=cause)
        in_full = bool(mistake) or len(self.known) < MOST_DRAWINGS
        verdict = replace(verdict, explain=partial(self._explain, verdict, check, first, in_full))
        self.known.setdefault(cause, verdict)
        return verdict

    def _explain(
        self, verdict: Verdict, check: SearchCheck, failure: Failure, in_full: bool
    ) -> Verdict:
        (run, violation, home), mistake = failure, verdict.mistake
        if not in_full:
            return replace(verdict, text=f"On one of the cases: {violation.text}")
        if run.case.is_random:
            alike = partial(fails_alike, run, violation.rule, mistake, judge=self.charges.judge)
            run = shrink(self.student, run, alike)
            violation = self.charges.judge(run)[violation.rule]
        crash = run.trouble if violation.rule == "answer" else None
        return replace(
            verdict,
            text=explain(run, violation, mistake),
            diagnosis=verdict.diagnosis or (crash.kind if crash else None),
            example=run,
            printed=run.printed,
            probes=(self._probe(check, Failure(run, violation, home)), *verdict.probes[1:]),
            test=as_test(run, violation),
            frames=crash.frames if crash else (),
        )

    def _probe(self, check: SearchCheck, failure: Failure) -> Probe:
        algorithm, case = failure.run.algorithm, failure.run.case

        def passes(outcomes: list[Outcome]) -> bool:
            run = read_run(algorithm, case, outcomes[-1])
            clear = self.charges.clears(run, failure.home, check)
            return clear and not (failure.run.after and judge(run).keys() - {"answer"})

        cases = (*failure.run.after, case)
        size = sum(len(each.edges) + sum(map(len, each.edges.values())) for each in cases)
        each = 50 if failure.violation.rule == "scan" else 300 if case.is_large else 100
        steps = (1_500 + size * each) * min(algorithm.patience, 10)
        inputs = [algorithm.call | {"case": each.to_json()} for each in cases]
        return Probe(SEARCH, inputs, passes, steps, STATISTICS)


def fails_alike(
    original: Run,
    rule: str,
    mistake: Mistake | None,
    run: Run,
    judge: Callable[[Run], Violations] = judge,
) -> bool:
    broken = judge(run)
    troubles = {attempt.trouble and attempt.trouble.kind for attempt in (original, run)}
    return rule in broken and len(troubles) == 1 and (not mistake or shows(mistake, run, broken))


def _shows(mistake: Mistake, failure: Failure) -> bool:
    return shows(mistake, failure.run, [failure.violation.rule])


def _cause(failure: Failure) -> Hashable:
    """Failures without a name count as one if they break the same rule in the same way."""
    run, violation, _ = failure
    if run.trouble and violation.rule == "answer":
        return run.trouble.kind, run.trouble.frames
    return violation.rule, violation.kind
