"""A search problem given by its edges."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

from support.problem import SearchProblem

Estimates = Mapping[Any, float] | Sequence[float] | Callable[[Any], float] | None


class DirectedGraph(SearchProblem[Any]):
    """A weighted graph whose states are the row numbers of a square matrix.

    `matrix[i][j]` is the cost of the edge from i to j, or None for no edge; 0 is an edge that
    costs nothing. A numpy array of floats cannot hold None, so there inf or nan means no edge.
    `heuristic` is a list with a value for each state, a dict (0 where left out) or a function.

    >>> DirectedGraph([[None, 5], [None, None]], goal_indices={1}).get_successors(0)
    {1: 5}
    """

    def __init__(
        self,
        matrix: Any,
        goal_indices: Iterable[int],
        start_state: int = 0,
        heuristic: Estimates = None,
    ) -> None:
        successors = {
            source: {
                target: _non_negative(cost, f"the cost of edge {source} -> {target}")
                for target, cost in enumerate(row)
                if cost is not None and cost != math.inf
            }
            for source, row in enumerate(_square_rows(matrix))
        }
        self._define(successors, start_state, goal_indices, heuristic)

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[tuple[Hashable, Hashable, float]],
        start: Hashable,
        goals: Iterable[Hashable],
        heuristic: Estimates = None,
    ) -> DirectedGraph:
        """Build a graph from (source, target, cost) triples. The start and goals need no edges.

        >>> graph = DirectedGraph.from_edges([("S", "A", 1), ("A", "G", 2)], "S", ["G"], {"A": 2})
        >>> graph.get_successors("S"), graph.heuristic("A")
        ({'A': 1}, 2)
        """
        successors: dict[Any, dict[Any, float]] = {}
        for edge in edges:
            if not isinstance(edge, tuple | list) or len(edge) != 3:
                raise ValueError(f"an edge is (source, target, cost), not {edge!r}")
            source, target, cost = edge
            name = f"edge {source!r} -> {target!r}"
            cost = _non_negative(cost, f"the cost of {name}")
            if successors.setdefault(source, {}).setdefault(target, cost) != cost:
                raise ValueError(f"{name} is given twice, with different costs")
            successors.setdefault(target, {})
        if isinstance(goals, str) and (goals in successors or len(goals) == 1):
            goals = [goals]
        goals = _goal_set(goals)
        for state in (start, *goals):
            successors.setdefault(state, {})
        if None in successors:
            raise ValueError("None cannot be a state: check the start, the goals and the edges")
        graph = cls.__new__(cls)
        graph._define(successors, start, goals, heuristic)
        return graph

    def _define(
        self, successors: dict[Any, dict[Any, float]], start: Any, goals: Any, heuristic: Any
    ) -> None:
        self._successors = successors
        self.start_state = self._known(start, "the start state")
        self.goal_indices = {self._known(goal, "the goal") for goal in _goal_set(goals)}
        if callable(heuristic):
            heuristic = {state: heuristic(state) for state in successors}
        elif heuristic is not None and not isinstance(heuristic, Mapping):
            if len(heuristic) != len(successors):
                raise ValueError(
                    f"the heuristic has {len(heuristic)} values for {len(successors)} states"
                )
            heuristic = dict(enumerate(heuristic))
        self._estimates: dict[Any, float] = {
            self._known(state, "the heuristic's key"): _non_negative(
                value, f"the heuristic of {state!r}"
            )
            for state, value in (heuristic or {}).items()
        }

    def _known(self, state: Any, role: str) -> Any:
        if state not in self._successors:
            raise ValueError(f"{role} {state!r} is not a state of this graph")
        return state

    def all_states(self) -> list[Any]:
        """List every state, whether or not it can be reached."""
        return list(self._successors)

    def get_start_state(self) -> Any:
        return self.start_state

    def is_goal_state(self, state: Any) -> bool:
        return state in self.goal_indices

    def get_successors(self, state: Any) -> dict[Any, float]:
        return dict(self._successors[self._known(state, "the argument")])

    def heuristic(self, state: Any) -> float:
        return self._estimates.get(state, 0)


def _square_rows(matrix: Any) -> list[Any]:
    if hasattr(matrix, "tolist"):
        if matrix.ndim != 2:
            raise ValueError(f"the matrix must have 2 dimensions, not {matrix.ndim}")
        matrix = [[cost if cost == cost else None for cost in row] for row in matrix.tolist()]
    rows = list(matrix)
    if not rows:
        raise ValueError("the matrix is empty, so there is no start state")
    for number, row in enumerate(rows):
        if not hasattr(row, "__len__"):
            raise ValueError(f"row {number} of the matrix is {row!r}, not a list of costs")
        if len(row) != len(rows):
            raise ValueError(
                f"the matrix is ragged or not square: it has {len(rows)} rows, "
                f"but row {number} has {len(row)} entries"
            )
    return rows


def _goal_set(goals: Any) -> set[Any]:
    if isinstance(goals, str) or not isinstance(goals, Iterable):
        raise ValueError(f"the goals must be a list or set of states, such as [{goals!r}]")
    return set(goals)


def _non_negative(value: Any, what: str) -> Any:
    if not isinstance(value, Real) or math.isnan(value):
        raise ValueError(f"{what} is {value!r}, which is not a number")
    if value < 0:
        raise ValueError(f"{what} is negative: {value!r}")
    return value
