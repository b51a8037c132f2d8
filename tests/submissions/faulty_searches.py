"""Searches with one mistake each. The docstring of each gives its model-labelled true mistake.

A test makes a submission by appending a line such as `bfs = bfs_path_backwards` to this text,
so the file stands alone and does nothing when imported. Some of these never return.
"""

import heapq
import itertools
import math
import queue
from collections import deque

VISITED = set()


def result(path, expanded, largest):
    length = len(path) if path else 0
    return path, {"path_length": length, "states_expanded": expanded, "max_frontier_size": largest}


def trace(parents, state):
    path = []
    while state is not None:
        path.append(state)
        state = parents[state]
    return path[::-1]


class Node:
    def __init__(self, state, parent=None, g=0, f=0):
        self.state, self.parent, self.g, self.f = state, parent, g, f

    def __lt__(self, other):
        return self.f < other.f

    def path(self):
        node, states = self, []
        while node:
            states.append(node.state)
            node = node.parent
        return states[::-1]


# A*


def astar_never_improves_heap(problem):
    """Never improves a state it has seen: the first route to it stands."""
    start, tick = problem.get_start_state(), itertools.count()
    heap = [(0, next(tick), 0, start)]
    best, parents = {start: 0}, {start: None}
    expanded, largest = 0, 1
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            new_g = g + cost
            if child not in best:
                best[child], parents[child] = new_g, state
                f = new_g + problem.heuristic(child)
                heapq.heappush(heap, (f, next(tick), new_g, child))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_never_improves_waiting(problem):
    """Never improves a state that is still on the frontier, though it reopens closed ones."""
    start = problem.get_start_state()
    waiting, dist, prev = {start: 0}, {start: 0}, {start: None}
    count = peak = 0
    while waiting:
        peak = max(peak, len(waiting))
        u = min(waiting, key=waiting.get)
        del waiting[u]
        count += 1
        if problem.is_goal_state(u):
            return result(trace(prev, u), count, peak)
        for v, w in problem.get_successors(u).items():
            alt = dist[u] + w
            if v not in dist or (v not in waiting and alt < dist[v]):
                dist[v] = alt
                prev[v] = u
                waiting[v] = alt + problem.heuristic(v)
    return result(None, count, peak)


def astar_overwrites_parent_and_g(problem):
    """Overwrites the parent and g of a waiting state without comparing costs."""
    start = problem.get_start_state()
    waiting, dist, prev = {start: 0}, {start: 0}, {start: None}
    count = peak = 0
    while waiting:
        peak = max(peak, len(waiting))
        u = min(waiting, key=waiting.get)
        del waiting[u]
        count += 1
        if problem.is_goal_state(u):
            return result(trace(prev, u), count, peak)
        for v, w in problem.get_successors(u).items():
            alt = dist[u] + w
            if v not in dist or v in waiting or alt < dist[v]:
                dist[v] = alt
                prev[v] = u
                waiting[v] = alt + problem.heuristic(v)
    return result(None, count, peak)


def astar_overwrites_parent_only(problem):
    """Overwrites the parent of any unexpanded successor without comparing costs."""
    start, tick = problem.get_start_state(), itertools.count()
    heap = [(0, next(tick), 0, start)]
    best, parents = {start: 0}, {start: None}
    closed, expanded, largest = set(), 0, 1
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        closed.add(state)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            new_g = g + cost
            if child not in closed:
                parents[child] = state
            if new_g < best.get(child, math.inf):
                best[child], parents[child] = new_g, state
                f = new_g + problem.heuristic(child)
                heapq.heappush(heap, (f, next(tick), new_g, child))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_keeps_first_parent(problem):
    """Improves g but keeps the first parent."""
    start, tick = problem.get_start_state(), itertools.count()
    heap = [(0, next(tick), 0, start)]
    best, parents = {start: 0}, {start: None}
    expanded, largest = 0, 1
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            new_g = g + cost
            if new_g < best.get(child, math.inf):
                best[child] = new_g
                parents.setdefault(child, state)
                f = new_g + problem.heuristic(child)
                heapq.heappush(heap, (f, next(tick), new_g, child))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_update_forgets_parent(problem):
    """Improves g and f in a separate branch that forgets the parent."""
    start = problem.get_start_state()
    waiting, dist, prev = {start: 0}, {start: 0}, {start: None}
    count = peak = 0
    while waiting:
        peak = max(peak, len(waiting))
        u = min(waiting, key=waiting.get)
        del waiting[u]
        count += 1
        if problem.is_goal_state(u):
            return result(trace(prev, u), count, peak)
        for v, w in problem.get_successors(u).items():
            alt = dist[u] + w
            if v not in dist:
                dist[v], prev[v] = alt, u
                waiting[v] = alt + problem.heuristic(v)
            elif alt < dist[v]:
                dist[v] = alt
                waiting[v] = alt + problem.heuristic(v)
    return result(None, count, peak)


