"""More searches with one model-labelled mistake each, written without sight of the diagnoses."""

import heapq
import itertools
import queue
from collections import deque
from queue import LifoQueue, PriorityQueue


def wide_result(path, expanded, peak):
    return path, {
        "path_length": len(path) if path else 0,
        "states_expanded": expanded,
        "max_frontier_size": peak,
    }


def wide_trace(parents, state):
    path = []
    while state is not None:
        path.append(state)
        state = parents[state]
    return path[::-1]


class WideNode:
    def __init__(self, state, parent=None):
        self.state, self.parent = state, parent

    def path(self):
        node, out = self, []
        while node:
            out.insert(0, node.state)
            node = node.parent
        return out


def bfs_wrong_end(problem):
    """Takes the newest entry from the frontier instead of the oldest."""
    start = problem.get_start_state()
    frontier, seen, n, peak = deque([WideNode(start)]), {start}, 0, 1
    while frontier:
        node = frontier.pop()
        if problem.is_goal_state(node.state):
            return wide_result(node.path(), n, peak)
        n += 1
        for child in problem.get_successors(node.state):
            if child not in seen:
                seen.add(child)
                frontier.append(WideNode(child, node))
        peak = max(peak, len(frontier))
    return wide_result(None, n, peak)


def bfs_no_visited(problem):
    """Keeps no visited set."""
    q = queue.Queue()
    q.put([problem.get_start_state()])
    n = peak = 0
    while not q.empty():
        peak = max(peak, q.qsize())
        path = q.get()
        if problem.is_goal_state(path[-1]):
            return wide_result(path, n, peak)
        n += 1
        for child in problem.get_successors(path[-1]):
            q.put(path + [child])
    return wide_result(None, n, peak)


def bfs_visited_list(problem):
    """Uses a list as the visited set."""
    start = problem.get_start_state()
    frontier, visited, parents, n, peak = deque([start]), [start], {start: None}, 0, 1
    while frontier:
        s = frontier.popleft()
        n += 1
        if problem.is_goal_state(s):
            return wide_result(wide_trace(parents, s), n, peak)
        for child in problem.get_successors(s):
            if child not in visited:
                visited.append(child)
                parents[child] = s
                frontier.append(child)
        peak = max(peak, len(frontier))
    return wide_result(None, n, peak)


def bfs_start_unmarked(problem):
    """Never marks the start as visited, so it can be expanded twice."""
    frontier, seen, n, peak = [[problem.get_start_state()]], set(), 0, 1
    while frontier:
        path = frontier.pop(0)
        if problem.is_goal_state(path[-1]):
            return wide_result(path, n, peak)
        n += 1
        for child in problem.get_successors(path[-1]):
            if child not in seen:
                seen.add(child)
                frontier.append(path + [child])
        peak = max(peak, len(frontier))
    return wide_result(None, n, peak)


def bfs_goes_on(problem):
    """Goes on searching after it has found a goal."""
    start = problem.get_start_state()
    frontier, parents, n, peak, answer = deque([start]), {start: None}, 0, 1, None
    while frontier:
        s = frontier.popleft()
        if problem.is_goal_state(s) and answer is None:
            print("found", s)
            answer = wide_trace(parents, s)
        n += 1
        for child in problem.get_successors(s):
            if child not in parents:
                parents[child] = s
                frontier.append(child)
        peak = max(peak, len(frontier))
    return wide_result(answer, n, peak)


def bfs_backwards(problem):
    """Returns the path from the goal to the start."""
    frontier, closed, n, peak = deque([WideNode(problem.get_start_state())]), set(), 0, 1
    while frontier:
        node = frontier.popleft()
        if node.state in closed:
            continue
        closed.add(node.state)
        if problem.is_goal_state(node.state):
            path = []
            while node:
                path.append(node.state)
                node = node.parent
            return wide_result(path, n, peak)
        n += 1
        frontier.extend(
            WideNode(c, node) for c in problem.get_successors(node.state) if c not in closed
        )
        peak = max(peak, len(frontier))
    return wide_result(None, n, peak)


