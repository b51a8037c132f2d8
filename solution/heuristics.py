"""Two heuristics of your own design. Each must be admissible, and as high as you can make it.

Both are called many thousands of times, so keep whatever you can in tables. You may build those
when this file is imported, or in the first call that needs them.
"""

# BEGIN HIDDEN
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from math import isqrt
from typing import TypeVar

# END HIDDEN
from support import Maze

Board = tuple[int, ...]
Cell = tuple[int, int]
# BEGIN HIDDEN
Node = TypeVar("Node")

#: The squares whose tiles share a pattern database. Tiles that end up close together interact most.
BLOCKS = {
    9: ((0, 1, 2, 3), (4, 5, 6, 7, 8)),
    16: ((0, 1, 4, 5), (2, 3, 6, 7), (8, 9, 12, 13), (10, 11, 14, 15)),
}
# END HIDDEN


def puzzle_heuristic(tiles: Board, goal: Board) -> float:
    """Estimate how many moves turn `tiles` into `goal`, and never say too many.

    Both list a square board row by row, with 0 for the blank: 9 numbers for the eight puzzle, and
    16 for the fifteen puzzle. The goal can always be reached, and there is one for each size.
    """
    # BEGIN SOLUTION
    by_patterns = sum(table[tuple(map(tiles.index, group))] for group, table in databases(goal))
    by_lines = sum(line_cost(tiles[line], goal, number) for number, line in lines(len(goal)))
    return max(by_patterns, by_lines)
    # END SOLUTION


def dots_heuristic(maze: Maze, position: Cell, dots: frozenset[Cell]) -> float:
    """Estimate how many moves it takes to enter every cell in `dots`, and never say too many.

    The walk begins at `position`, which holds no dot, and may end anywhere. `dots` may be empty.
    Moves go four ways and cost 1, and every open cell can be reached. The maze's own start and
    goals mean nothing here.
    """
    # BEGIN SOLUTION
    to_first = min((maze_distances(maze, position)[dot] for dot in dots), default=0)
    return to_first + spanning_tree(maze, dots)
    # END SOLUTION


# BEGIN HIDDEN
def steps_from(origin: Node, neighbours: Callable[[Node], Iterable[Node]]) -> dict[Node, int]:
    steps, waiting = {origin: 0}, deque([origin])
    while waiting:
        node = waiting.popleft()
        for neighbour in neighbours(node):
            if neighbour not in steps:
                steps[neighbour] = steps[node] + 1
                waiting.append(neighbour)
    return steps


@cache
def databases(goal: Board) -> list[tuple[Board, dict[Board, int]]]:
    """For each group of tiles, the moves it needs from any squares when it has the board to itself.

    A move shifts a tile of just one group, so the groups' counts may be added.
    """
    width = isqrt(len(goal))
    squares = range(len(goal))
    touching = [[b for b in squares if sum(gaps(a, b, width)) == 1] for a in squares]

    def shifts(placing: Board) -> Iterator[Board]:
        for which, square in enumerate(placing):
            for free in touching[square]:
                if free not in placing:
                    yield (*placing[:which], free, *placing[which + 1 :])

    homes = [tuple(square for square in block if goal[square]) for block in BLOCKS[len(goal)]]
    return [(tuple(goal[square] for square in home), steps_from(home, shifts)) for home in homes]


def gaps(one: int, other: int, width: int) -> tuple[int, int]:
    return abs(one // width - other // width), abs(one % width - other % width)


@cache
def lines(squares: int) -> list[tuple[int, slice]]:
    """Number the rows and then the columns."""
    width = isqrt(squares)
    rows = [slice(row * width, (row + 1) * width) for row in range(width)]
    return list(enumerate(rows + [slice(column, None, width) for column in range(width)]))


@cache
def line_cost(line: Board, goal: Board, number: int) -> int:
    """Count the moves across a row or column that the tiles now in it have to make.

    A tile that belongs in another line must get there. Of those that belong here, all but the
    longest run that is already in order must step out and back, to let the others pass.
    """
    axis, index = divmod(number, len(line))
    homes = [divmod(goal.index(tile), len(line)) for tile in line if tile]
    staying = [home for home in homes if home[axis] == index]
    run_ends: list[Cell] = []
    for home in staying:
        length = bisect_left(run_ends, home)
        run_ends[length : length + 1] = [home]
    return sum(abs(home[axis] - index) for home in homes) + 2 * (len(staying) - len(run_ends))


@cache
def maze_distances(maze: Maze, origin: Cell) -> dict[Cell, int]:
    return steps_from(origin, maze.get_successors)


@cache
def spanning_tree(maze: Maze, dots: frozenset[Cell]) -> int:
    """A walk through all the dots joins them, so it is no shorter than the least such tree."""
    joined, length = sorted(dots)[:1], 0
    while len(joined) < len(dots):
        outside = dots.difference(joined)
        link, dot = min((maze_distances(maze, a)[b], b) for a in joined for b in outside)
        joined.append(dot)
        length += link
    return length


# END HIDDEN