def astar_unit_costs_heap(problem):
    """Ignores step costs: every step adds 1."""
    start, tick = problem.get_start_state(), itertools.count()
    heap = [(0, next(tick), 0, start)]
    best, parents = {start: 0}, {start: None}
    expanded, largest = 0, 1
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child in problem.get_successors(state):
            new_g = g + 1
            if new_g < best.get(child, math.inf):
                best[child], parents[child] = new_g, state
                f = new_g + problem.heuristic(child)
                heapq.heappush(heap, (f, next(tick), new_g, child))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_unit_costs_nodes(problem):
    """Ignores step costs: g is the node's depth."""
    frontier, closed = queue.PriorityQueue(), {}
    frontier.put(Node(problem.get_start_state()))
    expanded, largest = 0, 1
    while not frontier.empty():
        node = frontier.get()
        if node.state in closed and closed[node.state] <= node.g:
            continue
        closed[node.state] = node.g
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, largest)
        expanded += 1
        for state in problem.get_successors(node.state):
            g = node.g + 1
            if state not in closed or g < closed[state]:
                frontier.put(Node(state, node, g, g + problem.heuristic(state)))
        largest = max(largest, frontier.qsize())
    return result(None, expanded, largest)


def astar_truncates_costs(problem):
    """Rounds step costs down with int()."""
    start = problem.get_start_state()
    waiting, dist, prev = {start: 0}, {start: 0}, {start: None}
    count = peak = 0
    while waiting:
        peak = max(peak, len(waiting))
        u = min(waiting, key=waiting.get)
        del waiting[u]
        count += 1
        if problem.is_goal_state(u):
            return result(trace(prev, u), count, peak)
        for v, w in problem.get_successors(u).items():
            alt = dist[u] + int(w)
            if v not in dist or alt < dist[v]:
                dist[v] = alt
                prev[v] = u
                waiting[v] = alt + problem.heuristic(v)
    return result(None, count, peak)


def astar_rounds_costs(problem):
    """Rounds g to the nearest whole number."""
    frontier, closed = queue.PriorityQueue(), {}
    frontier.put(Node(problem.get_start_state()))
    expanded, largest = 0, 1
    while not frontier.empty():
        node = frontier.get()
        if node.state in closed and closed[node.state] <= node.g:
            continue
        closed[node.state] = node.g
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, largest)
        expanded += 1
        for state, step in problem.get_successors(node.state).items():
            g = round(node.g + step)
            if state not in closed or g < closed[state]:
                frontier.put(Node(state, node, g, g + problem.heuristic(state)))
        largest = max(largest, frontier.qsize())
    return result(None, expanded, largest)


def astar_last_edge_left_out_heap(problem):
    """Leaves the last edge out of f, which is the parent's g plus the child's h."""
    start, tick = problem.get_start_state(), itertools.count()
    heap = [(0, next(tick), 0, start)]
    best, parents = {start: 0}, {start: None}
    expanded, largest = 0, 1
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            new_g = g + cost
            if new_g < best.get(child, math.inf):
                best[child], parents[child] = new_g, state
                f = g + problem.heuristic(child)
                heapq.heappush(heap, (f, next(tick), new_g, child))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_last_edge_left_out_open(problem):
    """Leaves the last edge out of f by adding h to the parent's distance."""
    start = problem.get_start_state()
    waiting, dist, prev = {start: 0}, {start: 0}, {start: None}
    count = peak = 0
    while waiting:
        peak = max(peak, len(waiting))
        u = min(waiting, key=waiting.get)
        del waiting[u]
        count += 1
        if problem.is_goal_state(u):
            return result(trace(prev, u), count, peak)
        for v, w in problem.get_successors(u).items():
            alt = dist[u] + w
            if v not in dist or alt < dist[v]:
                dist[v] = alt
                prev[v] = u
                waiting[v] = dist[u] + problem.heuristic(v)
    return result(None, count, peak)


