"""Four more searches. Each returns (path, stats) and follows the rules at the top of search.py.

The first three differ from A* only in which waiting state they take next, so one loop can serve
them all. You may import it, or anything else, from your search.py. In all three, you may break
ties in any way, and you may expand a state again only after finding a cheaper way to it.

Here every heuristic is consistent, and there is no check on deep paths or on scanning a list.
"""

# BEGIN HIDDEN
import math

from search import best_first, result

# END HIDDEN
from support import SearchProblem, SearchResult, State


def ucs(problem: SearchProblem[State]) -> SearchResult[State]:
    """Uniform-cost search: expand the least g first, and return a cheapest path."""
    # BEGIN SOLUTION
    return best_first(problem, lambda g, state: g)
    # END SOLUTION


def greedy(problem: SearchProblem[State]) -> SearchResult[State]:
    """Greedy search: expand the least h first, and return any path to a goal."""
    # BEGIN SOLUTION
    return best_first(problem, lambda g, state: problem.heuristic(state))
    # END SOLUTION


def weighted_astar(problem: SearchProblem[State], weight: float) -> SearchResult[State]:
    """Weighted A*: expand the least g + weight * h first.

    The weight is 0 or more. Whether to reopen an expanded state is up to you.
    """
    # BEGIN SOLUTION
    return best_first(problem, lambda g, state: g + weight * problem.heuristic(state))
    # END SOLUTION


def ida_star(problem: SearchProblem[State]) -> SearchResult[State]:
    """Iterative-deepening A*: return a cheapest path, in memory proportional to its depth.

    Search in rounds. A round goes depth first from the start, and goes back wherever f = g + h
    is above a bound. The first bound is h(start) or less. The next is the least f that was above
    the last bound. Keep only the current path and its states' successors: no frontier, no visited
    set. You may use recursion. The search must end, even on a graph with cycles and no goal.

    "states_expanded"    Every expansion in every round, so a state may count many times.
    "max_frontier_size"  The most states that were on the current path at one time.
    """
    # BEGIN SOLUTION
    path = [problem.get_start_state()]
    bound = problem.heuristic(path[0])
    expanded = deepest = 0

    def probe(g: float) -> float | None:
        """Extend `path` to a goal and return None, or return the least f beyond the bound."""
        nonlocal expanded, deepest
        deepest = max(deepest, len(path))
        if (f := g + problem.heuristic(path[-1])) > bound:
            return f
        if problem.is_goal_state(path[-1]):
            return None
        expanded += 1
        least = math.inf
        for child, cost in problem.get_successors(path[-1]).items():
            if child not in path:
                path.append(child)
                if (beyond := probe(g + cost)) is None:
                    return None
                least = min(least, beyond)
                path.pop()
        return least

    while (next_bound := probe(0)) is not None:
        if next_bound == math.inf:  # nothing was turned back, so a higher bound would not help
            return result(None, expanded, deepest)
        bound = next_bound
    return result(path, expanded, deepest)
    # END SOLUTION
