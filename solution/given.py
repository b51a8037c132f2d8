"""What students get for a search that is `given`. This file itself is never handed out.

In search.py two searches may share one loop, so that either would give the other away. Each body
here stands alone, and takes the place of that function's solution in the handout.
"""

import heapq
import itertools

from search import path_to, result
from support import SearchProblem, SearchResult, State


def bfs(problem: SearchProblem[State]) -> SearchResult[State]:
    start = problem.get_start_state()
    layer = [start]  # the states that are the same number of steps from the start
    parents: dict[State, State | None] = {start: None}
    expanded, largest = 0, 1
    while layer:
        next_layer: list[State] = []
        for done, state in enumerate(layer):
            largest = max(largest, len(layer) - done + len(next_layer))
            if problem.is_goal_state(state):
                return result(path_to(state, parents), expanded, largest)
            expanded += 1
            for child in problem.get_successors(state):
                if child not in parents:
                    parents[child] = state
                    next_layer.append(child)
        layer = next_layer
    return result(None, expanded, largest)


def dfs(problem: SearchProblem[State]) -> SearchResult[State]:
    start = problem.get_start_state()
    if problem.is_goal_state(start):
        return result([start], 0, 1)
    path, seen = [start], {start}
    untried = [iter(problem.get_successors(start))]  # for each state on the path
    deepest = 1
    while path:
        state = next((child for child in untried[-1] if child not in seen), None)
        if state is None:  # a dead end
            del path[-1], untried[-1]
            continue
        path.append(state)
        deepest = max(deepest, len(path))
        if problem.is_goal_state(state):
            return result(path, len(seen), deepest)
        seen.add(state)
        untried.append(iter(problem.get_successors(state)))
    return result(None, len(seen), deepest)


def astar(problem: SearchProblem[State]) -> SearchResult[State]:
    start = problem.get_start_state()
    order = itertools.count()  # breaks ties, so that the heap never compares two states
    heap = [(problem.heuristic(start), next(order), 0.0, start)]
    parents: dict[State, State | None] = {start: None}
    cheapest = {start: 0.0}
    expanded = largest = 0
    while heap:
        largest = max(largest, len(heap))
        *_, g, state = heapq.heappop(heap)
        if g == cheapest[state]:  # otherwise a cheaper way here was pushed later
            if problem.is_goal_state(state):
                return result(path_to(state, parents), expanded, largest)
            expanded += 1
            for child, cost in problem.get_successors(state).items():
                if g + cost < cheapest.get(child, float("inf")):
                    cheapest[child], parents[child] = g + cost, state
                    f = g + cost + problem.heuristic(child)
                    heapq.heappush(heap, (f, next(order), g + cost, child))
    return result(None, expanded, largest)