def astar_parent_heuristic_heap(problem):
    """Uses the parent's heuristic in the child's f."""
    start, tick = problem.get_start_state(), itertools.count()
    heap = [(0, next(tick), 0, start)]
    best, parents = {start: 0}, {start: None}
    expanded, largest = 0, 1
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            new_g = g + cost
            if new_g < best.get(child, math.inf):
                best[child], parents[child] = new_g, state
                f = new_g + problem.heuristic(state)
                heapq.heappush(heap, (f, next(tick), new_g, child))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_parent_heuristic_nodes(problem):
    """Uses the parent's heuristic, computed once before the successor loop."""
    frontier, closed = queue.PriorityQueue(), {}
    frontier.put(Node(problem.get_start_state()))
    expanded, largest = 0, 1
    while not frontier.empty():
        node = frontier.get()
        if node.state in closed and closed[node.state] <= node.g:
            continue
        closed[node.state] = node.g
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, largest)
        expanded += 1
        h = problem.heuristic(node.state)
        for state, step in problem.get_successors(node.state).items():
            g = node.g + step
            if state not in closed or g < closed[state]:
                frontier.put(Node(state, node, g, g + h))
        largest = max(largest, frontier.qsize())
    return result(None, expanded, largest)


def astar_early_goal_test_heap(problem):
    """Tests for the goal at generation, so the first route to a goal wins."""
    start, tick = problem.get_start_state(), itertools.count()
    if problem.is_goal_state(start):
        return result([start], 0, 0)
    heap = [(0, next(tick), 0, start)]
    best, parents = {start: 0}, {start: None}
    expanded, largest = 0, 1
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            new_g = g + cost
            if new_g < best.get(child, math.inf):
                best[child], parents[child] = new_g, state
                if problem.is_goal_state(child):
                    return result(trace(parents, child), expanded, largest)
                f = new_g + problem.heuristic(child)
                heapq.heappush(heap, (f, next(tick), new_g, child))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_early_goal_test_nodes(problem):
    """Tests for the goal at generation as well as at removal."""
    frontier, closed = queue.PriorityQueue(), {}
    frontier.put(Node(problem.get_start_state()))
    expanded, largest = 0, 1
    while not frontier.empty():
        node = frontier.get()
        if node.state in closed and closed[node.state] <= node.g:
            continue
        closed[node.state] = node.g
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, largest)
        expanded += 1
        for state, step in problem.get_successors(node.state).items():
            if problem.is_goal_state(state):
                return result(node.path() + [state], expanded, largest)
            g = node.g + step
            if state not in closed or g < closed[state]:
                frontier.put(Node(state, node, g, g + problem.heuristic(state)))
        largest = max(largest, frontier.qsize())
    return result(None, expanded, largest)


def astar_greedy_open(problem):
    """Is greedy: orders the frontier by h alone."""
    start = problem.get_start_state()
    waiting, dist, prev = {start: 0}, {start: 0}, {start: None}
    count = peak = 0
    while waiting:
        peak = max(peak, len(waiting))
        u = min(waiting, key=waiting.get)
        del waiting[u]
        count += 1
        if problem.is_goal_state(u):
            return result(trace(prev, u), count, peak)
        for v, w in problem.get_successors(u).items():
            alt = dist[u] + w
            if v not in dist or alt < dist[v]:
                dist[v] = alt
                prev[v] = u
                waiting[v] = problem.heuristic(v)
    return result(None, count, peak)


def astar_greedy_nodes(problem):
    """Is greedy: tracks g but leaves it out of the priority."""
    frontier, closed = queue.PriorityQueue(), {}
    frontier.put(Node(problem.get_start_state()))
    expanded, largest = 0, 1
    while not frontier.empty():
        node = frontier.get()
        if node.state in closed and closed[node.state] <= node.g:
            continue
        closed[node.state] = node.g
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, largest)
        expanded += 1
        for state, step in problem.get_successors(node.state).items():
            g = node.g + step
            if state not in closed or g < closed[state]:
                frontier.put(Node(state, node, g, problem.heuristic(state)))
        largest = max(largest, frontier.qsize())
    return result(None, expanded, largest)


def astar_no_heuristic(problem):
    """Ignores the heuristic and never calls it."""
    start = problem.get_start_state()
    waiting, dist, prev = {start: 0}, {start: 0}, {start: None}
    count = peak = 0
    while waiting:
        peak = max(peak, len(waiting))
        u = min(waiting, key=waiting.get)
        del waiting[u]
        count += 1
        if problem.is_goal_state(u):
            return result(trace(prev, u), count, peak)
        for v, w in problem.get_successors(u).items():
            alt = dist[u] + w
            if v not in dist or alt < dist[v]:
                dist[v] = alt
                prev[v] = u
                waiting[v] = alt
    return result(None, count, peak)


