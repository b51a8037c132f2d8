"""Iterative deepening. It returns (path, stats), as the assignment's text describes."""

from support import SearchProblem, SearchResult, State


def iddfs(problem: SearchProblem[State]) -> SearchResult[State]:
    """Return a path with the fewest steps, remembering only the current path.

    "states_expanded"    Every expansion in every round, so a state may count many times.
    "max_frontier_size"  The most states that were on the current path at one time.
    """
    # BEGIN SOLUTION
    route = [problem.get_start_state()]
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}

    def descend(steps_left: int) -> str:
        stats["max_frontier_size"] = max(stats["max_frontier_size"], len(route))
        if problem.is_goal_state(route[-1]):
            return "found"
        if steps_left == 0:
            return "cut off"
        stats["states_expanded"] += 1
        outcome = "exhausted"
        for successor in problem.get_successors(route[-1]):
            if successor not in route:
                route.append(successor)
                below = descend(steps_left - 1)
                if below == "found":
                    return below
                if below == "cut off":
                    outcome = below
                route.pop()
        return outcome

    limit = 0
    while (outcome := descend(limit)) == "cut off":
        limit += 1
    if outcome == "exhausted":
        return None, stats
    return route, stats | {"path_length": len(route)}
    # END SOLUTION