def bfs_zero_false(problem):
    """Treats state 0 as false while tracing the path."""
    start = problem.get_start_state()
    frontier, parents, n, peak = deque([start]), {start: None}, 0, 1
    while frontier:
        s = frontier.popleft()
        if problem.is_goal_state(s):
            path = [s]
            while parents[s]:
                s = parents[s]
                path.append(s)
            return wide_result(path[::-1], n, peak)
        n += 1
        for child in problem.get_successors(s):
            if child not in parents:
                parents[child] = s
                frontier.append(child)
        peak = max(peak, len(frontier))
    return wide_result(None, n, peak)


def bfs_start_goal_missed(problem):
    """Never tests whether the start is a goal."""
    start = problem.get_start_state()
    frontier, parents, n, peak = deque([start]), {start: None}, 0, 1
    while frontier:
        s = frontier.popleft()
        n += 1
        for child in problem.get_successors(s):
            if child not in parents:
                parents[child] = s
                if problem.is_goal_state(child):
                    return wide_result(wide_trace(parents, child), n, peak)
                frontier.append(child)
                peak = max(peak, len(frontier))
    return wide_result(None, n, peak)


def bfs_blocks(problem):
    """Blocks forever in Queue.get() when there is no path."""
    start = problem.get_start_state()
    q, parents, n, peak = queue.Queue(), {start: None}, 0, 1
    q.put(start)
    while q:
        s = q.get()
        if problem.is_goal_state(s):
            return wide_result(wide_trace(parents, s), n, peak)
        n += 1
        for child in problem.get_successors(s):
            if child not in parents:
                parents[child] = s
                q.put(child)
        peak = max(peak, q.qsize())
    return wide_result(None, n, peak)


def bfs_empty_list(problem):
    """Returns [] instead of None when there is no path."""
    start = problem.get_start_state()
    frontier, seen, n, peak = deque([(start, [start])]), {start}, 0, 1
    while frontier:
        s, path = frontier.popleft()
        if problem.is_goal_state(s):
            return wide_result(path, n, peak)
        n += 1
        for child in sorted(problem.get_successors(s), key=repr):
            if child not in seen:
                seen.add(child)
                frontier.append((child, path + [child]))
        peak = max(peak, len(frontier))
    return wide_result([], n, peak)


def bfs_counts_generated(problem):
    """Counts generated states as expanded."""
    start = problem.get_start_state()
    frontier, seen, n, peak = deque([WideNode(start)]), {start}, 0, 1
    while frontier:
        node = frontier.popleft()
        if problem.is_goal_state(node.state):
            return wide_result(node.path(), n, peak)
        for child in problem.get_successors(node.state):
            if child not in seen:
                n += 1
                seen.add(child)
                frontier.append(WideNode(child, node))
        peak = max(peak, len(frontier))
    return wide_result(None, n, peak)


def bfs_last_frontier(problem):
    """Reports the last frontier size instead of the largest."""
    start = problem.get_start_state()
    q, parents, n, size = queue.Queue(), {start: None}, 0, 0
    q.put(start)
    while not q.empty():
        size = q.qsize()
        s = q.get()
        if problem.is_goal_state(s):
            return wide_result(wide_trace(parents, s), n, size)
        n += 1
        for child in problem.get_successors(s):
            if child not in parents:
                parents[child] = s
                q.put(child)
    return wide_result(None, n, size)


def bfs_start_missing(problem):
    """Leaves the start out of the path."""
    start = problem.get_start_state()
    frontier, seen, n, peak = deque([(start, [])]), {start}, 0, 1
    while frontier:
        s, path = frontier.popleft()
        if problem.is_goal_state(s):
            return wide_result(path, n, peak)
        n += 1
        for child in problem.get_successors(s):
            if child not in seen:
                seen.add(child)
                frontier.append((child, path + [child]))
        peak = max(peak, len(frontier))
    return wide_result(None, n, peak)


def deep_stats(path, count, most):
    return {"path_length": len(path or []), "states_expanded": count, "max_frontier_size": most}


def deep_unwind(came_from, s):
    path = [s]
    while came_from[path[-1]] is not None:
        path.append(came_from[path[-1]])
    path.reverse()
    return path


