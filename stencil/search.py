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

from support import SearchProblem, SearchResult, State


def bfs(problem: SearchProblem[State]) -> SearchResult[State]:
    """Breadth-first search: return a path with the fewest steps, whatever they cost.

    Expand shallower states before deeper ones, and no state twice. You may test for the goal
    when a state is generated or when it leaves the frontier.
    """
    raise NotImplementedError


def dfs(problem: SearchProblem[State]) -> SearchResult[State]:
    """Depth-first search: return any path to a goal.

    Take the waiting state that was added last, so that you back up only at a dead end, and expand
    no state twice. You may mark states when you push them or when you pop them, and test for the
    goal at either time. "max_frontier_size" may be the depth of your stack.
    """
    raise NotImplementedError


def astar(problem: SearchProblem[State]) -> SearchResult[State]:
    """A* search: return a cheapest path, given that problem.heuristic never overestimates.

    Always expand a waiting state with the least f = g + h. Costs may be 0 or fractional. Expand
    a state again only once for each time that you found a cheaper way to it.

    One check uses a heuristic that is admissible but not consistent. There, a cheaper way to a
    state can turn up after you expanded it, and you must reopen that state.
    """
    raise NotImplementedError


# `python search.py` runs this demo, and the grader does not. Keep it last in the file.
if __name__ == "__main__":
    from support import romania

    searches = [
        bfs,
        dfs,
        astar,
    ]
    print("The way from Arad to Bucharest, on the road map of Romania:")
    for search in searches:
        try:
            print(search.__name__, *search(romania()), sep="\n  ")
        except NotImplementedError:
            print(search.__name__, "is not written yet.")
