"""Correct searches in many styles. The grader must give every one of them full marks.

A test makes a submission by appending a line such as `bfs = bfs_level_by_level` to this text,
so the file stands alone and does nothing when imported.
"""

import bisect
import copy
import heapq
import itertools
import math
import queue
import random
import sys
from collections import defaultdict, deque
from dataclasses import dataclass, field

import numpy as np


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
        node, states = self, deque()
        while node:
            states.appendleft(node.state)
            node = node.parent
        return list(states)


@dataclass(order=True)
class Entry:
    priority: float
    item: object = field(compare=False)


# Breadth-first search


def bfs_parent_map(problem):
    """Marks at push, tests at removal and does not count the goal."""
    start = problem.get_start_state()
    frontier, parents = deque([start]), {start: None}
    expanded = largest = 0
    while frontier:
        largest = max(largest, len(frontier))
        state = frontier.popleft()
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child in problem.get_successors(state):
            if child not in parents:
                parents[child] = state
                frontier.append(child)
    return result(None, expanded, largest)


def bfs_queue_module(problem):
    """Uses queue.Queue, counts the goal and measures the frontier after each expansion."""
    stats = {"path_length": 0, "states_expanded": 0, "max_frontier_size": 0}
    q = queue.Queue()
    q.put(problem.get_start_state())
    came_from = {problem.get_start_state(): None}
    while not q.empty():
        current = q.get()
        stats["states_expanded"] += 1
        if problem.is_goal_state(current):
            path = trace(came_from, current)
            stats["path_length"] = len(path)
            return path, stats
        for neighbour in problem.get_successors(current).keys():
            if neighbour not in came_from:
                came_from[neighbour] = current
                q.put(neighbour)
        stats["max_frontier_size"] = max(stats["max_frontier_size"], q.qsize())
    return None, stats


def bfs_early_goal_test(problem):
    """Keeps node objects and returns as soon as it generates a goal."""
    root = Node(problem.get_start_state())
    if problem.is_goal_state(root.state):
        return result([root.state], 0, 0)
    frontier, reached = deque([root]), {root.state}
    expanded, largest = 0, 1
    while frontier:
        node = frontier.popleft()
        expanded += 1
        for state in problem.get_successors(node.state):
            child = Node(state, node)
            if problem.is_goal_state(state):
                return result(child.path(), expanded, largest)
            if state not in reached:
                reached.add(state)
                frontier.append(child)
        largest = max(largest, len(frontier))
    return result(None, expanded, largest)


def bfs_mark_at_pop(problem):
    """Lets duplicates into a list used as a queue and drops them on the way out."""
    todo, parents, largest = [(problem.get_start_state(), None)], {}, 1
    while todo:
        state, parent = todo.pop(0)
        if state in parents:
            continue
        parents[state] = parent
        if problem.is_goal_state(state):
            return result(trace(parents, state), len(parents), largest)
        todo += [(child, state) for child in problem.get_successors(state)]
        largest = max(largest, sum(child not in parents for child, _ in todo))
    return result(None, len(parents), largest)


def bfs_level_by_level(problem):
    """Holds each level in a set and takes its states in whatever order the set gives."""
    start = problem.get_start_state()
    level, parents = {start}, {start: None}
    expanded, largest = 0, 1
    while level:
        following = set()
        while level:
            state = level.pop()
            if problem.is_goal_state(state):
                return result(trace(parents, state), expanded, largest)
            fresh = {child for child in problem.get_successors(state) if child not in parents}
            parents.update(dict.fromkeys(fresh, state))
            following |= fresh
            expanded += 1
            largest = max(largest, len(level) + len(following))
        level = following
    return result(None, expanded, largest)