def dfs_wrong_end(problem):
    """Takes the oldest entry from the frontier instead of the newest."""
    stack, done, most = [[problem.get_start_state()]], set(), 1
    while stack:
        path = stack.pop(0)
        s = path[-1]
        if problem.is_goal_state(s):
            return path, deep_stats(path, len(done), most)
        if s not in done:
            done.add(s)
            stack += [path + [t] for t in problem.get_successors(s) if t not in done]
            most = max(most, len(stack))
    return None, deep_stats(None, len(done), most)


def dfs_no_visited(problem):
    """Keeps no visited set and avoids only the states on the current path."""
    stack, count, most = [[problem.get_start_state()]], 0, 1
    while stack:
        path = stack.pop()
        if problem.is_goal_state(path[-1]):
            return path, deep_stats(path, count, most)
        count += 1
        on_path = set(path)
        stack += [path + [t] for t in problem.get_successors(path[-1]) if t not in on_path]
        most = max(most, len(stack))
    return None, deep_stats(None, count, most)


def dfs_visited_kept(problem, visited=set()):
    """Keeps its visited set between calls, in a default argument."""
    start = problem.get_start_state()
    stack, count, most = [(start, [start])], 0, 1
    visited.add(start)
    while stack:
        s, path = stack.pop()
        if problem.is_goal_state(s):
            return path, deep_stats(path, count, most)
        count += 1
        for t in problem.get_successors(s):
            if t not in visited:
                visited.add(t)
                stack.append((t, path + [t]))
        most = max(most, len(stack))
    return None, deep_stats(None, count, most)


def dfs_recursive(problem):
    """Recurses, so it fails on a deep graph."""
    done, most = set(), 0

    def visit(s, depth):
        nonlocal most
        most = max(most, depth)
        if problem.is_goal_state(s):
            return [s]
        done.add(s)
        for t in problem.get_successors(s):
            if t not in done:
                rest = visit(t, depth + 1)
                if rest:
                    return [s] + rest
        return None

    path = visit(problem.get_start_state(), 1)
    return path, deep_stats(path, len(done), most)


def dfs_visit_order(problem):
    """Returns the visit order instead of a path."""
    stack, done, order, most = [problem.get_start_state()], set(), [], 1
    while stack:
        s = stack.pop()
        if s in done:
            continue
        done.add(s)
        order.append(s)
        if problem.is_goal_state(s):
            return order, deep_stats(order, len(done), most)
        stack.extend(t for t in problem.get_successors(s) if t not in done)
        most = max(most, len(stack))
    return None, deep_stats(None, len(done), most)


def dfs_goal_missing(problem):
    """Leaves the goal out of the path."""
    stack, done, most = LifoQueue(), set(), 1
    stack.put((problem.get_start_state(), []))
    while not stack.empty():
        s, before = stack.get()
        if problem.is_goal_state(s):
            return before, deep_stats(before, len(done), most)
        if s in done:
            continue
        done.add(s)
        for t in problem.get_successors(s):
            if t not in done:
                stack.put((t, before + [s]))
        most = max(most, stack.qsize())
    return None, deep_stats(None, len(done), most)


def dfs_made_up_path(problem):
    """Returns the path to the last state it tried when there is no path."""
    s = problem.get_start_state()
    stack, came_from, count, most = [s], {s: None}, 0, 1
    while stack:
        s = stack.pop()
        if problem.is_goal_state(s):
            break
        count += 1
        for t in problem.get_successors(s):
            if t not in came_from:
                came_from[t] = s
                stack.append(t)
        most = max(most, len(stack))
    path = deep_unwind(came_from, s)
    return path, deep_stats(path, count, most)


def dfs_bare_none(problem):
    """Returns bare None instead of a pair when there is no path."""
    s = problem.get_start_state()
    if problem.is_goal_state(s):
        return [s], deep_stats([s], 0, 0)
    stack, came_from, count, most = [s], {s: None}, 0, 1
    while stack:
        s = stack.pop()
        print("expanding", s)
        count += 1
        for t in problem.get_successors(s):
            if t not in came_from:
                came_from[t] = s
                if problem.is_goal_state(t):
                    path = deep_unwind(came_from, t)
                    return path, deep_stats(path, count, most)
                stack.append(t)
                most = max(most, len(stack))


