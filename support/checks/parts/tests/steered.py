"""Makes a student's correct search behave like another correct one, without editing it.

Their search is given a tree with no goal, whose nodes stand for entries of a frontier. It still
chooses which entry comes next. All that the assignment leaves free is decided here.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from support.graph import DirectedGraph
from support.problem import STATISTICS, SearchProblem

NUDGE = 1e-11  # times f: enough to settle a tie, and too little to make a dearer path look cheaper


class FrontierEntry(NamedTuple):
    state: Any
    source: int  # the number of the entry that it came from
    depth: int
    g: float


class Arrived(BaseException):
    """Ends the student's search."""


@cache
def _takes_the_first(search: Callable[[Any], Any]) -> bool:
    fork = DirectedGraph.from_edges([(0, 1, 1), (0, 2, 1), (1, 3, 1), (2, 4, 1)], 0, [3, 4])
    return 1 in search(fork)[0]


class Steered(SearchProblem[int]):
    def __init__(self, problem: SearchProblem[Any], search: str, uses: Collection[str]) -> None:
        self.problem, self.search, self.uses = problem, search, uses
        self.informed = search == "astar"
        self.by_depth = search == "dfs" and "backtracking" in uses
        self.marks_late = not self.informed and (
            self.by_depth or "marks-at-pop" in uses or "pushes-every-successor" in uses
        )
        self.entries = [FrontierEntry(problem.get_start_state(), -1, 0, 0)]
        self.owner = {self.entries[0].state: 0}  # of the entries for a state, the one that counts
        self.taken: dict[int, dict[int, float]] = {}  # each with those that it led to
        self.waiting = {self.entries[0].state}
        self.asked: list[Any] = []
        self.largest, self.end = 0, -1
        self.backwards = False  # whether entries are offered in the opposite order

    def answer(self, search: Callable[[Any], object]) -> tuple[list[Any] | None, dict[str, int]]:
        """Return what a search that uses these freedoms would."""
        if self.search == "dfs":  # a stack takes the last successor first, and backtracking not
            self.backwards = _takes_the_first(search) != self.by_depth
        with suppress(Arrived):
            search(self)
        route, number = [], self.end
        while number >= 0:
            state, number, *_ = self.entries[number]
            route.append(state)
        route.reverse()
        for state in route if "asks-again" in self.uses else ():
            self.problem.get_successors(state)
        count = len(set(self.asked) if "counts-each-state-once" in self.uses else self.asked)
        count += bool(route) and "counts-the-goal" in self.uses
        out_by = ("frontier-before-pop" in self.uses) - ("frontier-after-pop" in self.uses)
        stats = dict(zip(STATISTICS, (len(route), count, self._size() + out_by), strict=True))
        return route or None, stats | ({"solved": 1} if "more-statistics" in self.uses else {})

    def get_start_state(self) -> int:
        return 0

    def is_goal_state(self, number: int) -> bool:
        return False

    def heuristic(self, number: int) -> float:
        state, source, *_ = self.entries[number]
        h = self.problem.heuristic(state)
        if not number or math.isinf(h):
            return h
        f = self.entries[source].g + self.taken[source][number] + h
        far, age = abs(h) + (not self.problem.is_goal_state(state)), number / (number + 100)
        rank = 1 - age if "newest-wins-ties" in self.uses else age  # from 0 to 1; the least wins
        if "nearest-wins-ties" in self.uses:
            rank = far / (far + 10)
        elif "farthest-wins-ties" in self.uses:
            rank = 10 / (far + 10)
        return h + NUDGE * rank * (abs(f) or NUDGE)

    def get_successors(self, number: int) -> dict[int, float]:
        if self.end >= 0:
            raise Arrived
        if number not in self.taken:
            once = self.informed and "one-entry-for-each-state" in self.uses
            size = len(self.waiting) if once else len(self.entries) - len(self.taken)
            self.largest = max(self.largest, size)
            self.taken[number] = {}
            if self._counts(number):
                self._take(number)
        return dict([*self.taken[number].items()][:: -1 if self.backwards else 1])

    def _counts(self, number: int) -> bool:
        if self.informed and "stale-entries-expanded" in self.uses:
            return self.entries[number].g >= 0
        return self.owner.setdefault(self.entries[number].state, number) == number

    def _take(self, number: int) -> None:
        state, _, depth, g = self.entries[number]
        self.waiting.discard(state)
        self._stop_at_a_goal(number)
        self.asked.append(state)
        for after, cost in self._moves(state):
            rival = self.owner.get(after)
            wanted = rival is None or (self.informed and g + cost < self.entries[rival].g)
            if wanted or "pushes-every-successor" in self.uses:
                self.taken[number][new := len(self.entries)] = cost
                self.entries.append(
                    FrontierEntry(after, number, depth + 1, g + cost if wanted else -1)
                )
            if wanted and not self.marks_late:
                self.owner[after] = new
                self.waiting.add(after)
            if wanted and not self.informed and "early-goal-test" in self.uses:
                self._stop_at_a_goal(new)

    def _stop_at_a_goal(self, number: int) -> None:
        if self.problem.is_goal_state(self.entries[number].state):
            self.end = number
            raise Arrived

    def _moves(self, state: Any) -> list[tuple[Any, float]]:
        if "asks-again" in self.uses:
            self.problem.get_start_state()
            self.problem.heuristic(state)
            self.problem.is_goal_state(state)
            self.problem.get_successors(state)
        found = self.problem.get_successors(state)
        moves = [*found.items()] if self.informed else [(after, 1.0) for after in found]
        turn = len(moves) // 2 if "middle-successor-first" in self.uses else 0
        if "another-order-each-time" in self.uses and moves:
            turn = (1 + len(self.asked)) % len(moves)
        moves = moves[turn:] + moves[:turn]
        return moves[::-1] if "reversed-successors" in self.uses else moves

    def _size(self) -> int:
        """The largest frontier, by the measure in use."""
        depths = [self.entries[n].depth for n in self.taken if self._counts(n)]
        if self.by_depth:
            return max(depths, default=0) + 1
        if self.search == "bfs" and "level-by-level" in self.uses:
            widths = Counter(entry.depth for entry in self.entries)
            return max((widths[depth] for depth in depths), default=1)
        return self.largest
