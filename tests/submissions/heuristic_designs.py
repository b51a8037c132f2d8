"""Heuristics as students write them, each on its own lines and none taken from the solution."""

from collections import deque
from functools import lru_cache
from itertools import combinations, permutations


def zero(*state):
    return 0


def one_unless_solved(tiles, goal):
    return int(tiles != goal)


def misplaced(tiles, goal):
    return sum(1 for a, b in zip(tiles, goal) if a and a != b)


def manhattan(tiles, goal, skip=0):
    n, total = 3 if len(tiles) == 9 else 4, 0
    for i, tile in enumerate(tiles):
        if tile != skip:
            j = goal.index(tile)
            total += abs(i // n - j // n) + abs(i % n - j % n)
    return total


def manhattan_with_numpy(tiles, goal):
    import numpy as np

    n = int(np.sqrt(len(tiles)))
    board, wanted = np.reshape(tiles, (n, n)), np.reshape(goal, (n, n))
    return sum(
        np.abs(np.argwhere(board == tile) - np.argwhere(wanted == tile)).sum()
        for tile in range(1, n * n)
    )


def lines(tiles, goal):
    """For each row and then each column: where in it the tiles that belong to it want to be."""
    n = 3 if len(tiles) == 9 else 4
    cuts = [slice(i * n, i * n + n) for i in range(n)] + [slice(i, None, n) for i in range(n)]
    return [[goal[cut].index(t) for t in tiles[cut] if t and t in goal[cut]] for cut in cuts]


def must_leave(line):
    longest = []
    for i, place in enumerate(line):
        longest.append(1 + max([longest[j] for j in range(i) if line[j] < place], default=0))
    return len(line) - max(longest, default=0)


def reversed_pairs(line):
    return sum(a > b for a, b in combinations(line, 2))


def linear_conflicts(tiles, goal):
    return manhattan(tiles, goal) + 2 * sum(map(must_leave, lines(tiles, goal)))


def conflicts_by_removal(tiles, goal):
    total = manhattan(tiles, goal)
    for line in lines(tiles, goal):
        while reversed_pairs(line):
            clashes = [
                sum((i < j) == (a > b) for j, b in enumerate(line) if i != j)
                for i, a in enumerate(line)
            ]
            del line[clashes.index(max(clashes))]
            total += 2
    return total


def one_conflict_a_line(tiles, goal):
    return manhattan(tiles, goal) + 2 * sum(line != sorted(line) for line in lines(tiles, goal))


def every_conflict(tiles, goal):
    return manhattan(tiles, goal) + 2 * sum(map(reversed_pairs, lines(tiles, goal)))


def census(tiles, goal, axis):
    n = 3 if len(tiles) == 9 else 4
    counts = [0] * (n * n)
    for i, tile in enumerate(tiles):
        if tile:
            counts[divmod(i, n)[axis] * n + divmod(goal.index(tile), n)[axis]] += 1
    return tuple(counts), divmod(tiles.index(0), n)[axis]


@lru_cache(None)
def walking_table(goal, axis):
    n = 3 if len(goal) == 9 else 4
    table = {census(goal, goal, axis): 0}
    queue = deque(table)
    while queue:
        counts, blank = state = queue.popleft()
        for line in (blank - 1, blank + 1):
            for kind in range(n):
                if 0 <= line < n and counts[line * n + kind]:
                    moved = list(counts)
                    moved[line * n + kind] -= 1
                    moved[blank * n + kind] += 1
                    if (tuple(moved), line) not in table:
                        table[tuple(moved), line] = table[state] + 1
                        queue.append((tuple(moved), line))
    return table


def walking_distance(tiles, goal):
    return sum(walking_table(goal, axis)[census(tiles, goal, axis)] for axis in (0, 1))


def walking_or_conflicts(tiles, goal):
    return max(walking_distance(tiles, goal), linear_conflicts(tiles, goal))


@lru_cache(None)
def database(goal, group):
    n = 3 if len(goal) == 9 else 4
    table = {tuple(goal.index(t) for t in group): 0}
    queue = deque(table)
    while queue:
        state = queue.popleft()
        for k, at in enumerate(state):
            for to in (at - n, at + n, at - 1 if at % n else -1, at + 1 if (at + 1) % n else -1):
                new = state[:k] + (to,) + state[k + 1 :]
                if 0 <= to < n * n and to not in state and new not in table:
                    table[new] = table[state] + 1
                    queue.append(new)
    return table


def databases(tiles, goal, groups):
    groups = groups if len(tiles) == 16 else ((1, 2, 3, 4), (5, 6, 7, 8))
    return sum(database(goal, group)[tuple(map(tiles.index, group))] for group in groups)


def row_databases(tiles, goal):
    return databases(tiles, goal, ((1, 2, 3, 4), (5, 6, 7, 8), (9, 10, 11, 12), (13, 14, 15)))


def column_databases(tiles, goal):
    return databases(tiles, goal, ((1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15), (4, 8, 12)))


def block_databases(tiles, goal):
    return databases(tiles, goal, ((1, 2, 5, 6), (3, 4, 7, 8), (9, 10, 13, 14), (11, 12, 15)))


def best_of_databases(tiles, goal):
    designs = (row_databases, column_databases, block_databases, linear_conflicts)
    return max(design(tiles, goal) for design in designs)


def straight(maze, a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def search(maze, a, b):
    queue, seen = deque([(a, 0)]), {a}
    while queue:
        cell, steps = queue.popleft()
        if cell == b:
            return steps
        for child in maze.get_successors(cell):
            if child not in seen:
                seen.add(child)
                queue.append((child, steps + 1))


walk = lru_cache(None)(search)


def one_if_left(maze, position, dots):
    return 1 if dots else 0


def dots_left(maze, position, dots):
    return len(dots)


def nearest(maze, position, dots, gap=straight):
    return min([gap(maze, position, dot) for dot in dots] or [0])


def farthest(maze, position, dots, gap=straight):
    return max([gap(maze, position, dot) for dot in dots] or [0])


def farthest_by_maze(maze, position, dots):
    return farthest(maze, position, dots, walk)


def kruskal(maze, cells, gap):
    group, total = {cell: cell for cell in cells}, 0
    for length, a, b in sorted((gap(maze, a, b), a, b) for a, b in combinations(cells, 2)):
        if group[a] != group[b]:
            group = {cell: group[a] if g == group[b] else g for cell, g in group.items()}
            total += length
    return total


def tree_of_dots(maze, position, dots):
    return kruskal(maze, dots, straight)


def tree(maze, position, dots):
    return kruskal(maze, dots | {position}, straight)


def tree_by_maze(maze, position, dots):
    return kruskal(maze, dots | {position}, walk)


def tree_and_nearest(maze, position, dots, gap=straight):
    return kruskal(maze, dots, gap) + nearest(maze, position, dots, gap)


def tree_and_nearest_by_maze(maze, position, dots):
    return tree_and_nearest(maze, position, dots, walk)


def tree_without_a_table(maze, position, dots):
    """Prim's algorithm, with a new search for every pair at every step."""
    inside, outside, total = sorted(dots)[:1], sorted(dots)[1:], 0
    while outside:
        length, cell = min((search(maze, a, b), b) for a in inside for b in outside)
        inside.append(cell)
        outside.remove(cell)
        total += length
    return total + nearest(maze, position, dots, search)


def every_order(maze, position, dots):
    return min(
        sum(walk(maze, a, b) for a, b in zip((position, *order), order))
        for order in permutations(dots)
    )


def greedy_tour(maze, position, dots):
    if not dots:
        return 0
    length, dot = min((straight(maze, position, dot), dot) for dot in dots)
    return length + greedy_tour(maze, dot, dots - {dot})


def sum_of_distances(maze, position, dots):
    return sum(straight(maze, position, dot) for dot in dots)


known = {}


def table_of_the_first_maze(maze, position, dots):
    return max([known.setdefault((position, d), walk(maze, position, d)) for d in dots] or [0])
