"""Searches that work on any SearchProblem.

Each takes a problem and returns the pair (path, stats).

path    A list of states from the start to a goal, both included: [start] if the start is a goal,
        and None if no goal can be reached.
stats   A dict of three whole numbers, also when there is no path. Other keys are ignored.
        "path_length"        len(path), or 0 without a path.
        "states_expanded"    How many states you asked for successors. You may count the goal too.
        "max_frontier_size"  The most entries that were waiting at one time.

Rules for every search:
  - Use only the problem's four methods. There may be many goals, or none.
  - Stop at the first goal that your algorithm may accept.
  - Asking for a state's successors is expanding it. Asking again straight away is free, and so
    is asking about the states of your path once you have found it.
  - Keep nothing from one call to the next.
  - A state is hashable and never None, but it may be 0 or ().
  - The order of successors, and how you break ties, are up to you.

These have one check each:
  - States on which `<` raises TypeError.
  - A path of 1,500 steps, which is deeper than Python lets you recurse.
  - Looking a state up by scanning a list or deque (`state in frontier`). Use a set or dict.
"""

import heapq
import itertools
from collections import deque
from collections.abc import Callable  # SOLUTION

from support import SearchProblem, SearchResult, State


# BEGIN PART bfs
def bfs(problem: SearchProblem[State]) -> SearchResult[State]:
    """Breadth-first search: return a path with the fewest steps, whatever they cost.

    Expand shallower states before deeper ones, and no state twice. You may test for the goal
    when a state is generated or when it leaves the frontier.
    """
    # BEGIN SOLUTION
    return graph_search(problem, take=deque.popleft)
    # END SOLUTION


# END PART
# BEGIN PART dfs
def dfs(problem: SearchProblem[State]) -> SearchResult[State]:
    """Depth-first search: return any path to a goal.

    Take the waiting state that was added last, so that you back up only at a dead end, and expand
    no state twice. You may mark states when you push them or when you pop them, and test for the
    goal at either time. "max_frontier_size" may be the depth of your stack.
    """
    # BEGIN SOLUTION
    return graph_search(problem, take=deque.pop)
    # END SOLUTION


# END PART
# BEGIN PART astar
def astar(problem: SearchProblem[State]) -> SearchResult[State]:
    """A* search: return a cheapest path, given that problem.heuristic never overestimates.

    Always expand a waiting state with the least f = g + h. Costs may be 0 or fractional. Expand
    a state again only once for each time that you found a cheaper way to it.

    One check uses a heuristic that is admissible but not consistent. There, a cheaper way to a
    state can turn up after you expanded it, and you must reopen that state.
    """
    # BEGIN SOLUTION
    return best_first(problem, priority=lambda g, state: g + problem.heuristic(state))
    # END SOLUTION


# END PART
# BEGIN HIDDEN
def graph_search(
    problem: SearchProblem[State], take: Callable[[deque[State]], State]
) -> SearchResult[State]:
    """Expand each state at most once; `take` chooses the end of the frontier."""
    start = problem.get_start_state()
    frontier = deque([start])
    parents: dict[State, State | None] = {start: None}
    expanded = largest = 0
    while frontier:
        largest = max(largest, len(frontier))
        state = take(frontier)
        if problem.is_goal_state(state):
            return result(path_to(state, parents), expanded, largest)
        expanded += 1
        for child in problem.get_successors(state):
            if child not in parents:
                parents[child] = state
                frontier.append(child)
    return result(None, expanded, largest)


def best_first(
    problem: SearchProblem[State], priority: Callable[[float, State], float]
) -> SearchResult[State]:
    """Always expand the waiting state with the least priority(g, state)."""
    start = problem.get_start_state()
    ticket = itertools.count()  # breaks ties, so that the heap never compares two states
    frontier = [(priority(0, start), next(ticket), 0.0, start)]
    parents: dict[State, State | None] = {start: None}
    best = {start: 0.0}
    expanded = largest = 0
    while frontier:
        largest = max(largest, len(frontier))
        _, _, g, state = heapq.heappop(frontier)
        if g > best[state]:
            continue  # a stale entry: a cheaper way here was pushed later
        if problem.is_goal_state(state):
            return result(path_to(state, parents), expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            new_g = g + cost
            if child not in best or new_g < best[child]:
                best[child], parents[child] = new_g, state
                heapq.heappush(frontier, (priority(new_g, child), next(ticket), new_g, child))
    return result(None, expanded, largest)


def path_to(goal: State, parents: dict[State, State | None]) -> list[State]:
    """Follow the parents back from `goal`, and return the states from the start onwards."""
    path = [goal]
    while (parent := parents[path[-1]]) is not None:
        path.append(parent)
    return path[::-1]


def result(path: list[State] | None, expanded: int, largest: int) -> SearchResult[State]:
    """Pair a path with its statistics."""
    length = len(path) if path else 0
    return path, {"path_length": length, "states_expanded": expanded, "max_frontier_size": largest}


# END HIDDEN
# `python search.py` runs this demo, and the grader does not. Keep it last in the file.
if __name__ == "__main__":
    from support import romania

    searches = [
        # BEGIN PART bfs
        bfs,
        # END PART
        # BEGIN PART dfs
        dfs,
        # END PART
        # BEGIN PART astar
        astar,
        # END PART
    ]
    print("The way from Arad to Bucharest, on the road map of Romania:")
    for search in searches:
        try:
            print(search.__name__, *search(romania()), sep="\n  ")
        except NotImplementedError:
            print(search.__name__, "is not written yet.")
