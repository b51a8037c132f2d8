"""Judges IDA*, which meets new states in the order of A* but gets to each from the start."""

from __future__ import annotations

import ast
from functools import wraps
from random import Random
from typing import TYPE_CHECKING, Any

from support.checks import Context, Mistake, Verdict
from support.checks.parts.searches import generated, mistakes, places
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.evidence import Evidence
from support.checks.parts.searches.grading import grade_search
from support.checks.parts.searches.mistakes import ENDLESS, stopped_by
from support.checks.parts.searches.replay import LeastFirst, a_star
from support.checks.parts.searches.run import Algorithm, Run
from support.checks.parts.searches.traced import Study
from support.checks.parts.variants.priorities import FILE, checks
from support.checks.trouble import Place

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import TracedLine


class Deepening(LeastFirst):
    """Each expansion goes on from the current path, or back to a state on it.

    Where a state has several parents on the path, we assume the latest. So `path` may hold more
    than the student's does, but never less.
    """

    goal_test_commits = False  # a goal beyond the bound has to wait for a later iteration

    def __init__(self, case: Case) -> None:
        rule = "IDA* continues from its current path, and stays within the current bound."
        super().__init__(case, lambda g, h: g + h, rule, ordered=case.consistent)
        self.path = [case.start]
        self.advances = 0  # expansions that cannot be a second look at a state on the path

    def _kept(self, state: Any) -> int | None:
        """Return how much of the path stays in front of `state`."""
        for index in reversed(range(len(self.path))):
            if self.path[index] == state:
                return index
            if state in self.case.edges[self.path[index]]:
                return index + 1
        return None

    def allows(self, state: Any) -> bool:
        return self._kept(state) is not None and (state in self.expanded or super().allows(state))

    def expand(self, state: Any) -> list[Any]:
        self.advances += state not in self.path
        self.path = [*self.path[: self._kept(state)], state]
        return super().expand(state)

    def least_count(self) -> int:
        return self.advances


IDA_STAR = Algorithm("ida_star", FILE, Deepening, "cost", stack=True, patience=50)


def _small(family: generated.Family) -> generated.Family:
    """Every iteration tries every path within its bound, so a graph has to have few paths."""

    @wraps(family)
    def small(rng: Random) -> Case:
        while len((case := family(rng)).edges) > 7:
            pass
        return case

    return small


CHECKS = checks(
    "ida_star",
    "the cheapest path",
    "deepens round by round",
    (generated.tree, _small(generated.acyclic), _small(generated.cyclic)),
)


def _in_whole_numbers(evidence: Evidence, rule: str) -> list[Run]:
    """Return the runs that break a rule although no cost is a fraction."""
    return [
        run
        for run in evidence.breaking(rule)
        if run in evidence.ordinary and all(cost % 1 == 0 for cost in run.case.costs)
    ]


def _jumps_bounds(evidence: Evidence) -> bool:
    """Say whether it works in iterations that are ordered by f, though not strictly enough."""
    deepens = any(run.repeats for run in evidence.on_trees)
    return deepens and not _in_whole_numbers(evidence, "order")


def _takes_a_goal_early(evidence: Evidence) -> bool:
    """Say whether it returns a dear path where only goals can be reached in two ways."""

    def has_junction(case: Case) -> bool:
        reached = [s for out in case.edges.values() for s in out if s not in case.goals]
        return case.start in reached or len(set(reached)) < len(reached)

    dear = _in_whole_numbers(evidence, "best")
    in_order = not _in_whole_numbers(evidence, "order")
    return in_order and not all(has_junction(run.case) for run in dear)


def _between_iterations(study: Study) -> list[TracedLine]:
    """Return the lines of the loop that starts the iterations, beginning with its head."""
    own = [line for line in study.trace(places.LINE).lines if not line.caller]
    loop = next((line.statement for line in own if isinstance(line.statement, ast.While)), None)
    return [line for line in own if loop and line.statement in ast.walk(loop)]


def _starts_iterations(study: Study) -> list[Place]:
    return places.at(next(iter(_between_iterations(study)), None), "each round is started here")


def _raises_the_bound(study: Study) -> list[Place]:
    sums = (ln for ln in _between_iterations(study) if places.has(ln, ast.Add, ast.Mult))
    raising = [ln for ln in sums if not places.has(ln, ast.Subscript, ast.List)]
    return places.at(next(reversed(raising), None), "this is worked out between two rounds")


MISTAKES = (
    *mistakes.RETURNING,
    Mistake(
        "keeps-a-frontier",
        "You jump between branches as A* does, which needs a frontier.",
        ("order",),
        question="How does IDA* get to another branch without a frontier?",
        price=0.5,
        proven_by=lambda e: e.steps_like(a_star) and not any(run.repeats for run in e.on_trees),
    ),
    Mistake(
        "ignores-heuristic",
        "Your bound limits only g, as if every h were 0.",
        ("order",),
        question="What do you compare with the bound?",
        price=0.35,
        proven_by=lambda e: e.ordered_by(lambda node: node.g),
    ),
    Mistake(
        "goal-beyond-bound",
        "You accept a goal as soon as you see one, even when its f is above the bound.",
        ("best",),
        question="Could a later round still find a cheaper path?",
        price=0.35,
        proven_by=_takes_a_goal_early,
        located_by=places.calls("is_goal_state"),
    ),
    Mistake(
        "prunes-visited",
        "Your search is right on trees, but not when there are two ways to a state.",
        ("best", "order"),
        question="Do you skip a state that an earlier branch visited? Could this branch reach it "
        "more cheaply?",
        price=0.35,
        proven_by=lambda e: (
            e.only_when(lambda case: not case.is_tree, "best", "order")
            and not mistakes.endless_runs(e)
        ),
    ),
    Mistake(
        "bound-jumps",
        "When costs are fractions, a round of your search goes further than it should.",
        ("best", "order"),
        question="How do you choose the next bound?",
        price=0.2,
        proven_by=_jumps_bounds,
        located_by=_raises_the_bound,
    ),
    Mistake(
        "rounds-never-end",
        "When no goal can be reached, you keep starting new rounds.",
        ("answer",),
        lambda run: stopped_by(run, *ENDLESS) and not run.case.solvable,
        lambda e: any(
            run.case.is_tree and not run.case.solvable for run in mistakes.endless_runs(e)
        ),
        question="What does it mean if no state in a round was above the bound?",
        price=0.1,
        located_by=_starts_iterations,
    ),
    Mistake(
        "no-cycle-check",
        "Your search follows a cycle forever.",
        ("answer",),
        lambda run: stopped_by(run, *ENDLESS),
        lambda e: all(not run.case.is_tree for run in mistakes.endless_runs(e)),
        question="You may not keep a visited set, but which states do you still have, to compare "
        "a successor with?",
        price=0.35,
        located_by=places.calls("get_successors"),
    ),
    *mistakes.NO_PATH,
    mistakes.LENGTH_IN_STEPS,
    Mistake(
        "counts-one-round",
        "Your states_expanded is right only when there is one round.",
        ("states_expanded",),
        question="Do you add up the expansions of all rounds?",
        price=0.05,
        proven_by=lambda e: all(
            isinstance(count := run.stats.get("states_expanded"), float)
            and 0 < count <= len(set(run.expansions)) < len(run.expansions)
            for run in e.breaking("states_expanded")
            if run.case.is_tree
        ),
    ),
)


def grade(context: Context) -> list[Verdict]:
    return grade_search(context, IDA_STAR, CHECKS, MISTAKES)