def dfs_raises(problem):
    """Pops an empty stack and raises IndexError when there is no path."""
    s = problem.get_start_state()
    stack, came_from, count, most = [], {s: None}, 0, 1
    while not problem.is_goal_state(s):
        count += 1
        for t in problem.get_successors(s):
            if t not in came_from:
                came_from[t] = s
                stack.append(t)
        most = max(most, len(stack))
        s = stack.pop()
    path = deep_unwind(came_from, s)
    return path, deep_stats(path, count, most)


def dfs_length_in_steps(problem):
    """Reports the path length in steps instead of states."""
    start = problem.get_start_state()
    path, todo, done, most = [], [iter([start])], set(), 1
    while todo:
        s = next(todo[-1], None)
        if s is None:
            todo.pop()
            del path[-1:]
        elif s not in done:
            path.append(s)
            most = max(most, len(path))
            if problem.is_goal_state(s):
                return path, {
                    "path_length": len(path) - 1,
                    "states_expanded": len(done),
                    "max_frontier_size": most,
                }
            done.add(s)
            todo.append(iter(problem.get_successors(s)))
    return None, deep_stats(None, len(done), most)


def dfs_start_only(problem):
    """Returns [start] instead of None when there is no path."""
    start = problem.get_start_state()
    stack, came_from, count, most, path = LifoQueue(), {start: None}, 0, 1, [start]
    stack.put(start)
    while not stack.empty():
        s = stack.get()
        count += 1
        if problem.is_goal_state(s):
            path = deep_unwind(came_from, s)
            break
        for t in reversed(list(problem.get_successors(s))):
            if t not in came_from:
                came_from[t] = s
                stack.put(t)
        most = max(most, stack.qsize())
    return path, deep_stats(path, count, most)


def dfs_scans_frontier(problem):
    """Looks states up by scanning the frontier list."""
    s = problem.get_start_state()
    stack, came_from, done, most = [s], {s: None}, set(), 1
    while stack:
        s = stack.pop()
        if problem.is_goal_state(s):
            path = deep_unwind(came_from, s)
            return path, deep_stats(path, len(done), most)
        done.add(s)
        for t in problem.get_successors(s):
            if t not in done and t not in stack:
                came_from[t] = s
                stack.append(t)
        most = max(most, len(stack))
    return None, deep_stats(None, len(done), most)


def star_answer(path, expanded, biggest):
    return path, {
        "path_length": len(path) if path else 0,
        "states_expanded": expanded,
        "max_frontier_size": biggest,
    }


def star_route(parent, s):
    route = []
    while s is not None:
        route.append(s)
        s = parent[s]
    return route[::-1]


class StarNode:
    def __init__(self, state, parent, g, h):
        self.state, self.parent, self.g, self.f = state, parent, g, g + h

    def __lt__(self, other):
        return self.f < other.f

    def route(self):
        node, out = self, []
        while node:
            out.append(node.state)
            node = node.parent
        return out[::-1]


def astar_never_improves(problem):
    """Never improves a state it has seen."""
    start = problem.get_start_state()
    tick = itertools.count()
    heap = [(problem.heuristic(start), next(tick), 0, start)]
    best, parent, n, big = {start: 0}, {start: None}, 0, 1
    while heap:
        _, _, g, s = heapq.heappop(heap)
        if g > best[s]:
            continue
        if problem.is_goal_state(s):
            return star_answer(star_route(parent, s), n, big)
        n += 1
        for t, cost in problem.get_successors(s).items():
            new = g + cost
            if t not in best:
                best[t] = new
                parent[t] = s
                heapq.heappush(heap, (new + problem.heuristic(t), next(tick), new, t))
        big = max(big, len(heap))
    return star_answer(None, n, big)


def astar_overwrites_parent(problem):
    """Overwrites a waiting state's parent without comparing costs."""
    start = problem.get_start_state()
    waiting, g, parent = {start: problem.heuristic(start)}, {start: 0}, {start: None}
    n, big = 0, 1
    while waiting:
        s = min(waiting, key=waiting.get)
        del waiting[s]
        if problem.is_goal_state(s):
            return star_answer(star_route(parent, s), n, big)
        n += 1
        for t, cost in problem.get_successors(s).items():
            if t not in g or g[s] + cost < g[t]:
                g[t] = g[s] + cost
                parent[t] = s
                waiting[t] = g[t] + problem.heuristic(t)
            elif t in waiting:
                parent[t] = s
        big = max(big, len(waiting))
    return star_answer(None, n, big)