def astar_heuristic_only_breaks_ties(problem):
    """Ignores the heuristic in f: it sorts by g and uses h only for ties."""
    start, tick = problem.get_start_state(), itertools.count()
    heap = [((0, 0), next(tick), 0, start)]
    best, parents = {start: 0}, {start: None}
    expanded, largest = 0, 1
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            new_g = g + cost
            if new_g < best.get(child, math.inf):
                best[child], parents[child] = new_g, state
                f = (new_g, problem.heuristic(child))
                heapq.heappush(heap, (f, next(tick), new_g, child))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_heuristic_times_1_1(problem):
    """Scales the heuristic by 1.1."""
    start, tick = problem.get_start_state(), itertools.count()
    heap = [(0, next(tick), 0, start)]
    best, parents = {start: 0}, {start: None}
    expanded, largest = 0, 1
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            new_g = g + cost
            if new_g < best.get(child, math.inf):
                best[child], parents[child] = new_g, state
                f = new_g + 1.1 * problem.heuristic(child)
                heapq.heappush(heap, (f, next(tick), new_g, child))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_heuristic_doubled(problem):
    """Scales the heuristic by 2, by adding it twice."""
    frontier, closed = queue.PriorityQueue(), {}
    frontier.put(Node(problem.get_start_state()))
    expanded, largest = 0, 1
    while not frontier.empty():
        node = frontier.get()
        if node.state in closed and closed[node.state] <= node.g:
            continue
        closed[node.state] = node.g
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, largest)
        expanded += 1
        for state, step in problem.get_successors(node.state).items():
            g = node.g + step
            if state not in closed or g < closed[state]:
                child = Node(state, node, g, g + problem.heuristic(state))
                child.f += problem.heuristic(state)
                frontier.put(child)
        largest = max(largest, frontier.qsize())
    return result(None, expanded, largest)


def astar_never_reopens_at_pop(problem):
    """Never reopens: drops any node whose state has been expanded."""
    frontier, closed = queue.PriorityQueue(), set()
    frontier.put(Node(problem.get_start_state()))
    expanded, largest = 0, 1
    while not frontier.empty():
        node = frontier.get()
        if node.state in closed:
            continue
        closed.add(node.state)
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, largest)
        expanded += 1
        for state, step in problem.get_successors(node.state).items():
            g = node.g + step
            if state not in closed:
                frontier.put(Node(state, node, g, g + problem.heuristic(state)))
        largest = max(largest, frontier.qsize())
    return result(None, expanded, largest)


def astar_never_reopens_at_push(problem):
    """Never reopens: improves only states that are still waiting."""
    start = problem.get_start_state()
    waiting, dist, prev = {start: 0}, {start: 0}, {start: None}
    count = peak = 0
    while waiting:
        peak = max(peak, len(waiting))
        u = min(waiting, key=waiting.get)
        del waiting[u]
        count += 1
        if problem.is_goal_state(u):
            return result(trace(prev, u), count, peak)
        for v, w in problem.get_successors(u).items():
            alt = dist[u] + w
            if v not in dist or (v in waiting and alt < dist[v]):
                dist[v] = alt
                prev[v] = u
                waiting[v] = alt + problem.heuristic(v)
    return result(None, count, peak)


def astar_ties_compare_states(problem):
    """Has no tie-breaker in its heap entries, so ties compare states."""
    start = problem.get_start_state()
    heap = [(0, start, 0)]
    best, parents = {start: 0}, {start: None}
    expanded, largest = 0, 1
    while heap:
        _, state, g = heapq.heappop(heap)
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            new_g = g + cost
            if new_g < best.get(child, math.inf):
                best[child], parents[child] = new_g, state
                f = new_g + problem.heuristic(child)
                heapq.heappush(heap, (f, child, new_g))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_ties_compare_paths(problem):
    """Queues (f, path, g) tuples, so ties compare the states in the paths."""
    start, frontier = problem.get_start_state(), queue.PriorityQueue()
    frontier.put((0, [start], 0))
    cheapest, expanded, largest = {start: 0}, 0, 1
    while not frontier.empty():
        _, path, g = frontier.get()
        if problem.is_goal_state(path[-1]):
            return result(path, expanded, largest)
        expanded += 1
        for nxt, step in problem.get_successors(path[-1]).items():
            if g + step < cheapest.get(nxt, math.inf):
                cheapest[nxt] = g + step
                frontier.put((g + step + problem.heuristic(nxt), path + [nxt], g + step))
        largest = max(largest, frontier.qsize())
    return result(None, expanded, largest)


def astar_zero_cycle_open(problem):
    """Takes an equal g for an improvement, so it loops on zero-cost cycles."""
    start = problem.get_start_state()
    waiting, dist, prev = {start: 0}, {start: 0}, {start: None}
    count = peak = 0
    while waiting:
        peak = max(peak, len(waiting))
        u = min(waiting, key=waiting.get)
        del waiting[u]
        count += 1
        if problem.is_goal_state(u):
            return result(trace(prev, u), count, peak)
        for v, w in problem.get_successors(u).items():
            alt = dist[u] + w
            if v not in dist or alt <= dist[v]:
                dist[v] = alt
                prev[v] = u
                waiting[v] = alt + problem.heuristic(v)
    return result(None, count, peak)