def bfs_deepcopied_paths(problem):
    """Queues whole paths, deep-copies each one and prints as it goes."""
    paths = deque([[problem.get_start_state()]])
    seen = {paths[0][0]}
    count, sizes = 0, [1]
    while len(paths) > 0:
        path = paths.popleft()
        print("visiting", path[-1], "with", len(paths), "waiting")
        if problem.is_goal_state(path[-1]):
            print("found", path)
            return result(path, count, max(sizes))
        count += 1
        for child in problem.get_successors(path[-1]):
            if child not in seen:
                seen.add(child)
                longer = copy.deepcopy(path)
                longer.append(child)
                paths.append(longer)
        sizes.append(len(paths))
    print("no path", file=sys.stderr)
    return result(None, count, max(sizes))


def bfs_shuffled_numpy_stats(problem):
    """Shuffles successors without a seed and reports numpy integers."""
    start = problem.get_start_state()
    frontier, parents, sizes, path = deque([start]), {start: None}, [1], None
    while frontier:
        state = frontier.pop()
        if problem.is_goal_state(state):
            path = trace(parents, state)
            break
        children = [child for child in problem.get_successors(state) if child not in parents]
        random.shuffle(children)
        parents.update((child, state) for child in children)
        frontier.extendleft(children)
        sizes.append(len(frontier))
    return path, {
        "path_length": np.int64(len(path or [])),
        "states_expanded": np.int32(len(sizes) - 1),
        "max_frontier_size": np.max(sizes),
    }


def bfs_asks_once_per_edge(problem):
    """Walks a growing list by index and asks for the successors again for every edge."""
    order = [problem.get_start_state()]
    parents, largest = {order[0]: None}, 1
    for head, state in enumerate(order):
        if problem.is_goal_state(state):
            return result(trace(parents, state), head, largest)
        for i in range(len(problem.get_successors(state))):
            child = list(problem.get_successors(state))[i]
            if child not in parents:
                parents[child] = state
                order.append(child)
        largest = max(largest, len(order) - head - 1)
    return result(None, len(order), largest)


def bfs_depth_heap_priced(problem):
    """Orders a heap by depth with random ties, then prices the path for an extra statistic."""
    start = problem.get_start_state()
    heap, parents = [Entry((0, 0), start)], {start: None}
    expanded, largest = 0, 1
    while heap:
        entry = heapq.heappop(heap)
        if problem.is_goal_state(entry.item):
            path, stats = result(trace(parents, entry.item), expanded, largest)
            stats["cost"] = sum(problem.get_successors(a)[b] for a, b in itertools.pairwise(path))
            return path, stats
        expanded += 1
        for child in problem.get_successors(entry.item):
            if child not in parents:
                parents[child] = entry.item
                heapq.heappush(heap, Entry((entry.priority[0] + 1, random.random()), child))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def bfs_dict_as_queue(problem):
    """Queues in an ordered dict, and looks for a goal among all the successors before pushing."""
    start = problem.get_start_state()
    if problem.is_goal_state(start):
        return result([start], 1, 1)
    waiting, done, largest = {start: None}, {}, 1
    while waiting:
        state = next(iter(waiting))
        done[state] = waiting.pop(state)
        children = list(problem.get_successors(state))[::-1]
        goals = [child for child in children if problem.is_goal_state(child)]
        if goals:
            return result(trace(done, state) + goals[:1], len(done) + 1, largest)
        for child in children:
            if child not in done:
                waiting.setdefault(child, state)
        largest = max(largest, len(waiting))
    return result(None, len(done), largest)


# Depth-first search


def dfs_mark_at_push(problem):
    """Uses a list as the stack and marks states as they are pushed."""
    start = problem.get_start_state()
    stack, parents = [start], {start: None}
    expanded, largest = 0, 1
    while stack:
        state = stack.pop()
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child in problem.get_successors(state):
            if child not in parents:
                parents[child] = state
                stack.append(child)
        largest = max(largest, len(stack))
    return result(None, expanded, largest)


def dfs_mark_at_pop(problem):
    """Stacks nodes in reverse order, marks them at removal and counts the goal."""
    stack, visited, largest = [Node(problem.get_start_state())], set(), 0
    while stack:
        largest = max(largest, len(stack))
        node = stack.pop()
        if node.state in visited:
            continue
        visited.add(node.state)
        if problem.is_goal_state(node.state):
            return result(node.path(), len(visited), largest)
        children = reversed(list(problem.get_successors(node.state)))
        stack.extend(Node(child, node) for child in children if child not in visited)
    return result(None, len(visited), largest)


