"""Two heuristics of your own design. Each must be admissible, and as high as you can make it.

Both are called many thousands of times, so keep whatever you can in tables. You may build those
when this file is imported, or in the first call that needs them.
"""

from support import Maze

Board = tuple[int, ...]
Cell = tuple[int, int]


def puzzle_heuristic(tiles: Board, goal: Board) -> float:
    """Estimate how many moves turn `tiles` into `goal`, and never say too many.

    Both list a square board row by row, with 0 for the blank: 9 numbers for the eight puzzle, and
    16 for the fifteen puzzle. The goal can always be reached, and there is one for each size.
    """
    raise NotImplementedError


def dots_heuristic(maze: Maze, position: Cell, dots: frozenset[Cell]) -> float:
    """Estimate how many moves it takes to enter every cell in `dots`, and never say too many.

    The walk begins at `position`, which holds no dot, and may end anywhere. `dots` may be empty.
    Moves go four ways and cost 1, and every open cell can be reached. The maze's own start and
    goals mean nothing here.
    """
    raise NotImplementedError