def astar_zero_cycle_nodes(problem):
    """Expands a state again at an equal g, so it loops on zero-cost cycles."""
    frontier, closed = queue.PriorityQueue(), {}
    frontier.put(Node(problem.get_start_state()))
    expanded, largest = 0, 1
    while not frontier.empty():
        node = frontier.get()
        if node.state in closed and closed[node.state] < node.g:
            continue
        closed[node.state] = node.g
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, largest)
        expanded += 1
        for state, step in problem.get_successors(node.state).items():
            g = node.g + step
            if state not in closed or g <= closed[state]:
                frontier.put(Node(state, node, g, g + problem.heuristic(state)))
        largest = max(largest, frontier.qsize())
    return result(None, expanded, largest)


# BFS and DFS


def bfs_wrong_end(problem):
    """Takes from the wrong end of the frontier, which makes it a DFS."""
    start = problem.get_start_state()
    frontier, parents = deque([start]), {start: None}
    expanded, largest = 0, 1
    while frontier:
        state = frontier.pop()
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child in problem.get_successors(state):
            if child not in parents:
                parents[child] = state
                frontier.append(child)
        largest = max(largest, len(frontier))
    return result(None, expanded, largest)


def dfs_wrong_end(problem):
    """Takes from the wrong end of the frontier, which makes it a BFS."""
    fringe, explored = [Node(problem.get_start_state())], set()
    expanded, biggest = 0, 1
    while fringe:
        node = fringe.pop(0)
        if node.state in explored:
            continue
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, biggest)
        explored.add(node.state)
        expanded += 1
        fringe += [Node(s, node) for s in problem.get_successors(node.state) if s not in explored]
        biggest = max(biggest, len(fringe))
    return result(None, expanded, biggest)


def bfs_no_visited_set(problem):
    """Has no visited set."""
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    start, q = problem.get_start_state(), queue.Queue()
    q.put([start])
    while not q.empty():
        path = q.get()
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path)
            return path, stats
        stats["states_expanded"] += 1
        for nxt in problem.get_successors(path[-1]):
            q.put(path + [nxt])
        stats["max_frontier_size"] = max(stats["max_frontier_size"], q.qsize())
    return None, stats


def dfs_no_visited_set(problem):
    """Has no visited set."""
    fringe = [Node(problem.get_start_state())]
    expanded, biggest = 0, 1
    while fringe:
        node = fringe.pop()
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, biggest)
        expanded += 1
        fringe += [Node(s, node) for s in problem.get_successors(node.state)]
        biggest = max(biggest, len(fringe))
    return result(None, expanded, biggest)


def bfs_visited_list(problem):
    """Uses a list as the visited set."""
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    start, q = problem.get_start_state(), queue.Queue()
    q.put([start])
    visited = [start]
    while not q.empty():
        path = q.get()
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path)
            return path, stats
        stats["states_expanded"] += 1
        for nxt in problem.get_successors(path[-1]):
            if nxt not in visited:
                visited.append(nxt)
                q.put(path + [nxt])
        stats["max_frontier_size"] = max(stats["max_frontier_size"], q.qsize())
    return None, stats


def dfs_visited_list(problem):
    """Uses a list as the visited set."""
    fringe, explored = [Node(problem.get_start_state())], []
    expanded, biggest = 0, 1
    while fringe:
        node = fringe.pop()
        if node.state in explored:
            continue
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, biggest)
        explored.append(node.state)
        expanded += 1
        fringe += [Node(s, node) for s in problem.get_successors(node.state) if s not in explored]
        biggest = max(biggest, len(fringe))
    return result(None, expanded, biggest)


def bfs_start_never_marked(problem):
    """Never marks the start, so a cycle back to it expands it twice."""
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    start, q = problem.get_start_state(), queue.Queue()
    q.put([start])
    visited = set()
    while not q.empty():
        path = q.get()
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path)
            return path, stats
        stats["states_expanded"] += 1
        for nxt in problem.get_successors(path[-1]):
            if nxt not in visited:
                visited.add(nxt)
                q.put(path + [nxt])
        stats["max_frontier_size"] = max(stats["max_frontier_size"], q.qsize())
    return None, stats


def dfs_start_never_marked(problem):
    """Never marks the start, so a cycle back to it expands it twice."""
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    start, q = problem.get_start_state(), queue.LifoQueue()
    q.put([start])
    visited = set()
    while not q.empty():
        path = q.get()
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path)
            return path, stats
        stats["states_expanded"] += 1
        for nxt in problem.get_successors(path[-1]):
            if nxt not in visited:
                visited.add(nxt)
                q.put(path + [nxt])
        stats["max_frontier_size"] = max(stats["max_frontier_size"], q.qsize())
    return None, stats