def astar_stale_parent(problem):
    """Improves g but not the parent."""
    start = problem.get_start_state()
    tick = itertools.count()
    heap = [(problem.heuristic(start), next(tick), 0, start)]
    best, parent, n, big = {start: 0}, {start: None}, 0, 1
    while heap:
        _, _, g, s = heapq.heappop(heap)
        if g > best[s]:
            continue
        if problem.is_goal_state(s):
            return star_answer(star_route(parent, s), n, big)
        n += 1
        for t, cost in problem.get_successors(s).items():
            new = g + cost
            if t not in best or new < best[t]:
                best[t] = new
                parent.setdefault(t, s)
                heapq.heappush(heap, (new + problem.heuristic(t), next(tick), new, t))
        big = max(big, len(heap))
    return star_answer(None, n, big)


def astar_ignores_costs(problem):
    """Counts every step as costing 1."""
    start = problem.get_start_state()
    pq = PriorityQueue()
    pq.put(StarNode(start, None, 0, problem.heuristic(start)))
    reached, n, big = {start: 0}, 0, 1
    while not pq.empty():
        node = pq.get()
        if node.g > reached[node.state]:
            continue
        if problem.is_goal_state(node.state):
            return star_answer(node.route(), n, big)
        n += 1
        for child, cost in problem.get_successors(node.state).items():
            g = node.g + 1
            if g < reached.get(child, float("inf")):
                reached[child] = g
                pq.put(StarNode(child, node, g, problem.heuristic(child)))
        big = max(big, pq.qsize())
    return star_answer(None, n, big)


def astar_rounds_costs(problem):
    """Rounds costs to whole numbers."""
    start = problem.get_start_state()
    tick = itertools.count()
    heap = [(problem.heuristic(start), next(tick), 0, start)]
    best, parent, n, big = {start: 0}, {start: None}, 0, 1
    while heap:
        _, _, g, s = heapq.heappop(heap)
        if g > best[s]:
            continue
        if problem.is_goal_state(s):
            return star_answer(star_route(parent, s), n, big)
        n += 1
        for t, cost in problem.get_successors(s).items():
            new = g + round(cost)
            if t not in best or new < best[t]:
                best[t] = new
                parent[t] = s
                heapq.heappush(heap, (new + problem.heuristic(t), next(tick), new, t))
        big = max(big, len(heap))
    return star_answer(None, n, big)


def astar_last_edge_left_out(problem):
    """Leaves the last edge out of f."""
    start = problem.get_start_state()
    fringe, closed, serial, n, big = [(problem.heuristic(start), 0, 0, [start])], {}, 0, 0, 1
    while fringe:
        _, _, g, path = heapq.heappop(fringe)
        s = path[-1]
        if problem.is_goal_state(s):
            return star_answer(path, n, big)
        if s in closed and closed[s] <= g:
            continue
        closed[s] = g
        n += 1
        for t, cost in problem.get_successors(s).items():
            serial += 1
            heapq.heappush(fringe, (g + problem.heuristic(t), serial, g + cost, path + [t]))
        big = max(big, len(fringe))
    return star_answer(None, n, big)


def astar_parent_heuristic(problem):
    """Uses the parent's heuristic in a successor's f."""
    start = problem.get_start_state()
    pq = PriorityQueue()
    pq.put(StarNode(start, None, 0, problem.heuristic(start)))
    reached, n, big = {start: 0}, 0, 1
    while not pq.empty():
        node = pq.get()
        if node.g > reached[node.state]:
            continue
        if problem.is_goal_state(node.state):
            return star_answer(node.route(), n, big)
        n += 1
        for child, cost in problem.get_successors(node.state).items():
            g = node.g + cost
            if g < reached.get(child, float("inf")):
                reached[child] = g
                pq.put(StarNode(child, node, g, problem.heuristic(node.state)))
        big = max(big, pq.qsize())
    return star_answer(None, n, big)


