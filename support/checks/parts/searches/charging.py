"""Decides which checks a violation counts against, so that each judges its own property."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from support.checks.parts.searches import rules
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.rules import Violation, Violations, judge
from support.checks.parts.searches.run import Run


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
        figures = rules.figure_violations(run) if _has_figures(run) else ()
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
    """How a run ended, as far as that is the same from case to case."""
    return run.trouble.kind + run.trouble.detail.partition(":")[0] if run.trouble else None
