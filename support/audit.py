"""Find where a heuristic is not admissible or not consistent."""

import sys
import traceback
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from support.distances import Edges, all_edges, distances_to
from support.problem import SearchProblem, State

TOLERANCE = 1e-9


@dataclass(frozen=True)
class Overestimate:
    """A state whose estimate is above its true cost to a goal."""

    state: Any
    estimate: float
    true_cost: float

    def __str__(self) -> str:
        return (
            f"not admissible: h({self.state}) = {self.estimate:g}, "
            f"but a goal is only {self.true_cost:g} away"
        )


@dataclass(frozen=True)
class Inconsistency:
    """An edge along which the estimate falls by more than the edge costs."""

    state: Any
    successor: Any
    cost: float
    fall: float

    def __str__(self) -> str:
        return (
            f"not consistent: h falls by {self.fall:g} from {self.state} to {self.successor}, "
            f"a move that costs {self.cost:g}"
        )


def audit_heuristic(
    problem: SearchProblem[Any], limit: int = 200_000
) -> list[Overestimate | Inconsistency]:
    """List every flaw of the heuristic over the reachable states, which number `limit` at most.

    Use it in demos and tests. It knows the true costs, so a graded function may not call it.

    >>> from support import DirectedGraph
    >>> print(audit_heuristic(DirectedGraph.from_edges([("S", "G", 1)], "S", ["G"], {"S": 3}))[0])
    not admissible: h(S) = 3, but a goal is only 1 away
    """
    _refuse_graded_call()
    edges = all_edges(problem, limit + 1)
    if len(edges) > limit:
        raise ValueError(f"the problem has more than {limit:,} states: audit a smaller one")
    estimates = {state: problem.heuristic(state) for state in edges}
    return flaws(edges, filter(problem.is_goal_state, edges), estimates)


def flaws(
    edges: Edges[State], goals: Iterable[State], h: Mapping[State, float]
) -> list[Overestimate | Inconsistency]:
    """Audit the estimates `h` on a graph that is already listed in full."""
    _refuse_graded_call()
    found: list[Overestimate | Inconsistency] = [
        Overestimate(state, h[state], cost)
        for state, cost in distances_to(edges, goals).items()
        if h[state] > cost + TOLERANCE
    ]
    return found + [
        Inconsistency(state, successor, cost, h[state] - h[successor])
        for state, successors in edges.items()
        for successor, cost in successors.items()
        if h[state] > cost + h[successor] + TOLERANCE
    ]


def _refuse_graded_call() -> None:
    """Raise if your code calls us while a check runs it, other than on import or in a test."""
    frames = traceback.walk_stack(sys._getframe(2))
    callers = [str(frame.f_globals.get("__name__")) for frame, _ in frames]
    is_checked = "support.checks.worker.serve" in callers
    is_demo_or_test = {"support.checks.worker.by_statement", "_pytest.runner"} & set(callers)
    if is_checked and not is_demo_or_test and not callers[0].startswith("support."):
        raise RuntimeError(
            "audit_heuristic is for demos and tests. It knows the true costs, so a function "
            "that is graded may not use it."
        )
