"""The true picture of a search that deepens: its iterations, their bounds and the current path."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from support.audit import TOLERANCE
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.run import Algorithm
from support.checks.parts.searches.viewer.steps import Iteration, Scores, Step


def deepens(algorithm: Algorithm) -> bool:
    return algorithm.stack and algorithm.measure == "cost"


@dataclass(frozen=True)
class Level:
    """A state on the current path."""

    state: Any
    scores: Scores
    untried: dict[Any, Scores]  # its successors that this iteration has not expanded from here


class Iterations:
    """Follows the calls. An iteration's bound is the least f that the one before left untried."""

    def __init__(self, case: Case) -> None:
        self.case, self.number, self.bound = case, 0, case.h.get(case.start, 0)
        self.path: list[Level] = []
        self.levels: list[Level] = []  # all of this iteration

    def step(self, state: Any, upcoming: Any) -> Step:
        on_path = [level.state for level in self.path]
        if not self.path or (state == self.case.start and self._iteration_is_over(upcoming)):
            self._begin_iteration()
            self._enter(state, self._scores(state, 0))
        elif state in on_path:
            del self.path[on_path.index(state) + 1 :]
        else:
            self._enter(state, self._back_up_for(state))
        tip, iteration = self.path[-1], Iteration(self.number, self.bound, len(self.path) - 1)
        return Step(state, tip.scores, dict(tip.untried), iteration)

    def _iteration_is_over(self, upcoming: Any) -> bool:
        """Tell a new iteration from a second look at the start."""
        untried = self.path[0].untried
        repeats = upcoming != self.case.start and upcoming not in untried and len(self.levels) > 1
        return repeats or not any(map(self._within, untried.values()))

    def _begin_iteration(self) -> None:
        left = (scores["f"] for level in self.levels for scores in level.untried.values())
        self.bound = max(self.bound, min(left, default=self.bound))
        self.number, self.path, self.levels = self.number + 1, [], []

    def _back_up_for(self, state: Any) -> Scores:
        """Cut the path back to the latest parent that offers `state` within the bound."""
        offers = {i: lv.untried[state] for i, lv in enumerate(self.path) if state in lv.untried}
        if not offers:  # no correct search gets here, and the step is marked as illegal
            tip = self.path[-1]
            return self._scores(state, tip.scores["g"] + self.case.edges[tip.state].get(state, 0))
        within = [index for index, scores in offers.items() if self._within(scores)]
        parent = within[-1] if within else min(offers, key=lambda index: offers[index]["f"])
        self.bound = max(self.bound, offers[parent]["f"])  # which theirs must have been, at least
        del self.path[parent + 1 :]
        return self.path[parent].untried.pop(state)

    def _enter(self, state: Any, scores: Scores) -> None:
        on_path = {state, *(level.state for level in self.path)}
        untried = {
            successor: self._scores(successor, scores["g"] + cost)
            for successor, cost in self.case.edges[state].items()
            if successor not in on_path
        }
        self.path.append(Level(state, scores, untried))
        self.levels.append(self.path[-1])

    def _scores(self, state: Any, g: float) -> Scores:
        h = self.case.h.get(state, 0)
        return {"g": g, "h": h, "f": g + h}

    def _within(self, scores: Scores) -> bool:
        return scores["f"] <= self.bound + TOLERANCE


def deepening_steps(case: Case, states: Sequence[Any]) -> list[Step]:
    iterations = Iterations(case)
    upcoming = zip_longest(states, states[1:], fillvalue=case.start)
    return [iterations.step(state, after) for state, after in upcoming]