def bfs_visited_kept_between_calls(problem):
    """Keeps its visited set in a global, between calls."""
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    start, q = problem.get_start_state(), queue.Queue()
    q.put([start])
    VISITED.add(start)
    while not q.empty():
        path = q.get()
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path)
            return path, stats
        stats["states_expanded"] += 1
        for nxt in problem.get_successors(path[-1]):
            if nxt not in VISITED:
                VISITED.add(nxt)
                q.put(path + [nxt])
        stats["max_frontier_size"] = max(stats["max_frontier_size"], q.qsize())
    return None, stats


def dfs_plain_recursion(problem):
    """Recurses under the default limit, so a deep graph overflows the stack."""
    seen, path, depths = set(), [], []

    def explore(state):
        seen.add(state)
        path.append(state)
        depths.append(len(path))
        if problem.is_goal_state(state):
            return True
        for child in problem.get_successors(state):
            if child not in seen and explore(child):
                return True
        path.pop()
        return False

    found = explore(problem.get_start_state())
    return result(path if found else None, len(seen), max(depths))


def bfs_goes_on_after_goal(problem):
    """Remembers the first goal but goes on until the frontier is empty."""
    start = problem.get_start_state()
    frontier, parents = deque([start]), {start: None}
    path, expanded, largest = None, 0, 1
    while frontier:
        state = frontier.popleft()
        if problem.is_goal_state(state) and path is None:
            path = trace(parents, state)
        expanded += 1
        for child in problem.get_successors(state):
            if child not in parents:
                parents[child] = state
                frontier.append(child)
        largest = max(largest, len(frontier))
    return result(path, expanded, largest)


def dfs_goes_on_after_goal(problem):
    """Goes on after the goal: its break leaves only the inner loop."""
    start = problem.get_start_state()
    if problem.is_goal_state(start):
        return result([start], 0, 0)
    stack, came_from = [start], {start: None}
    path, count, peak = None, 0, 1
    while stack:
        current = stack.pop()
        count += 1
        for neighbour in problem.get_successors(current):
            if neighbour not in came_from:
                came_from[neighbour] = current
                if problem.is_goal_state(neighbour):
                    path = trace(came_from, neighbour)
                    break
                stack.append(neighbour)
        peak = max(peak, len(stack))
    return result(path, count, peak)


# Paths


def bfs_path_backwards(problem):
    """Returns the path backwards, from the goal to the start."""
    start = problem.get_start_state()
    frontier, parents = deque([start]), {start: None}
    expanded, largest = 0, 1
    while frontier:
        state = frontier.popleft()
        if problem.is_goal_state(state):
            path = []
            while state is not None:
                path.append(state)
                state = parents[state]
            return result(path, expanded, largest)
        expanded += 1
        for child in problem.get_successors(state):
            if child not in parents:
                parents[child] = state
                frontier.append(child)
        largest = max(largest, len(frontier))
    return result(None, expanded, largest)


def dfs_path_without_start(problem):
    """Leaves the start out of the path."""
    start = problem.get_start_state()
    stack, came_from = [start], {start: None}
    count = peak = 0
    while stack:
        peak = max(peak, len(stack))
        current = stack.pop()
        count += 1
        if problem.is_goal_state(current):
            path = []
            while current != start:
                path.append(current)
                current = came_from[current]
            return result(path[::-1], count, peak)
        for neighbour in problem.get_successors(current):
            if neighbour not in came_from:
                came_from[neighbour] = current
                stack.append(neighbour)
    return result(None, count, peak)


def astar_path_without_goal(problem):
    """Leaves the goal out of the path."""
    start = problem.get_start_state()
    waiting, dist, prev = {start: 0}, {start: 0}, {start: None}
    count = peak = 0
    while waiting:
        peak = max(peak, len(waiting))
        u = min(waiting, key=waiting.get)
        del waiting[u]
        count += 1
        if problem.is_goal_state(u):
            return result(trace(prev, prev[u]), count, peak)
        for v, w in problem.get_successors(u).items():
            alt = dist[u] + w
            if v not in dist or alt < dist[v]:
                dist[v] = alt
                prev[v] = u
                waiting[v] = alt + problem.heuristic(v)
    return result(None, count, peak)