def dfs_lifo_queue_printing(problem):
    """Keeps whole paths in a LifoQueue, prints, and reports its statistics in a defaultdict."""
    stats = defaultdict(int, path_length=0, states_expanded=0, max_frontier_size=0)
    frontier = queue.LifoQueue()
    frontier.put([problem.get_start_state()])
    seen = {problem.get_start_state()}
    while frontier.qsize():
        stats["max_frontier_size"] = max(stats["max_frontier_size"], frontier.qsize())
        path = frontier.get()
        print(f"at {path[-1]!r}, depth {len(path) - 1}")
        stats["states_expanded"] += 1
        if problem.is_goal_state(path[-1]):
            stats["path_length"] = len(path)
            return path, stats
        for child in problem.get_successors(path[-1]):
            if child not in seen:
                seen.add(child)
                frontier.put([*path, child])
    return None, stats


def dfs_early_goal_test(problem):
    """Works at the left end of a deque and tests states as they are generated."""
    start = problem.get_start_state()
    if problem.is_goal_state(start):
        return result([start], 0, 0)
    stack, parents = deque([start]), {start: None}
    expanded, largest = 0, 1
    while stack:
        state = stack.popleft()
        expanded += 1
        for child in problem.get_successors(state):
            if child in parents:
                continue
            parents[child] = state
            if problem.is_goal_state(child):
                return result(trace(parents, child), expanded, largest)
            stack.appendleft(child)
            largest = max(largest, len(stack))
    return result(None, expanded, largest)


def dfs_iterator_stack(problem):
    """Keeps one iterator for each state on the path and reports the depth of that stack."""
    start = problem.get_start_state()
    if problem.is_goal_state(start):
        return result([start], 0, 1)
    stack, seen = [(start, iter(problem.get_successors(start)))], {start}
    deepest = 1
    while stack:
        child = next(stack[-1][1], None)
        if child is None:
            stack.pop()
        elif child not in seen:
            if problem.is_goal_state(child):
                return result([state for state, _ in stack] + [child], len(seen), deepest)
            seen.add(child)
            stack.append((child, iter(problem.get_successors(child))))
            deepest = max(deepest, len(stack))
    return result(None, len(seen), deepest)


def dfs_backtracking_asks_again(problem):
    """Holds one path, asks about its last state again after backing up, and counts every call."""
    path = [problem.get_start_state()]
    visited = set(path)
    calls, deepest = 0, 1
    while path and not problem.is_goal_state(path[-1]):
        calls += 1
        for child in problem.get_successors(path[-1]):
            if child not in visited:
                visited.add(child)
                path.append(child)
                deepest = max(deepest, len(path))
                break
        else:
            path.pop()
    return result(path or None, calls, deepest)


def dfs_recursive_raised_limit(problem):
    """Recurses under a raised limit and builds the path on the way back."""
    visited, deepest = set(), 0

    def visit(state, depth):
        nonlocal deepest
        deepest = max(deepest, depth)
        visited.add(state)
        if problem.is_goal_state(state):
            return [state]
        for child in problem.get_successors(state):
            if child not in visited and (rest := visit(child, depth + 1)):
                return [state, *rest]
        return None

    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 20_000))
    try:
        path = visit(problem.get_start_state(), 1)
    finally:
        sys.setrecursionlimit(limit)
    return result(path, len(visited), deepest)


def dfs_random_order(problem):
    """Pushes in random order, lets the latest push set the parent and reports numpy integers."""
    start = problem.get_start_state()
    stack, parents, closed, sizes = [start], {start: None}, set(), [1]
    while stack:
        state = stack.pop()
        if problem.is_goal_state(state):
            return result(trace(parents, state), np.int64(len(closed)), np.max(sizes))
        if state not in closed:
            closed.add(state)
            children = list(set(problem.get_successors(state)) - closed)
            for child in random.sample(children, len(children)):
                parents[child] = state
                stack.append(child)
            sizes.append(len(stack))
    return result(None, np.int64(len(closed)), np.max(sizes))