def astar_early_goal(problem):
    """Tests for the goal when a state is generated."""
    start = problem.get_start_state()
    fringe, closed, serial, n, big = [(problem.heuristic(start), 0, 0, [start])], {}, 0, 0, 1
    while fringe:
        _, _, g, path = heapq.heappop(fringe)
        s = path[-1]
        if problem.is_goal_state(s):
            return star_answer(path, n, big)
        if s in closed and closed[s] <= g:
            continue
        closed[s] = g
        n += 1
        for t, cost in problem.get_successors(s).items():
            if problem.is_goal_state(t):
                return star_answer(path + [t], n, big)
            serial += 1
            heapq.heappush(fringe, (g + cost + problem.heuristic(t), serial, g + cost, path + [t]))
        big = max(big, len(fringe))
    return star_answer(None, n, big)


def astar_greedy(problem):
    """Orders the frontier by the heuristic alone."""
    start = problem.get_start_state()
    waiting, g, parent = {start: problem.heuristic(start)}, {start: 0}, {start: None}
    n, big = 0, 1
    while waiting:
        s = min(waiting, key=waiting.get)
        del waiting[s]
        if problem.is_goal_state(s):
            return star_answer(star_route(parent, s), n, big)
        n += 1
        for t, cost in problem.get_successors(s).items():
            if t not in g or g[s] + cost < g[t]:
                g[t] = g[s] + cost
                parent[t] = s
                waiting[t] = problem.heuristic(t)
        big = max(big, len(waiting))
    return star_answer(None, n, big)


def astar_ignores_heuristic(problem):
    """Ignores the heuristic."""
    start = problem.get_start_state()
    tick = itertools.count()
    heap = [(0, next(tick), 0, start)]
    best, parent, n, big = {start: 0}, {start: None}, 0, 1
    while heap:
        _, _, g, s = heapq.heappop(heap)
        if g > best[s]:
            continue
        if problem.is_goal_state(s):
            return star_answer(star_route(parent, s), n, big)
        n += 1
        for t, cost in problem.get_successors(s).items():
            new = g + cost
            if t not in best or new < best[t]:
                best[t] = new
                parent[t] = s
                heapq.heappush(heap, (new, next(tick), new, t))
        big = max(big, len(heap))
    return star_answer(None, n, big)


def astar_doubles_heuristic(problem):
    """Scales the heuristic by 2."""
    start = problem.get_start_state()
    pq = PriorityQueue()
    pq.put(StarNode(start, None, 0, 2 * problem.heuristic(start)))
    reached, n, big = {start: 0}, 0, 1
    while not pq.empty():
        node = pq.get()
        if node.g > reached[node.state]:
            continue
        if problem.is_goal_state(node.state):
            return star_answer(node.route(), n, big)
        n += 1
        for child, cost in problem.get_successors(node.state).items():
            g = node.g + cost
            if g < reached.get(child, float("inf")):
                reached[child] = g
                pq.put(StarNode(child, node, g, 2 * problem.heuristic(child)))
        big = max(big, pq.qsize())
    return star_answer(None, n, big)


def astar_halves_heuristic(problem):
    """Scales the heuristic by 0.5."""
    start = problem.get_start_state()
    waiting, g, parent = {start: 0.5 * problem.heuristic(start)}, {start: 0}, {start: None}
    n, big = 0, 1
    while waiting:
        s = min(waiting, key=waiting.get)
        del waiting[s]
        if problem.is_goal_state(s):
            return star_answer(star_route(parent, s), n, big)
        n += 1
        for t, cost in problem.get_successors(s).items():
            if t not in g or g[s] + cost < g[t]:
                g[t] = g[s] + cost
                parent[t] = s
                waiting[t] = g[t] + 0.5 * problem.heuristic(t)
        big = max(big, len(waiting))
    return star_answer(None, n, big)


