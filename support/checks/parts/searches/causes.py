"""Tells which mistakes lie behind the failures of each check, and makes a verdict of them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from support.checks import Mistake, Outcome, Probe, Verdict
from support.checks.parts.searches import cost_places, fallbacks, places, rules
from support.checks.parts.searches.charging import Charges, progress
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.evidence import Code, Evidence
from support.checks.parts.searches.explain import as_test, explain
from support.checks.parts.searches.mistakes import ENDLESS, stopped_by
from support.checks.parts.searches.rules import Judged, Violation, Violations, judge
from support.checks.parts.searches.run import HOMEWORK, Algorithm, Run, read_run
from support.checks.parts.searches.shrink import shrink, with_small_numbers
from support.checks.parts.searches.task import SEARCH
from support.checks.parts.searches.traced import Locator, locating
from support.checks.student import StudentCode
from support.checks.text import paragraph
from support.checks.trouble import HANGS, NEVER_ENDING, Trouble
from support.problem import STATISTICS


class Failure(NamedTuple):
    run: Run
    violation: Violation
    home: SearchCheck  # whose case it is
    check: SearchCheck  # that it counts against


class Causes:
    """`results` has the judged runs of each check, of which some break a rule."""

    def __init__(
        self,
        student: StudentCode,
        algorithm: Algorithm,
        mistakes: Sequence[Mistake],
        results: dict[SearchCheck, Judged],
    ) -> None:
        self.student, self.algorithm, self.checks = student, algorithm, list(results)
        self.charges = charges = Charges(self.checks, results[self.checks[0]])
        self.failures: list[Failure] = []
        as_meant = {}
        for home, judged in results.items():
            for run, violations in judged.items():
                for violation in charges.judge(run, violations).values():
                    against = charges.against(run, violation, home)
                    self.failures += [Failure(run, violation, home, check) for check in against]
                if not run.after:
                    meant = charges.as_meant(run)
                    as_meant[meant] = violations if meant is run else judge(meant)
        # Named cases come first, in their own order, which puts the clearest first.
        self.failures.sort(key=lambda f: len(f.run.case.edges) * f.run.case.is_random)
        code = Code(student.source(algorithm.file), algorithm.name)
        self.evidence = Evidence(as_meant, code, charges.form)
        self.mistakes = mistakes if self.evidence.is_attempt else ()

    def is_slow_or_stops_early(self) -> bool:
        return any(
            broken.rule == "scan"
            or run.after
            or not run.finished
            or stopped_by(run, *HANGS, "memory")
            for run, broken, _, _ in self.failures
        )

    def verdicts(self) -> list[Verdict]:
        checks = self.checks
        if whole := self._hands_over() or self._unfinished():
            return [whole] * len(checks)
        named, left = self._named()
        # A search that is often wrong must not lose more than one that is never right.
        lost = sum(check.weight for check in {failure.check for failure in left})
        is_costly = lost > sum(check.weight for check in checks) / 2
        if self.mistakes and is_costly and any(f.violation.rule == "answer" for f in left):
            named.setdefault(fallbacks.NO_RIGHT_PATH, []).extend(left)
            left = []
        unnamed: dict[Hashable, list[Failure]] = {}
        for failure in left:
            unnamed.setdefault(_way_of_failing(failure), []).append(failure)
        by_check: dict[SearchCheck, list[Verdict]] = {check: [] for check in checks}
        for mistake, own in (*named.items(), *((None, own) for own in unnamed.values())):
            verdict = self._verdict(mistake, own)
            for check in dict.fromkeys(failure.check for failure in own):
                by_check[check].append(verdict)
        return [Verdict.together(*each) for each in by_check.values()]

    def _hands_over(self) -> Verdict | None:
        """See whether another search of the homework does this one's job, in its own order."""
        name, evidence = self.algorithm.name, self.evidence
        others = {each.name for each in HOMEWORK} - {name}
        wrong = (run for run in evidence.breaking("order", "repeat") if run in evidence.on_trees)
        if not (other := next((f for run in wrong for f in run.through if f in others), None)):
            return None
        text = f"Your {name} only calls your {other}, which is a different algorithm."
        verdict = Verdict.of(fallbacks.HANDS_OVER, paragraph(text))
        locate = locating(places.calls(other), Run(self.algorithm, places.LINE))
        return replace(verdict, diagnosis="another-algorithm", locate=locate, repairable=False)

    def _unfinished(self) -> Verdict | None:
        evidence = self.evidence
        if evidence.is_attempt or any(run.trouble for run in evidence.judged):
            return None
        run = evidence.breaking("answer")[0]
        verdict = Verdict.of(
            fallbacks.UNFINISHED, explain(run, evidence.judged[run]["answer"], None)
        )
        return replace(verdict, example=run, printed=run.printed, repairable=False)

    def _named(self) -> tuple[dict[Mistake, list[Failure]], list[Failure]]:
        """Give each mistake in turn the failures that it accounts for, and return the rest too."""
        named: dict[Mistake, list[Failure]] = {}
        left = self.failures
        for mistake in self.mistakes:
            candidates = self.failures if mistake.independent else left
            shown = [failure for failure in candidates if self._shows(mistake, failure)]
            if shown and mistake.proven_by(self.evidence):
                named[mistake], taken = shown, set(shown)
                left = [failure for failure in left if failure not in taken]
        # Fold each mistake into one that causes it, or else into an earlier one with the same id.
        for mistake in reversed(list(named)):
            earlier = list(named)[: list(named).index(mistake)]
            roots = [other for other in named if other.id in {*mistake.follows_from} - {mistake.id}]
            for root in (roots or [other for other in earlier if other.id == mistake.id])[:1]:
                named[root] += named.pop(mistake)
        return named, left

    def _shows(self, mistake: Mistake, failure: Failure) -> bool:
        rule = failure.violation.rule
        is_endless = rule == "answer" and stopped_by(failure.run, *ENDLESS)
        if rule not in mistake.rules and not (is_endless and "endless" in mistake.rules):
            return False
        return bool(mistake.shown_by(self.charges.as_meant(failure.run)))

    def _verdict(self, mistake: Mistake | None, failures: list[Failure]) -> Verdict:
        first = failures[0]
        run, violation = first.run, first.violation
        # Try edits on the example and on the largest small case, which fewer pass by luck.
        alike = (f for f in failures if f.check is first.check and not f.run.case.is_large)
        small = sorted(alike, key=lambda f: len(f.run.case.edges))[-1:]
        chosen = dict.fromkeys(small if run.case.is_large and small else (first, *small))
        locator, suspect = mistake.located_by if mistake else None, self._suspect(first)
        way = _way_of_failing(first) if not mistake or mistake.symptom else None
        verdict = replace(
            Verdict.of(mistake, ""),
            example=run,
            probes=tuple(map(self._probe, chosen)),
            trouble=run.trouble if violation.rule == "answer" else None,
            locate=locator and locating(locator, run),
            suspect=suspect and locating(suspect, run),
            repairable=self.evidence.is_attempt,
            cause=(run.algorithm.name, mistake and mistake.id, way),
        )
        return replace(verdict, explain=partial(self._explain, verdict, first))

    def _suspect(self, failure: Failure) -> Locator | None:
        """Say where to look for a fault, by the kind of its failure alone."""
        run, violation = failure.run, failure.violation
        if violation.rule in STATISTICS:
            return places.works_out(violation.rule)
        if violation.rule in rules.CHOICE_RULES and self.evidence.in_wrong_order:
            return places.takes if run.replayed(0).unit else cost_places.estimates
        if violation.rule == "form":
            return places.builds_the_path
        if run.case.start in run.case.goals and not run.trouble:
            return places.returns
        if violation.rule == "answer" and run.finished and (run.trouble or not run.path):
            return places.makes_no_path if run.trouble else places.returns
        if violation.kind == "gave up" and not run.finished:
            return places.leaves_the_loop
        if violation.rule == "answer" and run.finished and self.evidence.searches:
            path = self.charges.as_meant(run).path or ()
            is_invalid = run.case.solvable and rules.path_violation(run.case, path)
            return places.builds_the_path if is_invalid else places.returns
        return {"repeat": places.repeats, "stop": places.tests_goal}.get(violation.rule)

    def _explain(self, verdict: Verdict, failure: Failure) -> Verdict:
        run, violation, mistake = failure.run, failure.violation, verdict.mistake
        alike = partial(fails_alike, run, violation.rule, mistake, judge=self.charges.judge)
        if run.case.is_random:
            run = shrink(self.student, run, alike)
            violation = self.charges.judge(run)[violation.rule]
        probe = self._probe(failure._replace(run=run, violation=violation))
        # Only the example gets simpler numbers. The probe keeps its own, which fewer edits pass.
        if (simpler := with_small_numbers(self.student, run, alike)) is not run:
            run, violation = simpler, self.charges.judge(simpler)[violation.rule]
        trouble = verdict.trouble
        says_more = trouble and (not mistake or mistake in fallbacks.VAGUE)
        return replace(
            verdict,
            text=explain(run, violation, mistake),
            outcome=run.trouble.message if trouble and run.trouble else violation.text,
            diagnosis=trouble.kind if trouble and says_more else verdict.diagnosis,
            example=run,
            printed=run.printed,
            probes=verdict.probes if run.case.is_large else (probe, *verdict.probes[1:]),
            test=as_test(run, violation),
        )

    def _probe(self, failure: Failure) -> Probe:
        def passes(run: Run) -> bool:
            clear = self.charges.clears(run, failure.home, failure.check)
            return clear and not (failure.run.after and judge(run).keys() - {"answer"})

        return probe_of(failure.run, passes)