def dfs_move_to_top(problem):
    """Stacks in a dict and moves a waiting state to the top when it is found again."""
    stack, done, largest = {problem.get_start_state(): None}, {}, 1
    while stack:
        state, parent = stack.popitem()
        done[state] = parent
        if problem.is_goal_state(state):
            return result(trace(done, state), len(done) - 1, largest)
        for child in problem.get_successors(state):
            if child not in done:
                stack.pop(child, None)
                stack[child] = state
        largest = max(largest, len(stack))
    return result(None, len(done), largest)


def dfs_cheapest_edge_first(problem):
    """Sorts successors by asking once per edge, and prices the finished path from its far end."""
    start = problem.get_start_state()
    stack, seen = [(start,)], {start}
    expanded, largest = 0, 1
    while stack:
        route = stack.pop()
        if problem.is_goal_state(route[-1]):
            path, stats = result(list(route), expanded, largest)
            stats["cost"] = 0
            for i in range(len(path) - 1, 0, -1):
                stats["cost"] += problem.get_successors(path[i - 1])[path[i]]
            return path, stats
        expanded += 1
        fresh = [child for child in problem.get_successors(route[-1]) if child not in seen]
        costs = {child: problem.get_successors(route[-1])[child] for child in fresh}
        seen.update(fresh)
        stack += [(*route, child) for child in sorted(fresh, key=costs.get, reverse=True)]
        largest = max(largest, len(stack))
    return result(None, expanded, largest)


# A*


def astar_skips_stale_entries(problem):
    """Breaks ties by arrival and skips entries whose g has since improved."""
    start, tick = problem.get_start_state(), itertools.count()
    heap = [(problem.heuristic(start), next(tick), 0, start)]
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
            if g + cost < best.get(child, math.inf):
                best[child], parents[child] = g + cost, state
                f = g + cost + problem.heuristic(child)
                heapq.heappush(heap, (f, next(tick), g + cost, child))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_expands_stale_entries(problem):
    """Uses a PriorityQueue, expands whatever comes out of it and counts the goal."""
    start, frontier = problem.get_start_state(), queue.PriorityQueue()
    frontier.put(Entry(0, start))
    cost_so_far, came_from = {start: 0}, {start: None}
    expanded = largest = 0
    while not frontier.empty():
        largest = max(largest, frontier.qsize())
        current = frontier.get().item
        expanded += 1
        if problem.is_goal_state(current):
            return result(trace(came_from, current), expanded, largest)
        for nxt, step in problem.get_successors(current).items():
            new_cost = cost_so_far[current] + step
            if nxt not in cost_so_far or new_cost < cost_so_far[nxt]:
                cost_so_far[nxt], came_from[nxt] = new_cost, current
                frontier.put(Entry(new_cost + problem.heuristic(nxt), nxt))
    return result(None, expanded, largest)


def astar_stale_nodes_keep_their_g(problem):
    """Expands stale nodes too, each with the g that it was pushed with, and prints them."""
    root = Node(problem.get_start_state())
    heap, reached = [root], {root.state: root}
    expanded, largest = 0, 1
    while heap:
        node = heapq.heappop(heap)
        print("expanding", node.state, "g =", node.g, "f =", node.f)
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, largest)
        expanded += 1
        for state, cost in problem.get_successors(node.state).items():
            child = Node(state, node, node.g + cost, node.g + cost + problem.heuristic(state))
            if state not in reached or child.g < reached[state].g:
                reached[state] = child
                heapq.heappush(heap, child)
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_open_set(problem):
    """Takes the minimum of an open set, and counts a reopened state only once."""
    start = problem.get_start_state()
    g = defaultdict(lambda: math.inf, {start: 0})
    f, parents = {start: problem.heuristic(start)}, {start: None}
    open_set, asked, largest = {start}, set(), 1
    while open_set:
        state = min(open_set, key=f.get)
        if problem.is_goal_state(state):
            return result(trace(parents, state), len(asked), largest)
        open_set.remove(state)
        asked.add(state)
        for child, cost in problem.get_successors(state).items():
            if g[state] + cost < g[child]:
                g[child], parents[child] = g[state] + cost, state
                f[child] = g[child] + problem.heuristic(child)
                open_set.add(child)
        largest = max(largest, len(open_set))
    return result(None, len(asked), largest)