def dfs_visit_order_as_path(problem):
    """Returns the visit order instead of a path."""
    start = problem.get_start_state()
    stack, seen, order = [start], {start}, []
    count = peak = 0
    while stack:
        peak = max(peak, len(stack))
        current = stack.pop()
        order.append(current)
        count += 1
        if problem.is_goal_state(current):
            return result(order, count, peak)
        for neighbour in problem.get_successors(current):
            if neighbour not in seen:
                seen.add(neighbour)
                stack.append(neighbour)
    return result(None, count, peak)


def bfs_falsy_state_ends_path(problem):
    """Treats a state such as 0 as false, and stops rebuilding the path there."""
    start = problem.get_start_state()
    frontier, parents = deque([start]), {start: None}
    expanded, largest = 0, 1
    while frontier:
        state = frontier.popleft()
        if problem.is_goal_state(state):
            path = []
            while state:
                path.append(state)
                state = parents[state]
            return result(path[::-1], expanded, largest)
        expanded += 1
        for child in problem.get_successors(state):
            if child not in parents:
                parents[child] = state
                frontier.append(child)
        largest = max(largest, len(frontier))
    return result(None, expanded, largest)


def dfs_falsy_successor_skipped(problem):
    """Treats a successor such as 0 as false, and skips it."""
    start = problem.get_start_state()
    stack, came_from = [start], {start: None}
    count = peak = 0
    while stack:
        peak = max(peak, len(stack))
        current = stack.pop()
        count += 1
        if problem.is_goal_state(current):
            return result(trace(came_from, current), count, peak)
        for neighbour in problem.get_successors(current):
            if neighbour and neighbour not in came_from:
                came_from[neighbour] = current
                stack.append(neighbour)
    return result(None, count, peak)


def bfs_misses_start_is_goal(problem):
    """Tests only generated states, so it misses a start that is a goal."""
    start = problem.get_start_state()
    frontier, parents = deque([start]), {start: None}
    expanded, largest = 0, 1
    while frontier:
        state = frontier.popleft()
        expanded += 1
        for child in problem.get_successors(state):
            if child not in parents:
                parents[child] = state
                if problem.is_goal_state(child):
                    return result(trace(parents, child), expanded, largest)
                frontier.append(child)
        largest = max(largest, len(frontier))
    return result(None, expanded, largest)


def bfs_assumes_first_goal(problem):
    """Assumes the first of several goals: it reads goal_indices where a problem has them."""
    start = problem.get_start_state()
    frontier, parents = deque([start]), {start: None}
    goals = list(getattr(problem, "goal_indices", []))
    expanded, largest = 0, 1
    while frontier:
        state = frontier.popleft()
        if state == goals[0] if goals else problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child in problem.get_successors(state):
            if child not in parents:
                parents[child] = state
                frontier.append(child)
        largest = max(largest, len(frontier))
    return result(None, expanded, largest)


# No path


def dfs_no_path_made_up(problem):
    """Makes up a path when there is none: the route to the last state it visited."""
    start = problem.get_start_state()
    stack, came_from = [start], {start: None}
    count = peak = 0
    while stack:
        peak = max(peak, len(stack))
        current = stack.pop()
        count += 1
        if problem.is_goal_state(current):
            return result(trace(came_from, current), count, peak)
        for neighbour in problem.get_successors(current):
            if neighbour not in came_from:
                came_from[neighbour] = current
                stack.append(neighbour)
    return result(trace(came_from, current), count, peak)


def bfs_no_path_empty_list(problem):
    """Returns [] instead of None when there is no path."""
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    start, q = problem.get_start_state(), queue.Queue()
    q.put([start])
    visited = {start}
    while not q.empty():
        path = q.get()
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path)
            return path, stats
        stats["states_expanded"] += 1
        for nxt in problem.get_successors(path[-1]):
            if nxt not in visited:
                visited.add(nxt)
                q.put(path + [nxt])
        stats["max_frontier_size"] = max(stats["max_frontier_size"], q.qsize())
    return [], stats


def astar_no_path_start_only(problem):
    """Returns [start] instead of None when there is no path."""
    start, tick = problem.get_start_state(), itertools.count()
    heap = [(0, next(tick), 0, start)]
    best, parents = {start: 0}, {start: None}
    expanded, largest = 0, 1
    while heap:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            new_g = g + cost
            if new_g < best.get(child, math.inf):
                best[child], parents[child] = new_g, state
                f = new_g + problem.heuristic(child)
                heapq.heappush(heap, (f, next(tick), new_g, child))
        largest = max(largest, len(heap))
    return result([start], expanded, largest)


def dfs_no_path_bare_none(problem):
    """Falls off its end when there is no path, returning a bare None instead of a pair."""
    fringe, explored = [Node(problem.get_start_state())], set()
    expanded, biggest = 0, 1
    while fringe:
        node = fringe.pop()
        if node.state in explored:
            continue
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, biggest)
        explored.add(node.state)
        expanded += 1
        fringe += [Node(s, node) for s in problem.get_successors(node.state) if s not in explored]
        biggest = max(biggest, len(fringe))


