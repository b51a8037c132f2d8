"""Puts the student's own functions behind the modules that their tests import.

Without being edited, their correct code is made to behave like other correct code.
"""

from __future__ import annotations

import math
import sys
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from support.checks import need
from support.checks.parts.tests import facade
from support.graph import DirectedGraph
from support.problem import STATISTICS, SearchProblem

REFUSALS = ("refuses-with-same-board", "refuses-with-illegal-state", "refuses-with-marked-board")
STEPS_PER_BOARD = 3  # a step is about the work of putting one state in a frontier
NUDGE = 1e-11  # times f: enough to settle a tie, and too little to make a dearer path look cheaper

_their = partial(need, "your eight_puzzle")


class StudentImplementation:
    """Their code uses the freedoms in `uses`. While that is None, searches are not steered."""

    def __init__(self, correct: Collection[str]) -> None:
        self.correct = correct  # the parts that pass their checks; no other is steered
        self.uses: Collection[str] | None = None
        self.called: set[str] = set()  # parts
        self.steps = 0

    def install(self) -> None:
        for name in facade.MODULES:
            module = ModuleType(name)
            with suppress(ImportError):
                module = import_module(name)
            sys.modules[f"your {name}"] = module
        self._board: Any = facade.create({})
        names = (*facade.PUZZLE_FUNCTIONS, *facade.METHODS)
        facade.Current.functions = {name: partial(self._puzzle, name) for name in names}
        facade.Current.functions |= {name: partial(self._search, name) for name in facade.SEARCHES}
        facade.Current.functions |= {name: partial(self._variant, name) for name in facade.VARIANTS}

    def _variant(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        self.called.add("variants")
        return need("your more_search", name)(*arguments, **keywords)

    def _search(self, name: str, problem: Any) -> Any:
        self.called.add(name)
        search = need("your search", name)
        if self.uses is None or name not in self.correct:
            return search(problem)
        steered = Steered(problem, name, self.uses)
        try:
            return steered.answer(search)
        finally:
            self.steps += len(steered.entries)

    def _puzzle(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        self.steps += STEPS_PER_BOARD
        if name == "__init__":
            arguments[0].tiles = list(arguments[1] if arguments[1:] else keywords["tiles"])
            return None
        self.called.add("puzzle")
        board: Any = next(iter(arguments), None)
        uses = self.uses or ()
        if name in ("applyOperators", "operatorNames"):
            return self._operators(board, uses)[name == "operatorNames"]
        if name == "illegal" and "never-illegal" in uses:
            return False
        if name == "illegal" and "refuses-with-marked-board" in uses:
            return getattr(board, "off_the_edge", False)
        if name == "illegal" and sorted(board.tiles) != list(range(9)):
            return True
        if name in ("__str__", "dictkey") and "other-drawing" in uses:
            letters = [chr(ord("a") + tile) for tile in board.tiles]
            return "".join(letters) if name == "__str__" else tuple(letters)
        function = getattr(_their("EightPuzzle"), name) if name in facade.METHODS else _their(name)
        return self._call(function, *arguments, **keywords)

    def _call(self, function: Any, *arguments: Any, **keywords: Any) -> Any:
        """Call `function` on boards of the student's class, and copy back what it did to them."""
        given = [*arguments, *keywords.values()]
        theirs = [
            _their("EightPuzzle")(list(each.tiles)) if isinstance(each, self._board) else each
            for each in given
        ]
        named = dict(zip(keywords, theirs[len(arguments) :], strict=True))
        result = function(*theirs[: len(arguments)], **named)
        for ours, own in zip(given, theirs, strict=True):
            if ours is not own and list(own.tiles) != list(ours.tiles):
                ours.tiles[:] = own.tiles
        return result

    def _operators(self, board: Any, uses: Collection[str]) -> tuple[list[Any], list[str]]:
        """Return the results and their names, with impossible moves refused as `uses` says."""
        before = list(board.tiles)
        results, names = self._call(lambda b: ([*b.applyOperators()], [*b.operatorNames()]), board)
        real = [not each.illegal() and list(each.tiles) != before for each in results]
        made = [self._board(each.tiles) for each, kept in zip(results, real, strict=True) if kept]
        if len(names) == len(results):
            names = [name for name, kept in zip(names, real, strict=True) if kept]
        if "other-operators" in uses:
            made.reverse()
            names = [f"{before[each.tiles.index(0)]} to {before.index(0)}" for each in made]
        for number in range(4 - len(made)) if set(REFUSALS) & set(uses) else ():
            made.insert(0, self._refusal(board, uses, number))
            names.insert(0, f"off the edge {number}")
        return made, names

    def _refusal(self, board: Any, uses: Collection[str], number: int) -> Any:
        if "refuses-with-same-board" in uses:
            return self._board(board.tiles) if number else board
        if "refuses-with-illegal-state" in uses:
            return self._board([-1] * 9)
        marked = self._board(board.tiles[::-1])
        marked.off_the_edge = True
        return marked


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
    """Stands between a search and its problem, and decides all that the assignment leaves free.

    The search sees a tree with no goal, whose nodes stand for entries of a frontier. It still
    chooses which entry comes next.
    """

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