def astar_prunes_at_pop(problem):
    """Pushes whole paths with random ties, and expands one only if it beats the closed g."""
    heap = [Entry((0, 0), (0, [problem.get_start_state()]))]
    closed, expanded, largest = {}, 0, 1
    while heap:
        g, path = heapq.heappop(heap).item
        state = path[-1]
        if closed.get(state, math.inf) <= g:
            continue
        closed[state] = g
        if problem.is_goal_state(state):
            return result(path, expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            if g + cost < closed.get(child, math.inf):
                key = (g + cost + problem.heuristic(child), random.random())
                heapq.heappush(heap, Entry(key, (g + cost, path + [child])))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_pathmax(problem):
    """Never lets a child's f fall below its parent's."""
    start = problem.get_start_state()
    heap, best = [Node(start, None, 0, problem.heuristic(start))], {start: 0}
    expanded, largest = 0, 1
    while heap:
        node = heapq.heappop(heap)
        if node.g != best[node.state]:
            continue
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, largest)
        expanded += 1
        for state, cost in problem.get_successors(node.state).items():
            g = node.g + cost
            if g < best.get(state, math.inf):
                best[state] = g
                f = max(node.f, g + problem.heuristic(state))
                heapq.heappush(heap, Node(state, node, g, f))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_epsilon_numpy(problem):
    """Ignores gains below 1e-12, picks with numpy's argmin and reports numpy integers."""
    start = problem.get_start_state()
    waiting, g, parents, sizes = {start: 0.0}, {start: 0.0}, {start: None}, [1]
    while waiting:
        state = list(waiting)[np.argmin(list(waiting.values()))]
        del waiting[state]
        if problem.is_goal_state(state):
            return result(trace(parents, state), np.int64(len(sizes)), np.max(sizes))
        for child, cost in problem.get_successors(state).items():
            if g[state] + cost < g.get(child, np.inf) - 1e-12:
                g[child], parents[child] = g[state] + cost, state
                waiting[child] = g[child] + problem.heuristic(child)
        sizes.append(len(waiting))
    return result(None, np.int64(len(sizes) - 1), np.max(sizes))


def astar_asks_per_edge_priced(problem):
    """Looks up each cost with a fresh call, prefers low h among ties and prices the path."""
    start = problem.get_start_state()
    heap, g, parents = [Entry((0, 0), start)], {start: 0}, {start: None}
    closed, expanded, largest = set(), 0, 1
    while heap:
        state = heapq.heappop(heap).item
        if state in closed:
            continue
        if problem.is_goal_state(state):
            path, stats = result(trace(parents, state), expanded, largest)
            stats["cost"] = sum(problem.get_successors(a)[b] for a, b in itertools.pairwise(path))
            return path, stats
        closed.add(state)
        expanded += 1
        for child in problem.get_successors(state):
            tentative = g[state] + problem.get_successors(state)[child]
            if child not in g or tentative < g[child]:
                g[child], parents[child] = tentative, state
                closed.discard(child)
                h = problem.heuristic(child)
                heapq.heappush(heap, Entry((tentative + h, h), child))
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


def astar_sorted_list_decrease_key(problem):
    """Keeps a sorted list, newest first among ties, and takes out the node that it replaces."""
    root = Node(problem.get_start_state())
    frontier, nodes = [root], {root.state: root}
    expanded, largest = 0, 1
    while frontier:
        node = frontier.pop(0)
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, largest)
        expanded += 1
        for state, cost in problem.get_successors(node.state).items():
            old, g = nodes.get(state), node.g + cost
            if old is not None:
                if old.g <= g:
                    continue
                frontier = [other for other in frontier if other is not old]
            nodes[state] = Node(state, node, g, g + problem.heuristic(state))
            bisect.insort_left(frontier, nodes[state])
        largest = max(largest, len(frontier))
    return result(None, expanded, largest)