def cannot_run(trouble: Trouble, plainest: Run) -> Verdict:
    probe = probe_of(plainest, lambda run: "answer" not in judge(run))
    return replace(Verdict.troubled(trouble), probes=(probe,))


def _way_of_failing(failure: Failure) -> Hashable:
    """Return a key that is equal for failures that break the same rule in the same way."""
    run, violation = failure.run, failure.violation
    if run.trouble and violation.rule == "answer":
        endless = run.trouble.kind in NEVER_ENDING
        return "endless" if endless else (run.trouble.kind, run.trouble.frames[-1:])
    return "order" if violation.rule in rules.CHOICE_RULES else (violation.rule, violation.kind)


def probe_of(run: Run, passes: Callable[[Run], bool]) -> Probe:
    """Return a probe that makes the run's call again, after any that it had to follow."""
    algorithm, cases = run.algorithm, (*run.after, run.case)

    def again(outcomes: list[Outcome]) -> Run:
        return read_run(algorithm, cases[len(outcomes) - 1], outcomes[-1])

    size = sum(len(case.edges) + sum(map(len, case.edges.values())) for case in cases)
    return Probe(
        SEARCH,
        [algorithm.input_for(case) for case in cases],
        lambda outcomes: passes(again(outcomes)),
        (1_500 + size * 100) * min(algorithm.patience, 10),
        STATISTICS,
        lambda outcomes: (len(outcomes), *progress(again(outcomes))),
    )


def fails_alike(
    original: Run,
    rule: str,
    mistake: Mistake | None,
    run: Run,
    judge: Callable[[Run], Violations] = judge,
) -> bool:
    """Say whether `run` breaks `rule` in the same way as `original`, and shows the same mistake."""
    broken = judge(run)
    troubles = {attempt.trouble and attempt.trouble.kind for attempt in (original, run)}
    kinds = {each[rule].kind for each in (broken, judge(original)) if rule in each}
    is_alike = rule in broken and len(troubles) == len(kinds) == 1
    return is_alike and (not mistake or bool(mistake.shown_by(run)))
