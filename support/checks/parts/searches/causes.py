"""Tells which mistakes lie behind the failures of each check, and makes a verdict of them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from support.checks import Mistake, Outcome, Probe, Verdict
from support.checks.parts.searches import places
from support.checks.parts.searches.charging import Charges, progress
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.evidence import Evidence
from support.checks.parts.searches.explain import explain
from support.checks.parts.searches.mistakes import ENDLESS, stopped_by
from support.checks.parts.searches.rules import Violation, Violations, judge
from support.checks.parts.searches.run import Run, read_run
from support.checks.parts.searches.shrink import shrink, with_small_numbers
from support.checks.parts.searches.snippet import as_test
from support.checks.parts.searches.task import SEARCH
from support.checks.parts.searches.traced import Study
from support.checks.student import StudentCode
from support.checks.text import paragraph
from support.checks.trouble import HANGS, Place
from support.problem import STATISTICS

# These explain no order on a tree.
OFF_TREES = ("never-improves", "priority-not-updated", "overwrites-parent")


class Failure(NamedTuple):
    run: Run
    violation: Violation
    home: SearchCheck  # whose case it is


@dataclass
class Causes:
    student: StudentCode  # on which a random case is shrunk
    mistakes: Sequence[Mistake]
    evidence: Evidence
    charges: Charges
    _proven: dict[Mistake, bool] = field(default_factory=dict)

    def verdict(self, check: SearchCheck, failures: list[Failure]) -> Verdict:
        if not failures:
            return Verdict()
        # Named cases come first, in their own order, which puts the clearest first.
        failures = sorted(failures, key=lambda f: len(f.run.case.edges) * f.run.case.is_random)
        shown = {m: [f for f in failures if self._shows(m, f)] for m in self.mistakes}
        proven = [mistake for mistake in shown if shown[mistake] and self._is_proven(mistake)]
        named = [m for m in proven if m is proven[0] or m.independent]
        verdicts = [self._verdict(check, mistake, shown[mistake]) for mistake in named]
        # A statistic, or an order that is wrong on trees, is a fault beside any that has a name.
        for rule in (*STATISTICS, "order"):
            rest = [f for f in failures if f.violation.rule == rule]
            if (
                rest
                and self._needs_its_own(rule, named)
                and (named or rule != failures[0].violation.rule)
            ):
                verdicts.append(self._verdict(check, None, rest))
        if not named:
            verdicts.insert(0, self._verdict(check, None, failures))
        first, *others = {verdict.cause: verdict for verdict in verdicts}.values()
        return replace(first, also=tuple(others), forgivable=all(v.forgivable for v in verdicts))

    def _needs_its_own(self, rule: str, named: Sequence[Mistake]) -> bool:
        if rule == "order":
            on_trees = (m for m in named if m.decides_order and m.id not in OFF_TREES)
            return self.evidence.in_wrong_order and not any(on_trees)
        return not any(rule in mistake.rules for mistake in named)

    def _is_proven(self, mistake: Mistake) -> bool:
        if mistake not in self._proven:
            self._proven[mistake] = bool(mistake.proven_by(self.evidence))
        return self._proven[mistake]

    def _shows(self, mistake: Mistake, failure: Failure) -> bool:
        rule = failure.violation.rule
        is_endless = rule == "answer" and stopped_by(failure.run, *ENDLESS)
        if rule not in mistake.rules and not (is_endless and "endless" in mistake.rules):
            return False
        return bool(mistake.shown_by(self.charges.as_meant(failure.run)))

    def _verdict(
        self, check: SearchCheck, mistake: Mistake | None, failures: list[Failure]
    ) -> Verdict:
        first = failures[0]
        run, violation, _ = first
        # The example, and the largest of the small cases, which fewer edits pass by luck.
        small = sorted(
            (f for f in failures if not f.run.case.is_large), key=lambda f: len(f.run.case.edges)
        )
        chosen = dict.fromkeys(
            (*small[-1:],) if run.case.is_large and small else (first, *small[-1:])
        )
        locator = mistake.located_by if mistake else self._locator(first)
        verdict = replace(
            Verdict.of(mistake, paragraph(f"On one of the cases: {violation.text}")),
            example=run,
            probes=tuple(self._probe(check, failure) for failure in chosen),
            trouble=run.trouble if violation.rule == "answer" else None,
            locate=locator and partial(_locate, locator, run),
            forgivable=self._is_forgivable(mistake, violation),
            cause=(run.algorithm.label, mistake.id if mistake else self._cause(first)),
        )
        return replace(verdict, explain=partial(self._explain, verdict, check, first))

    def _is_forgivable(self, mistake: Mistake | None, violation: Violation) -> bool:
        """A fault in which state goes next is not, but one that only loses some states is."""
        if (mistake and (mistake.decides_order or not mistake.forgivable)) or self._is_misordered(
            violation
        ):
            return False
        repeats_on_trees = any(run.repeats for run in self.evidence.on_trees)
        return not (violation.rule == "repeat" and self.evidence.searches and not repeats_on_trees)

    def _is_misordered(self, violation: Violation) -> bool:
        return violation.rule in ("order", "best") and self.evidence.in_wrong_order

    def _cause(self, failure: Failure) -> Hashable:
        """Failures without a name count as one if they break the same rule in the same way."""
        run, violation, _ = failure
        if run.trouble and violation.rule == "answer":
            endless = run.trouble.kind in (*HANGS, "runaway", "memory")
            return "endless" if endless else (run.trouble.kind, run.trouble.frames)
        return "order" if violation.rule in ("order", "best") else (violation.rule, violation.kind)

    def _locator(self, failure: Failure) -> places.Locator | None:
        """Say how to find a fault that has no name, where its kind alone gives a place."""
        run, violation, _ = failure
        if violation.rule in STATISTICS:
            return places.works_out(violation.rule)
        if self._is_misordered(violation):
            return places.takes if run.replayed(0).unit else places.estimates
        if violation.kind == "gave up" and not run.finished:
            return places.leaves_the_loop
        if violation.rule == "answer" and not run.trouble and self.evidence.searches:
            in_the_path = violation.kind in ("start", "gap", "end", "foreign") and run.finished
            return (
                places.builds_the_path if in_the_path else places.returns if run.finished else None
            )
        return {"repeat": places.repeats, "stop": places.tests_goal}.get(violation.rule)

    def _explain(self, verdict: Verdict, check: SearchCheck, failure: Failure) -> Verdict:
        (run, violation, home), mistake = failure, verdict.mistake
        alike = partial(fails_alike, run, violation.rule, mistake, judge=self.charges.judge)
        if run.case.is_random:
            run = shrink(self.student, run, alike)
            violation = self.charges.judge(run)[violation.rule]
        probe = self._probe(check, Failure(run, violation, home))
        # Only the example gets simpler numbers. The probe keeps its own, which fewer edits pass.
        if (simpler := with_small_numbers(self.student, run, alike)) is not run:
            run, violation = simpler, self.charges.judge(simpler)[violation.rule]
        return replace(
            verdict,
            text=explain(run, violation, mistake),
            diagnosis=verdict.diagnosis or (verdict.trouble.kind if verdict.trouble else None),
            example=run,
            printed=run.printed,
            probes=verdict.probes if run.case.is_large else (probe, *verdict.probes[1:]),
            test=as_test(run, violation),
        )

    def _probe(self, check: SearchCheck, failure: Failure) -> Probe:
        def passes(run: Run) -> bool:
            clear = self.charges.clears(run, failure.home, check)
            return clear and not (failure.run.after and judge(run).keys() - {"answer"})

        return probe_of(failure.run, passes)


def probe_of(run: Run, passes: Callable[[Run], bool]) -> Probe:
    """Return a probe that makes the run's call again, after any that it had to follow."""
    algorithm, cases = run.algorithm, (*run.after, run.case)

    def again(outcomes: list[Outcome]) -> Run:
        return read_run(algorithm, cases[len(outcomes) - 1], outcomes[-1])

    size = sum(len(case.edges) + sum(map(len, case.edges.values())) for case in cases)
    return Probe(
        SEARCH,
        [algorithm.call | {"case": case.to_json()} for case in cases],
        lambda outcomes: passes(again(outcomes)),
        (1_500 + size * 100) * min(algorithm.patience, 10),
        STATISTICS,
        lambda outcomes: (len(outcomes), *progress(again(outcomes))),
    )


def _locate(locator: Callable[[Study], Sequence[Place]], run: Run, tracing: Any) -> Sequence[Place]:
    return locator(Study(tracing, run))


def fails_alike(
    original: Run,
    rule: str,
    mistake: Mistake | None,
    run: Run,
    judge: Callable[[Run], Violations] = judge,
) -> bool:
    broken = judge(run)
    troubles = {attempt.trouble and attempt.trouble.kind for attempt in (original, run)}
    return rule in broken and len(troubles) == 1 and (not mistake or bool(mistake.shown_by(run)))
