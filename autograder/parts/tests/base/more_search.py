"""The other searches, so that tests of them are valid. No fault is planted in these."""

import heapq
import itertools
import math
from collections.abc import Callable
from typing import Any

from support import SearchProblem, SearchResult


def ucs(problem: SearchProblem[Any]) -> SearchResult[Any]:
    return least_first(problem, lambda g, state: g)


def greedy(problem: SearchProblem[Any]) -> SearchResult[Any]:
    return least_first(problem, lambda g, state: problem.heuristic(state))


def weighted_astar(problem: SearchProblem[Any], weight: float) -> SearchResult[Any]:
    return least_first(problem, lambda g, state: g + weight * problem.heuristic(state))


def ida_star(problem: SearchProblem[Any]) -> SearchResult[Any]:
    start = problem.get_start_state()
    bound, expanded, deepest = problem.heuristic(start), 0, 1
    while bound < math.inf:
        stack, beyond = [(0.0, [start])], math.inf
        while stack:
            g, path = stack.pop()
            if (f := g + problem.heuristic(path[-1])) > bound:
                beyond = min(beyond, f)
                continue
            deepest = max(deepest, len(path))
            if problem.is_goal_state(path[-1]):
                return answer(path, expanded, deepest)
            expanded += 1
            moves = problem.get_successors(path[-1]).items()
            stack += [(g + cost, [*path, child]) for child, cost in moves if child not in path]
        bound = beyond
    return answer([], expanded, deepest)


def least_first(
    problem: SearchProblem[Any], priority: Callable[[float, Any], float]
) -> SearchResult[Any]:
    start, ticket = problem.get_start_state(), itertools.count()
    frontier, best = [(0.0, next(ticket), 0.0, [start])], {start: 0.0}
    expanded = largest = 0
    while frontier:
        largest = max(largest, len(frontier))
        _, _, g, path = heapq.heappop(frontier)
        if g > best[path[-1]]:
            continue
        if problem.is_goal_state(path[-1]):
            return answer(path, expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(path[-1]).items():
            if (new_g := g + cost) < best.get(child, math.inf):
                best[child] = new_g
                entry = priority(new_g, child), next(ticket), new_g, [*path, child]
                heapq.heappush(frontier, entry)
    return answer([], expanded, largest)


def answer(path: list[Any], expanded: int, largest: int) -> SearchResult[Any]:
    stats = {"path_length": len(path), "states_expanded": expanded, "max_frontier_size": largest}
    return path or None, stats
