"""Follows a student's expansions, and says at each point which ones a correct search could make.

A replay never chooses a state itself.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import count, repeat
from typing import Any

from support.audit import TOLERANCE
from support.checks.parts.searches.case import Case


class Replay:
    """What any search knows: the waiting states, and the best way to each found so far."""

    rule = ""  # what makes an expansion legal, in words
    goal_test_commits = True  # whether a goal that is tested in its turn has to be returned

    def __init__(self, case: Case, unit: bool) -> None:
        self.case, self.unit = case, unit
        self.g: dict[Any, float] = {case.start: 0}  # in steps, if `unit`
        self.waiting = {case.start: None}
        self.expanded: dict[Any, int] = {}  # how often

    def allows(self, state: Any) -> bool:
        raise NotImplementedError

    def legal(self) -> list[Any]:
        return [state for state in self.waiting if self.allows(state)]

    def least_count(self) -> int:
        """The fewest expansions to report, for a search whose repeats have to be counted."""
        return 0

    def scores(self, state: Any) -> dict[str, float]:
        """The figures to show beside a waiting state. The last is its priority."""
        return {"depth": self.g[state]}

    def expand(self, state: Any) -> list[Any]:
        """Take a step, legal or not, and return the states that it reached or improved."""
        self.waiting.pop(state, None)
        self.expanded[state] = self.expanded.get(state, 0) + 1
        reached, best = [], self.g
        here = best.setdefault(state, 0)
        for successor, cost in self.case.edges[state].items():
            g = here + (1 if self.unit else cost)
            if successor not in best or (not self.unit and g < best[successor]):
                best[successor], self.waiting[successor] = g, None
                reached.append(successor)
        return reached

    def after(self, states: Iterable[Any]) -> Replay:
        """Expand each of `states` in turn, and return this replay."""
        for state in states:
            self.expand(state)
        return self


class LeastFirst(Replay):
    """A first expansion has the least priority(g, h) on the frontier, and ties are free.

    A state may be expanded again once for each time its g improved, whenever the student's
    heap gets round to it. With `ordered` false, any waiting state may go next.
    """

    def __init__(
        self,
        case: Case,
        priority: Callable[[float, float], float],
        rule: str,
        unit: bool = False,
        ordered: bool = True,
    ) -> None:
        super().__init__(case, unit)
        self.priority, self.rule, self.ordered = priority, rule, ordered
        # Where sums round, the student's arithmetic may see a gain that ours does not.
        self.countable = unit or (ordered and case.exact)
        self._offers = {case.start: 1}
        self._heap = [(self._f(case.start), 0, case.start)]
        self._ticks = count(1)  # which keep the heap from comparing states

    def _f(self, state: Any) -> float:
        return self.priority(self.g[state], self.case.h.get(state, 0))

    def allows(self, state: Any) -> bool:
        if state in self.expanded:
            return not self.countable or self.expanded[state] < self._offers.get(state, 0)
        while self._heap and self._heap[0][2] in self.expanded:
            heapq.heappop(self._heap)
        if self._heap and self._heap[0][2] == state:
            return True
        least = self._heap[0][0] if self._heap and self.ordered else math.inf
        return state in self.waiting and self._f(state) <= least + TOLERANCE

    def scores(self, state: Any) -> dict[str, float]:
        if self.unit:
            return super().scores(state)
        scores = {"g": self.g[state], "h": self.case.h.get(state, 0), "f": self._f(state)}
        shown = {"g": "g", "h": "gh"}.get(self.formula, "ghf")
        return {name: scores[name] for name in shown}

    @cached_property
    def formula(self) -> str:
        """The priority, as a student would write it."""
        if self.unit:
            return "depth"
        weights = {"g": self.priority(1, 0), "h": self.priority(0, 1)}
        if not math.isclose(self.priority(3, 5), 3 * weights["g"] + 5 * weights["h"]):
            return "f"
        terms = [name if w == 1 else f"{w:g} * {name}" for name, w in weights.items() if w]
        return terms[0] if terms in (["g"], ["h"]) else f"f = {' + '.join(terms) or 0}"

    def expand(self, state: Any) -> list[Any]:
        reached = super().expand(state)
        for successor in reached:
            self._offers[successor] = self._offers.get(successor, 0) + 1
            heapq.heappush(self._heap, (self._f(successor), next(self._ticks), successor))
        return reached


class DepthFirst(Replay):
    """Each expansion takes an unexpanded successor of the latest expansion that has one.

    A state with two parents belongs to the first that discovered it (marking at push) or to the
    latest (marking at pop). One reading has to hold for the whole run, so both are followed
    until they fail. Each is a stack of (state, its successors that may still be unexpanded).
    """

    rule = "DFS continues from the newest state that still has a successor to try."

    def __init__(self, case: Case) -> None:
        super().__init__(case, unit=True)
        self._readings: dict[str, list[tuple[Any, dict[Any, None]]]] = {
            reading: [(None, {case.start: None})] for reading in ("first", "latest")
        }
        self.reading = "first"  # the one whose depths are shown
        self.depths: dict[str, dict[Any, float]] = {"first": self.g, "latest": {case.start: 0}}

    @property
    def readings(self) -> list[str]:
        """Those that have held so far."""
        return list(self._readings)

    def scores(self, state: Any) -> dict[str, float]:
        return {"depth": self.depths[self.reading][state]}

    def _resumes_at(self, stack: list[tuple[Any, dict[Any, None]]], state: Any) -> int | None:
        """Return how much of `stack` stays when `state` is asked about, if it may be."""
        for height in range(len(stack), 0, -1):
            owner, pending = stack[height - 1]
            if owner == state:
                return height
            while pending and next(reversed(pending)) in self.expanded:
                pending.popitem()
            if pending:
                return height if state in pending and state not in self.expanded else None
        return None

    def allows(self, state: Any) -> bool:
        return any(map(self._resumes_at, self._readings.values(), repeat(state)))

    def expand(self, state: Any) -> list[Any]:
        is_new, successors = state not in self.expanded, self.case.edges[state]
        for name, stack in list(self._readings.items()):
            if height := self._resumes_at(stack, state):
                del stack[height:]
            else:
                del self._readings[name]
        reached = super().expand(state)
        if is_new:
            for name, stack in self._readings.items():
                stack.append((state, dict.fromkeys(reached if name == "first" else successors)))
            depths = self.depths["latest"]
            below = depths.setdefault(state, 0) + 1
            for successor in successors:
                if successor not in self.expanded:
                    depths[successor] = below
        if self._readings and self.reading not in self._readings:
            [self.reading] = self._readings
        return reached


def breadth_first(case: Case) -> Replay:
    rule = "BFS expands a waiting state with the least depth."
    return LeastFirst(case, lambda g, h: g, rule, unit=True)


def a_star(case: Case) -> Replay:
    # With an inconsistent heuristic, correct searches differ in what they take f to be.
    rule = "A* expands a waiting state with the least f = g + h."
    return LeastFirst(case, lambda g, h: g + h, rule, ordered=case.consistent)


class Greedy(LeastFirst):
    """Once any g has improved, correct searches differ in how often they come back to a state."""

    def __init__(self, case: Case) -> None:
        super().__init__(case, lambda g, h: h, "Greedy expands a waiting state with the least h.")

    def expand(self, state: Any) -> list[Any]:
        known = len(self.g)
        reached = super().expand(state)
        self.countable &= len(self.g) == known + len(reached)
        return reached


class Weighted(LeastFirst):
    """Once an expanded state's g has improved, searches that reopen it differ from the others."""

    def __init__(self, weight: float, case: Case) -> None:
        f = f"f = g + {weight:g} * h" if weight else "g"
        rule = f"This search expands a waiting state with the least {f}."
        super().__init__(case, lambda g, h: g + weight * h, rule)

    def expand(self, state: Any) -> list[Any]:
        reached = super().expand(state)
        if any(successor in self.expanded for successor in reached):
            self.ordered = self.countable = False
        return reached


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