def astar_no_path_pops_empty_heap(problem):
    """Raises IndexError when there is no path, by popping an empty heap."""
    start, tick = problem.get_start_state(), itertools.count()
    heap = [(0, next(tick), 0, start)]
    best, parents = {start: 0}, {start: None}
    expanded, largest = 0, 1
    while True:
        _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            new_g = g + cost
            if new_g < best.get(child, math.inf):
                best[child], parents[child] = new_g, state
                f = new_g + problem.heuristic(child)
                heapq.heappush(heap, (f, next(tick), new_g, child))
        largest = max(largest, len(heap))


def dfs_no_path_raises(problem):
    """Raises an exception of its own when there is no path."""
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    start, q = problem.get_start_state(), queue.LifoQueue()
    q.put([start])
    visited = {start}
    while not q.empty():
        path = q.get()
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path)
            return path, stats
        stats["states_expanded"] += 1
        for nxt in problem.get_successors(path[-1]):
            if nxt not in visited:
                visited.add(nxt)
                q.put(path + [nxt])
        stats["max_frontier_size"] = max(stats["max_frontier_size"], q.qsize())
    raise ValueError("no solution")


def bfs_no_path_blocks(problem):
    """Blocks forever in Queue.get() when there is no path: a Queue is always true."""
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    start, q = problem.get_start_state(), queue.Queue()
    q.put([start])
    visited = {start}
    while q:
        path = q.get()
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path)
            return path, stats
        stats["states_expanded"] += 1
        for nxt in problem.get_successors(path[-1]):
            if nxt not in visited:
                visited.add(nxt)
                q.put(path + [nxt])
        stats["max_frontier_size"] = max(stats["max_frontier_size"], q.qsize())
    return None, stats


# Statistics


def bfs_length_in_steps(problem):
    """Reports path_length in steps instead of states."""
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    start, q = problem.get_start_state(), queue.Queue()
    q.put([start])
    visited = {start}
    while not q.empty():
        path = q.get()
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path) - 1
            return path, stats
        stats["states_expanded"] += 1
        for nxt in problem.get_successors(path[-1]):
            if nxt not in visited:
                visited.add(nxt)
                q.put(path + [nxt])
        stats["max_frontier_size"] = max(stats["max_frontier_size"], q.qsize())
    return None, stats


def bfs_counts_generated(problem):
    """Counts generated states as expanded."""
    start = problem.get_start_state()
    frontier, parents = deque([start]), {start: None}
    expanded, largest = 1, 1
    while frontier:
        state = frontier.popleft()
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        for child in problem.get_successors(state):
            if child not in parents:
                parents[child] = state
                frontier.append(child)
                expanded += 1
        largest = max(largest, len(frontier))
    return result(None, expanded, largest)


def astar_counts_generated(problem):
    """Counts generated states as expanded, by reporting the size of its distance table."""
    start = problem.get_start_state()
    waiting, dist, prev = {start: 0}, {start: 0}, {start: None}
    peak = 0
    while waiting:
        peak = max(peak, len(waiting))
        u = min(waiting, key=waiting.get)
        del waiting[u]
        if problem.is_goal_state(u):
            return result(trace(prev, u), len(dist), peak)
        for v, w in problem.get_successors(u).items():
            alt = dist[u] + w
            if v not in dist or alt < dist[v]:
                dist[v] = alt
                prev[v] = u
                waiting[v] = alt + problem.heuristic(v)
    return result(None, len(dist), peak)


def bfs_last_frontier_size(problem):
    """Reports the last frontier size instead of the largest."""
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 1}
    start, q = problem.get_start_state(), queue.Queue()
    q.put([start])
    visited = {start}
    while not q.empty():
        path = q.get()
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path)
            return path, stats
        stats["states_expanded"] += 1
        for nxt in problem.get_successors(path[-1]):
            if nxt not in visited:
                visited.add(nxt)
                q.put(path + [nxt])
        stats["max_frontier_size"] = q.qsize()
    return None, stats


def dfs_last_frontier_size(problem):
    """Reports the last frontier size instead of the largest."""
    start = problem.get_start_state()
    stack, came_from = [start], {start: None}
    count = peak = 0
    while stack:
        peak = len(stack)
        current = stack.pop()
        count += 1
        if problem.is_goal_state(current):
            return result(trace(came_from, current), count, peak)
        for neighbour in problem.get_successors(current):
            if neighbour not in came_from:
                came_from[neighbour] = current
                stack.append(neighbour)
    return result(None, count, peak)