def astar_buckets_cached_successors(problem):
    """Buckets states by f and remembers successors, so reopening a state makes no new call."""
    start = problem.get_start_state()
    buckets = defaultdict(list, {problem.heuristic(start): [(start, 0)]})
    best, parents, edges, largest = {start: 0}, {start: None}, {}, 1
    while buckets:
        f = min(buckets)
        state, g = buckets[f].pop()
        if not buckets[f]:
            del buckets[f]
        if g > best[state]:
            continue
        if problem.is_goal_state(state):
            return result(trace(parents, state), len(edges), largest)
        if state not in edges:
            edges[state] = problem.get_successors(state)
        for child, cost in edges[state].items():
            if g + cost < best.get(child, math.inf):
                best[child], parents[child] = g + cost, state
                buckets[g + cost + problem.heuristic(child)].append((child, g + cost))
        largest = max(largest, sum(map(len, buckets.values())))
    return result(None, len(edges), largest)


def astar_removes_and_heapifies(problem):
    """Takes a state's old entry out of the heap when a better way turns up."""
    start, order = problem.get_start_state(), itertools.count()
    waiting = {start: (problem.heuristic(start), next(order), start)}
    heap, best, parents, expanded, largest = [waiting[start]], {start: 0}, {start: None}, 0, 1
    while heap:
        state = heapq.heappop(heap)[2]
        del waiting[state]
        if problem.is_goal_state(state):
            return result(trace(parents, state), expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(state).items():
            if best[state] + cost < best.get(child, math.inf):
                if child in waiting:
                    heap.remove(waiting[child])
                    heapq.heapify(heap)
                best[child], parents[child] = best[state] + cost, state
                waiting[child] = (best[child] + problem.heuristic(child), next(order), child)
                heapq.heappush(heap, waiting[child])
        largest = max(largest, len(heap))
    return result(None, expanded, largest)


class IndexedHeap:
    """A binary heap of nodes that knows where each state is."""

    def __init__(self):
        self.nodes, self.index = [], {}

    def put(self, node):
        at = self.index.setdefault(node.state, len(self.nodes))
        self.nodes[at : at + 1] = [node]
        while at > 0 and node < self.nodes[(at - 1) // 2]:
            self.swap(at, (at - 1) // 2)
            at = (at - 1) // 2

    def take(self):
        self.swap(0, len(self.nodes) - 1)
        first, at = self.nodes.pop(), 0
        del self.index[first.state]
        while (child := 2 * at + 1) < len(self.nodes):
            if child + 1 < len(self.nodes) and self.nodes[child + 1] < self.nodes[child]:
                child += 1
            if not self.nodes[child] < self.nodes[at]:
                break
            self.swap(at, child)
            at = child
        return first

    def swap(self, one, other):
        self.nodes[one], self.nodes[other] = self.nodes[other], self.nodes[one]
        self.index[self.nodes[one].state] = one
        self.index[self.nodes[other].state] = other


def astar_own_heap_decrease_key(problem):
    """Keeps Node objects in a heap of its own, and moves one up when its f falls."""
    start, frontier = problem.get_start_state(), IndexedHeap()
    frontier.put(Node(start, f=problem.heuristic(start)))
    best, expanded, largest = {start: 0}, 0, 1
    while frontier.nodes:
        node = frontier.take()
        if problem.is_goal_state(node.state):
            return result(node.path(), expanded, largest)
        expanded += 1
        for child, cost in problem.get_successors(node.state).items():
            g = node.g + cost
            if g < best.get(child, math.inf):
                best[child] = g
                frontier.put(Node(child, node, g, g + problem.heuristic(child)))
        largest = max(largest, len(frontier.nodes))
    return result(None, expanded, largest)