def astar_never_reopens(problem):
    """Never reopens an expanded state."""
    start = problem.get_start_state()
    fringe, closed, serial, n, big = [(problem.heuristic(start), 0, 0, [start])], {}, 0, 0, 1
    while fringe:
        _, _, g, path = heapq.heappop(fringe)
        s = path[-1]
        if problem.is_goal_state(s):
            return star_answer(path, n, big)
        if s in closed:
            continue
        closed[s] = g
        n += 1
        for t, cost in problem.get_successors(s).items():
            serial += 1
            heapq.heappush(fringe, (g + cost + problem.heuristic(t), serial, g + cost, path + [t]))
        big = max(big, len(fringe))
    return star_answer(None, n, big)


def astar_ties_compare_states(problem):
    """Compares states when heap entries tie."""
    start = problem.get_start_state()
    heap = [(problem.heuristic(start), 0, start)]
    best, parent, n, big = {start: 0}, {start: None}, 0, 1
    while heap:
        _, g, s = heapq.heappop(heap)
        if g > best[s]:
            continue
        if problem.is_goal_state(s):
            return star_answer(star_route(parent, s), n, big)
        n += 1
        for t, cost in problem.get_successors(s).items():
            new = g + cost
            if t not in best or new < best[t]:
                best[t] = new
                parent[t] = s
                heapq.heappush(heap, (new + problem.heuristic(t), new, t))
        big = max(big, len(heap))
    return star_answer(None, n, big)


def astar_zero_cycle(problem):
    """Accepts an equal cost as an improvement, so it loops on zero-cost cycles."""
    start = problem.get_start_state()
    pq = PriorityQueue()
    pq.put(StarNode(start, None, 0, problem.heuristic(start)))
    reached, n, big = {start: 0}, 0, 1
    while not pq.empty():
        node = pq.get()
        if node.g > reached[node.state]:
            continue
        if problem.is_goal_state(node.state):
            return star_answer(node.route(), n, big)
        n += 1
        for child, cost in problem.get_successors(node.state).items():
            g = node.g + cost
            if g <= reached.get(child, float("inf")):
                reached[child] = g
                pq.put(StarNode(child, node, g, problem.heuristic(child)))
        big = max(big, pq.qsize())
    return star_answer(None, n, big)


def astar_blocks(problem):
    """Blocks forever in PriorityQueue.get() when there is no path."""
    start = problem.get_start_state()
    pq = PriorityQueue()
    pq.put(StarNode(start, None, 0, problem.heuristic(start)))
    reached, n, big = {start: 0}, 0, 1
    while pq:
        node = pq.get()
        if node.g > reached[node.state]:
            continue
        if problem.is_goal_state(node.state):
            return star_answer(node.route(), n, big)
        n += 1
        for child, cost in problem.get_successors(node.state).items():
            g = node.g + cost
            if g < reached.get(child, float("inf")):
                reached[child] = g
                pq.put(StarNode(child, node, g, problem.heuristic(child)))
        big = max(big, pq.qsize())
    return star_answer(None, n, big)


def astar_counts_generated(problem):
    """Counts generated states as expanded."""
    start = problem.get_start_state()
    waiting, g, parent = {start: problem.heuristic(start)}, {start: 0}, {start: None}
    n, big = 0, 1
    while waiting:
        s = min(waiting, key=waiting.get)
        del waiting[s]
        if problem.is_goal_state(s):
            return star_answer(star_route(parent, s), n, big)
        for t, cost in problem.get_successors(s).items():
            n += 1
            if t not in g or g[s] + cost < g[t]:
                g[t] = g[s] + cost
                parent[t] = s
                waiting[t] = g[t] + problem.heuristic(t)
        big = max(big, len(waiting))
    return star_answer(None, n, big)


def astar_last_frontier(problem):
    """Reports the last frontier size instead of the largest."""
    start = problem.get_start_state()
    fringe, closed, serial, n, big = [(problem.heuristic(start), 0, 0, [start])], {}, 0, 0, 1
    while fringe:
        _, _, g, path = heapq.heappop(fringe)
        s = path[-1]
        if problem.is_goal_state(s):
            return star_answer(path, n, big)
        if s in closed and closed[s] <= g:
            continue
        closed[s] = g
        n += 1
        for t, cost in problem.get_successors(s).items():
            serial += 1
            heapq.heappush(fringe, (g + cost + problem.heuristic(t), serial, g + cost, path + [t]))
        big = len(fringe)
        print("frontier", big)
    return star_answer(None, n, big)
