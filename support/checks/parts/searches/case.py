"""A search problem as plain data, with the facts that the rules need about it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from support import grids
from support.audit import TOLERANCE
from support.distances import distances


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    edges: dict[Any, dict[Any, float]]  # has a key for every state
    start: Any
    goals: frozenset[Any]
    h: dict[Any, float] = field(default_factory=dict)  # 0 where left out
    state_type: str = "plain"  # how the states reach the student: "unorderable", "counted", "board"
    about: str = ""  # shown in place of a drawing
    grid: list[list[int]] | None = None  # when it is a maze
    diagonal: bool = False
    is_random: bool = False  # and so may be cut down before it is shown

    @classmethod
    def of_maze(
        cls, name: str, grid: list[list[int]], start: Any, goals: Any, diagonal: bool = False
    ) -> Case:
        cells = [(r, c) for r, row in enumerate(grid) for c, cost in enumerate(row) if cost]
        edges = {cell: grids.moves(grid, cell, diagonal) for cell in cells}
        h = {cell: grids.estimate(cell, goals, diagonal) for cell in cells}
        return cls(name, edges, start, frozenset(goals), h, grid=grid, diagonal=diagonal)

    def mirrored(self) -> Case:
        """The same problem with successors listed backwards, so that no order is lucky."""
        edges = {state: dict(reversed(out.items())) for state, out in self.edges.items()}
        return replace(self, edges=edges)

    @cached_property
    def states(self) -> list[Any]:
        return list(self.edges)

    def triples(self) -> list[tuple[Any, Any, float]]:
        """List each edge as (source, target, cost)."""
        return [(state, *edge) for state, out in self.edges.items() for edge in out.items()]

    @property
    def is_large(self) -> bool:
        return len(self.edges) > 100

    @property
    def time_scale(self) -> int:
        """A search on it may take this many times `case_seconds`."""
        return 15 if self.is_large else 3

    def cost(self, path: Sequence[Any]) -> float:
        return sum(self.edges[state][after] for state, after in pairwise(path))

    @cached_property
    def steps_to(self) -> dict[Any, float]:
        return distances(self.edges, [self.start], unit=True)

    @cached_property
    def cost_to(self) -> dict[Any, float]:
        return distances(self.edges, [self.start])

    @cached_property
    def solvable(self) -> bool:
        return any(goal in self.steps_to for goal in self.goals)

    @cached_property
    def is_tree(self) -> bool:
        return sum(len(self.edges[state]) for state in self.steps_to) == len(self.steps_to) - 1

    @cached_property
    def has_cycle(self) -> bool:
        """Whether a search can come back to a state: something is left when dead ends are cut."""
        left = set(self.steps_to)
        while ends := {state for state in left if left.isdisjoint(self.edges[state])}:
            left -= ends
        return bool(left)

    @cached_property
    def costs(self) -> set[float]:
        return {cost for out in self.edges.values() for cost in out.values()}

    @property
    def has_huge_costs(self) -> bool:
        return max(self.costs, default=0) > 1e9

    @cached_property
    def exact(self) -> bool:
        """Whether sums are free of rounding, so that a tie is a tie in any arithmetic."""
        return all(number * 1024 % 1 == 0 for number in (*self.costs, *self.h.values()))

    @cached_property
    def consistent(self) -> bool:
        return all(
            estimate <= cost + self.h.get(successor, 0) + TOLERANCE
            for state, estimate in self.h.items()
            for successor, cost in self.edges[state].items()
        )

    @cached_property
    def has_falsy_state(self) -> bool:
        return not all(self.edges)

    @property
    def is_edge_case(self) -> bool:
        """Whether it has a difficulty that one check is about, and answers for alone."""
        unusual = self.has_falsy_state or self.state_type == "unorderable" or self.has_huge_costs
        return unusual or self.start in self.goals or not self.consistent

    def distances_in(self, measure: str | None) -> dict[Any, float]:
        return self.steps_to if measure == "steps" else self.cost_to

    def best_path(self, measure: str) -> list[Any]:
        """Return a path of least "steps" or "cost", read off the true distances."""
        far = self.distances_in(measure)
        tight = {
            state: {
                successor: cost
                for successor, cost in self.edges[state].items()
                if far[state] + (1 if measure == "steps" else cost) <= far[successor] + TOLERANCE
            }
            for state in far
        }
        hops = distances(tight, [self.start], unit=True)
        before = {t: s for s in hops for t in tight[s] if hops[t] == hops[s] + 1}
        path = [min((state for state in far if state in self.goals), key=far.__getitem__)]
        while path[-1] in before:
            path.append(before[path[-1]])
        return path[::-1]

    def to_json(self) -> dict[str, Any]:
        """The problem with its states numbered, as the worker gets it. It holds no answer."""
        return self._numbered

    @cached_property
    def _numbered(self) -> dict[str, Any]:
        number = {state: index for index, state in enumerate(self.states)}
        return {
            "states": self.states,
            "targets": [[number[target] for target in out] for out in self.edges.values()],
            "costs": [list(out.values()) for out in self.edges.values()],
            "start": number[self.start],
            "goals": sorted(number[goal] for goal in self.goals),
            "h": [self.h.get(state, 0) for state in self.states],
            "state_type": self.state_type,
        }


def sketch(name: str, edges: str, goals: str = "", state_type: str = "plain", **h: float) -> Case:
    """Write a small case: sketch("tiny", "S A 2, A G", A=1).

    A cost that is left out is 1. The start is S, and the goals are the states that begin with G
    unless they are listed. Keywords give the heuristic.
    """
    table: dict[str, dict[str, float]] = {"S": {}}
    for source, target, *cost in (edge.split() for edge in edges.split(",") if edge):
        value = float(cost[0]) if cost else 1.0
        table.setdefault(source, {})[target] = int(value) if value.is_integer() else value
        table.setdefault(target, {})
    found = goals.split() or [state for state in table if state.startswith("G")]
    return Case(name, table, "S", frozenset(found), dict(h), state_type)


def relabel(case: Case, names: dict[Any, Any]) -> Case:
    """Return `case` with every state renamed."""
    return replace(
        case,
        edges={names[s]: {names[t]: c for t, c in out.items()} for s, out in case.edges.items()},
        start=names[case.start],
        goals=frozenset(names[goal] for goal in case.goals),
        h={names[state]: value for state, value in case.h.items()},
    )
