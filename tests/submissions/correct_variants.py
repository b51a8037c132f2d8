"""Correct variants that share nothing with the solution: no reopening, and no recursion."""

import heapq
from itertools import count


def _result(path, n, size):
    return path, {"path_length": len(path or ()), "states_expanded": n, "max_frontier_size": size}


def _best(problem, priority):
    start = problem.get_start_state()
    tick = count(0, -1)
    heap = [(priority(0, start), next(tick), 0, (start, None))]
    closed = set()
    n, size = 0, 1
    while heap:
        _, _, g, node = heapq.heappop(heap)
        s = node[0]
        if s in closed:
            continue
        if problem.is_goal_state(s):
            path = []
            while node:
                path.append(node[0])
                node = node[1]
            return _result(path[::-1], n, size)
        closed.add(s)
        n += 1
        for t, c in problem.get_successors(s).items():
            if t not in closed:
                heapq.heappush(heap, (priority(g + c, t), next(tick), g + c, (t, node)))
        size = max(size, len(heap))
    return _result(None, n, size)


def ucs(problem):
    return _best(problem, lambda g, s: g)


def greedy(problem):
    return _best(problem, lambda g, s: problem.heuristic(s))


def weighted_astar(problem, weight):
    return _best(problem, lambda g, s: g + weight * problem.heuristic(s))


def ida_star(problem):
    start = problem.get_start_state()
    bound = problem.heuristic(start)
    n, size = 0, 1
    while True:
        least = float("inf")
        path = []
        stack = [[(start, 0)]]
        while stack:
            if not stack[-1]:
                stack.pop()
                if path:
                    path.pop()
                continue
            s, g = stack[-1].pop()
            if s in path:
                continue
            f = g + problem.heuristic(s)
            if f > bound:
                least = min(least, f)
                continue
            path.append(s)
            size = max(size, len(path))
            if problem.is_goal_state(s):
                return _result(path, n, size)
            n += 1
            stack.append([(t, g + c) for t, c in problem.get_successors(s).items()])
        if least == float("inf"):
            return _result(None, n, size)
        bound = least
