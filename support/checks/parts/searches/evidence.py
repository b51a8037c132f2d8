"""Questions about a whole set of runs, from which a mistake can be told.

One failing run fits many diagnoses. A diagnosis counts only when every run fits it.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from support.audit import TOLERANCE
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.code import Code
from support.checks.parts.searches.replay import LeastFirst, Replay
from support.checks.parts.searches.rules import Violations, judge
from support.checks.parts.searches.run import Run
from support.problem import STATISTICS

ENOUGH_RUNS = 8
STEP_RULES = ("order", "repeat", "stop")


@dataclass(frozen=True)
class Node:
    """A waiting state, with everything that a mistaken priority might be made of."""

    g: float
    h: float
    edges: tuple[float, ...] = ()  # the costs along its path
    hs: tuple[float, ...] = ()  # the estimates of its ancestors
    name: Any = None  # the state itself


Priority = Callable[[Node], float]


class Evidence:
    """In `judged`, a path that is only backwards or lacks an end has been corrected."""

    def __init__(self, judged: dict[Run, Violations], code: Code, form: Any = None) -> None:
        self.judged, self.code = judged, code
        self.form = form  # a charging.Form, if every path has that one

    def on(self, case: Case) -> list[Run]:
        """Return the runs on a named case, with its successors in either order."""
        return [run for run in self.judged if run.case.name == case.name]

    def breaking(self, *rules: str) -> list[Run]:
        return [run for run, violations in self.judged.items() if violations.keys() & set(rules)]

    def only_when(self, holds: Callable[[Case], Any], *rules: str) -> bool:
        """Say whether those rules are broken only on cases of one kind."""
        return all(holds(run.case) for run in self.breaking(*rules))

    @cached_property
    def _small(self) -> list[Run]:
        return [run for run in self.judged if not (is_edge_case(run.case) or run.case.is_large)]

    @cached_property
    def ordinary(self) -> list[Run]:
        """The runs on small cases that are not edge cases, and that did not crash on a tie."""
        return [run for run in self._small if not compares_nodes(run)]

    @cached_property
    def on_trees(self) -> list[Run]:
        return [run for run in self.ordinary if run.case.is_tree]

    @cached_property
    def solved(self) -> list[Run]:
        return [run for run in self.ordinary if run.path and "answer" not in self.judged[run]]

    @cached_property
    def solvable(self) -> list[Run]:
        return [run for run in self._small if run.case.solvable]

    @cached_property
    def is_attempt(self) -> bool:
        """Whether there is a search to find fault with, and not only a sketch or a constant."""
        goes_far = any(len(set(run.asked)) > 3 and run.tested for run in self.judged)
        return goes_far or self.code.has_outline

    @cached_property
    def searches(self) -> bool:
        """Whether its runs get far enough. A run that stops early matches every diagnosis."""
        plain = [run for run in self.on_trees if run.case.solvable]
        return len(plain) >= ENOUGH_RUNS and sum(run.finished for run in plain) > 0.8 * len(plain)

    def usually_keeps(self, *rules: str) -> bool:
        """Say whether those rules hold on the plainest cases: trees with a goal to reach."""
        plain = [run for run in self.on_trees if run.case.solvable]
        return bool(plain) and not set(plain) & set(self.breaking(*rules))

    def steps_like(self, replay: Callable[[Case], Replay]) -> bool:
        """Say whether the expansions on trees are always those of another algorithm."""
        for run in self.on_trees:
            other = replace(run.algorithm, replay=replay)
            if "order" in judge(Run(other, run.case, run.expansions, trouble=run.trouble)):
                return False
        return self.searches

    @cached_property
    def tree_choices(self) -> list[tuple[Node, Node]]:
        """Each (chosen, passed over) pair. Trees are used, as no state is reached twice."""
        return [pair for run in self.on_trees for pair in choices(run)]

    def ordered_by(self, *priorities: Priority) -> bool:
        """Say whether the order on trees follows one of `priorities`, and not the right one."""
        return self.misorders and any(least(self.tree_choices, key) for key in priorities)

    @cached_property
    def priority(self) -> Priority:
        """The right priority, for a search that has one."""
        run = next(iter(self.judged))
        replay = run.algorithm.replay(run.case)
        assert isinstance(replay, LeastFirst)
        return lambda node: replay.priority(node.g, node.h)

    @cached_property
    def right_on_trees(self) -> bool:
        return least(self.tree_choices, self.priority)

    @property
    def misorders(self) -> bool:
        return self.searches and not self.right_on_trees

    @cached_property
    def in_wrong_order(self) -> bool:
        """Whether it gets through trees, and yet takes some state too soon."""
        out_of_order = set(self.breaking("order")) & set(self.on_trees)
        return self.searches and bool(out_of_order)

    @property
    def ordered_by_name(self) -> bool:
        pairs = self.tree_choices
        return self.misorders and all(chosen.name <= other.name for chosen, other in pairs)

    @cached_property
    def weights(self) -> tuple[float, float]:
        """The range of w for which g + w * h explains the order on trees. It may be empty."""
        low, high = -math.inf, math.inf
        for chosen, other in self.tree_choices:
            more_h, less_g = chosen.h - other.h, other.g - chosen.g + TOLERANCE
            if more_h > 0:
                high = min(high, less_g / more_h)
            elif more_h < 0:
                low = max(low, less_g / more_h)
            elif less_g < 0:
                return math.inf, -math.inf
        return low, high

    def parents_are(self, *policies: str) -> bool:
        """Say whether each path always follows one policy on which parent a state keeps."""
        if sum(not run.case.is_tree for run in self.solved) < ENOUGH_RUNS:
            return False
        return any(all(follows(run, policy) for run in self.solved) for policy in policies)

    def statistic_is(self, key: str, *guesses: Callable[[Run], float], within: float = 0) -> bool:
        """Say whether a statistic always equals one of the `guesses`."""
        runs = [run for run in self.solved if run.case.is_tree or key != STATISTICS[2]]
        if len(runs) < ENOUGH_RUNS or len({run.stats.get(key) for run in runs}) < 3:
            return False
        return any(
            all(
                isinstance(value := run.stats.get(key), float | int)
                and abs(value - guess(run)) <= within
                for run in runs
            )
            for guess in guesses
        )


def compares_nodes(run: Run) -> bool:
    """Say whether it was stopped by a tie between two objects of the student's own."""
    pattern = r"TypeError: '[<>]=?' not supported .* of '(?!None|Unorderable)(\w+)' and '\1'"
    return run.trouble is not None and bool(re.match(pattern, run.trouble.detail))


