"""True distances by edge relaxation, which owes nothing to any of the searches being judged."""

import math
from collections.abc import Iterable, Mapping

from support.problem import SearchProblem, State

Edges = Mapping[State, Mapping[State, float]]


def distances(
    edges: Edges[State], sources: Iterable[State], unit: bool = False
) -> dict[State, float]:
    """Return the least cost (or, with `unit`, steps) from any source to each reachable state.

    Edges are relaxed in rounds until none gives a shortcut, as Bellman and Ford do.
    """
    best: dict[State, float] = dict.fromkeys(sources, 0)
    changed = dict(best)
    while changed:
        relaxing, changed = changed, {}
        for source in relaxing:
            for target, cost in edges[source].items():
                through = best[source] + (1 if unit else cost)
                if through < best.get(target, math.inf):
                    best[target] = changed[target] = through
    return best


def distances_to(edges: Edges[State], goals: Iterable[State]) -> dict[State, float]:
    """Return the least cost to any goal, for each state that can reach one."""
    backwards: dict[State, dict[State, float]] = {state: {} for state in edges}
    for source, targets in edges.items():
        for target, cost in targets.items():
            backwards[target][source] = cost
    return distances(backwards, goals)


def all_edges(problem: SearchProblem[State], limit: int) -> dict[State, dict[State, float]]:
    """List the moves of every reachable state, or of the first `limit` of them."""
    edges: dict[State, dict[State, float]] = {}
    missing = [problem.get_start_state()]
    while missing and len(edges) < limit:
        found = {state: problem.get_successors(state) for state in missing[: limit - len(edges)]}
        edges |= found
        missing = list({t: None for targets in found.values() for t in targets if t not in edges})
    return edges
