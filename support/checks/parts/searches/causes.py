"""Turns violations into verdicts: the checks that each counts against, and its mistake."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from support.checks import Mistake, Outcome, Probe, Verdict
from support.checks.parts.searches import cost_places, fallbacks, places, rules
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


class Form(NamedTuple):
    """What is wrong with the form of a path that is otherwise right."""

    backwards: bool
    start: int  # how often it has the start, less one
    goal: int  # likewise


_EVERY_FORM = map(Form._make, product((False, True), (0, -1, 1), (0, -1, 1)))
FORMS = sorted(filter(any, _EVERY_FORM), key=lambda form: sum(map(abs, form)))  # the mildest first


def mended(run: Run, form: Form) -> list[Any] | None:
    """Return the valid path that the run's stands for in that form, if there is one."""
    if run.trouble or run.not_a_pair or run.not_a_path or not run.finished:
        return None
    path = (run.path or [])[:: -1 if form.backwards else 1]
    if (form.start > 0 and path[:1] != path[1:2]) or (form.goal > 0 and path[-1:] != path[-2:-1]):
        return None
    path = [run.case.start, *path] if form.start < 0 else path[form.start :]
    path = path[:-1] if form.goal > 0 else path
    paths = [[*path, goal] for goal in run.case.goals] if form.goal < 0 else [path]
    valid = [path for path in paths if not rules.path_violation(run.case, path)]
    return min(valid, key=run.length, default=None)


def progress(run: Run) -> tuple[float, ...]:
    """Say how far a run got. The order of its expansions does not count."""
    reached = 1 if run.finished else len(set(run.asked)) / (len(run.case.edges) + 1)
    violations = judge(run)
    answer = 1.0
    if "answer" in violations:
        forms = (form for form in FORMS if run.path and mended(run, form))
        answer = next((1 - sum(map(abs, form)) / 4 for form in forms), 0.1 * bool(run.path))
    return reached, not run.trouble, answer, -len(violations.keys() - rules.CHOICE_RULES)


class Charges:
    """The rules for one submission. The first check is the one about the path itself.

    If the search gets that check's plain cases wrong, say by returning its path backwards, it
    will do so on every case. This "usual" fault is charged to the first check, and to another
    only if that one cannot be judged without a right answer.
    """

    def __init__(self, checks: Sequence[SearchCheck], plain: dict[Run, Violations]) -> None:
        self.checks = checks
        self.owners = {rule: check for check in checks for rule in check.rules}
        wrong = [run for run in plain if "answer" in plain[run] and run.finished]
        self.endings = {_ending(run) for run in wrong}
        forms = FORMS if wrong else ()
        self.form = next((f for f in forms if all(mended(run, f) for run in wrong)), None)

    def as_meant(self, run: Run) -> Run:
        """Return the run with its path put right, if that has the usual wrong form."""
        if self.form and self._ends_as_usual(run) and (path := mended(run, self.form)):
            own_length = run.stats.get("path_length") == len(run.path or ())
            stats = run.stats | {"path_length": len(path)} if own_length else run.stats
            return replace(run, path=path, stats=stats)
        return run

    def judge(self, run: Run, violations: Violations | None = None) -> Violations:
        """Return the violations of a run, with those that the usual wrong answer was hiding.

        A path that only has the usual wrong form breaks the rule "form", in place of "answer".
        """
        violations = judge(run) if violations is None else violations
        if "answer" not in violations or not self._ends_as_usual(run):
            return violations
        if (meant := self.as_meant(run)) is not run:
            return judge(meant) | {"form": violations["answer"]._replace(rule="form")}
        figures = rules.figure_violations(run, run.replayed()) if _has_figures(run) else ()
        return violations | {each.rule: each for each in figures if each.rule != "path_length"}

    def against(self, run: Run, violation: Violation, home: SearchCheck) -> Iterable[SearchCheck]:
        """Return the checks that a violation on one of the cases of `home` counts against."""
        if violation.rule == "form":
            return self.checks[:1]
        if violation.rule == "answer" and self._ends_as_usual(run):
            has_its_figures = home.reads == "statistics" and _has_figures(run)
            can_be_judged = home.reads == "expansions" or has_its_figures
            return dict.fromkeys((self.checks[0], self.checks[0] if can_be_judged else home))
        own_difficulty = run.case.is_edge_case and run.case.state_type == "plain"
        if own_difficulty and violation.rule in ("best", *rules.STEP_RULES):
            return (home,)
        return (self.owners.get(violation.rule, home),)

    def clears(self, run: Run, home: SearchCheck, check: SearchCheck) -> bool:
        """Say whether a run on a case of `home` shows that nothing in it counts against `check`."""
        violations = self.judge(run)
        if "answer" in violations and not self._ends_as_usual(run):
            return False
        return not any(check in self.against(run, each, home) for each in violations.values())

    def _ends_as_usual(self, run: Run) -> bool:
        return run.case.solvable and run.finished and _ending(run) in self.endings


def _has_figures(run: Run) -> bool:
    """A pair that is the wrong way round has neither a path nor statistics where they belong."""
    return not (run.trouble or run.not_a_pair or (run.not_a_path and not run.stats))


def _ending(run: Run) -> str | None:
    """Return the kind of error that ended a run, without the details that vary by case."""
    return run.trouble.kind + run.trouble.detail.partition(":")[0] if run.trouble else None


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
        scans = any(failure.violation.rule == "scan" for failure in self.failures)
        runs = (failure.run for failure in self.failures)
        stuck = (*HANGS, "memory")
        return scans or any(
            run.after or not run.finished or stopped_by(run, *stuck) for run in runs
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
        text = explain(run, evidence.judged[run]["answer"], None)
        verdict = Verdict.of(fallbacks.UNFINISHED, text)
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
        run = first.run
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
            trouble=run.trouble if first.violation.rule == "answer" else None,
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