def is_edge_case(case: Case) -> bool:
    """Say whether `case` has a difficulty that one check is about, and answers for alone."""
    unusual = case.has_falsy_state or case.start in case.goals or case.state_type == "unorderable"
    return unusual or not case.consistent or case.has_huge_costs


def least(pairs: list[tuple[Node, Node]], priority: Priority) -> bool:
    return all(priority(chosen) <= priority(other) + TOLERANCE for chosen, other in pairs)


def choices(run: Run) -> Iterator[tuple[Node, Node]]:
    """Pair each first expansion with each state it was preferred to, as they were first found."""
    case = run.case
    waiting = {case.start: Node(0, case.h.get(case.start, 0), name=case.start)}
    g: dict[Any, float] = {case.start: 0}
    for state in dict.fromkeys(run.expansions):
        if state not in waiting or state in case.goals:
            return
        node = waiting.pop(state)
        yield from ((node, other) for other in waiting.values())
        for successor, cost in case.edges[state].items():
            if successor not in g:
                g[successor] = g[state] + cost
                h = case.h.get(successor, 0)
                waiting[successor] = Node(
                    g[successor], h, (*node.edges, cost), (*node.hs, node.h), successor
                )


def follows(run: Run, policy: str) -> bool:
    """Say whether the path keeps each state's "first" parent, "last" or "last-open" one."""
    parents: dict[Any, Any] = {}
    closed = {run.case.start}
    for state in run.expansions:
        closed.add(state)
        for successor in run.case.edges[state]:
            overwrite = policy == "last" or (policy == "last-open" and successor not in closed)
            if overwrite or successor not in parents:
                parents[successor] = state
    path = run.path or []
    return all(parents.get(after) == state for state, after in pairwise(path))


def has_worse_parent(run: Run) -> bool:
    """Say whether the path gets to some state from a later parent than one that was better."""
    case, turn = run.case, {state: index for index, state in enumerate(run.expansions)}
    far = case.steps_to if run.algorithm.measure == "steps" else case.cost_to

    def through(parent: Any, state: Any) -> float:
        return far[parent] + run.length([parent, state])

    return any(
        turn[other_parent] < turn.get(parent, -1)
        and through(other_parent, state) < through(parent, state)
        for parent, state in pairwise(run.path or ())
        for other_parent in turn
        if state in case.edges[other_parent] and other_parent in far
    )
