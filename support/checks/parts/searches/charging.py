"""Decides which checks a violation counts against, so that each judges its own property."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.evidence import STEP_RULES, is_edge_case
from support.checks.parts.searches.rules import (
    Violation,
    Violations,
    figure_violations,
    judge,
    path_violation,
)
from support.checks.parts.searches.run import Run

#: Takes a path in the wrong form, and returns the right ones that it may stand for.
Form = Callable[[Run, list[Any]], list[list[Any]]]

BACKWARDS: Form = lambda run, path: [path[::-1]]  # noqa: E731
WITHOUT_START: Form = lambda run, path: [[run.case.start, *path]]  # noqa: E731
WITHOUT_GOAL: Form = lambda run, path: [[*path, goal] for goal in run.case.goals]  # noqa: E731
WITHOUT_ENDS: Form = lambda run, path: [  # noqa: E731
    [run.case.start, *path],
    *WITHOUT_GOAL(run, [run.case.start, *path]),
]


def mended(run: Run, form: Form) -> list[Any] | None:
    """Return the valid path that the run's stands for in that form, if there is one."""
    if run.trouble or run.not_a_pair or run.not_a_path or not run.finished:
        return None
    paths = [path for path in form(run, run.path or []) if not path_violation(run.case, path)]
    return min(paths, key=run.length, default=None)


class Charges:
    """The rules for one submission. The first check is the one about the path itself.

    Whatever is wrong with the answers to that check's plain cases is wrong everywhere. It is
    charged there, and elsewhere only to the checks that cannot see past it.
    """

    def __init__(self, checks: Sequence[SearchCheck], plain: dict[Run, Violations]) -> None:
        self.checks = checks
        self.owners = {rule: check for check in checks for rule in check.rules}
        wrong = [
            run for run, violations in plain.items() if "answer" in violations and run.finished
        ]
        self.endings = {_ending(run) for run in wrong}
        forms = (BACKWARDS, WITHOUT_START, WITHOUT_GOAL, WITHOUT_ENDS) if wrong else ()
        self.form = next((f for f in forms if all(mended(run, f) for run in wrong)), None)

    def judge(self, run: Run, violations: Violations | None = None) -> Violations:
        """Return the violations of a run, with those that the usual wrong answer was hiding."""
        violations = judge(run) if violations is None else violations
        if "answer" not in violations or not self._as_usual(run):
            return violations
        if self.form and (path := mended(run, self.form)):
            own_length = run.stats.get("path_length") == len(run.path or ())
            stats = run.stats | {"path_length": len(path)} if own_length else run.stats
            return judge(replace(run, path=path, stats=stats)) | {"answer": violations["answer"]}
        figures = () if run.trouble or run.not_a_pair else figure_violations(run)
        return violations | {
            violation.rule: violation for violation in figures if violation.rule != "path_length"
        }

    def against(self, run: Run, violation: Violation, home: SearchCheck) -> Iterable[SearchCheck]:
        """Return the checks that a violation on one of the cases of `home` counts against."""
        if violation.rule == "answer" and self._as_usual(run):
            sees_past = (
                (self.form and mended(run, self.form))
                or home.reads == "expansions"
                or (home.reads == "statistics" and not run.trouble and not run.not_a_pair)
            )
            return dict.fromkeys((self.checks[0], self.checks[0] if sees_past else home))
        own_difficulty = is_edge_case(run.case) and run.case.state_type == "plain"
        if own_difficulty and violation.rule in ("best", *STEP_RULES):
            return (home,)
        return (self.owners.get(violation.rule, home),)

    def clears(self, run: Run, home: SearchCheck, check: SearchCheck) -> bool:
        """Say whether a run on a case of `home` shows that nothing in it counts against `check`."""
        violations = self.judge(run)
        if "answer" in violations and not self._as_usual(run):
            return False
        return not any(
            check in self.against(run, violation, home) for violation in violations.values()
        )

    def _as_usual(self, run: Run) -> bool:
        return run.case.solvable and run.finished and _ending(run) in self.endings


def _ending(run: Run) -> str | None:
    """How a run ended, as far as that is the same from case to case."""
    return run.trouble.kind + run.trouble.detail.partition(":")[0] if run.trouble else None
