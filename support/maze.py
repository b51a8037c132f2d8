"""A search problem on a grid."""

from __future__ import annotations

import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from support import grids, maze_files
from support.grids import Cell
from support.problem import SearchProblem

HANDOUT = Path(__file__).parents[1]


class Maze(SearchProblem[Cell]):
    """A grid whose states are (row, column), counted from the top left.

    `grid[row, column]` is the cost of entering that cell: at least 1, or 0 for a wall. Moves go
    four ways with the Manhattan heuristic. With `diagonal=True` they go eight ways with the octile
    heuristic; a diagonal move costs sqrt(2) times as much and never cuts a corner.

    >>> Maze.from_text("S3G").get_successors((0, 0))
    {(0, 1): 3}
    """

    def __init__(
        self, grid: Any, start: Cell, goals: Iterable[Cell], diagonal: bool = False
    ) -> None:
        if len({np.shape(row) for row in grid}) > 1:
            raise ValueError("the grid is ragged: its rows differ in length")
        self.grid = np.array(grid)
        if self.grid.ndim != 2 or self.grid.dtype.kind not in "iuf":
            raise ValueError("the grid must be rows of numbers")
        if not (np.isfinite(self.grid) & ((self.grid == 0) | (self.grid >= 1))).all():
            raise ValueError("a cell's cost is negative, below 1 or not finite; 0 is a wall")
        self.grid.flags.writeable = False
        self._costs = self.grid.tolist()  # plain numbers are much faster to look up one by one
        self.start = self._open(start, "the start")
        self.goals = frozenset(self._open(goal, "the goal") for goal in goals)
        self.diagonal = diagonal

    @classmethod
    def from_text(cls, text: str, diagonal: bool = False) -> Maze:
        """Read a drawing: # wall, . or space open, 1-9 cost of entering, S start, G goal."""
        return cls(*maze_files.read_drawing(text), diagonal)

    @classmethod
    def load(
        cls,
        path: str | Path,
        diagonal: bool | None = None,
        start: Cell | None = None,
        goals: Iterable[Cell] | None = None,
        most_cells: int = maze_files.MAX_CELLS,
    ) -> Maze:
        """Read a UTF-8 file that holds a drawing, or a Moving AI map if its name ends in .map.

        A map moves eight ways and marks no start or goal. Pass them; otherwise its first and
        last open cells are used. A maze of more than `most_cells` is refused before it is built.
        A relative path is also looked for in the assignment's folder.
        """
        if not Path(path).exists() and (HANDOUT / path).is_file():
            path = HANDOUT / path
        is_map = Path(path).suffix.lower() == ".map"
        read = maze_files.read_map if is_map else maze_files.read_drawing
        try:
            with open(path, encoding="utf-8-sig") as file:
                text = file.read(maze_files.MAX_CHARACTERS + 1)
            grid, own_start, own_goals = read(text, most_cells)
            return cls(
                grid,
                own_start if start is None else start,
                own_goals if goals is None else goals,
                is_map if diagonal is None else diagonal,
            )
        except UnicodeDecodeError:
            raise ValueError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    @classmethod
    def generate(
        cls, width: int, height: int, seed: int = 0, loops: float = 0.1, diagonal: bool = False
    ) -> Maze:
        """Make a solvable maze of `width` by `height` cells, from top left to bottom right.

        `loops` is the share of spare walls to remove: 0 leaves a single route, 1 the most.
        """
        if width < 1 or height < 1 or width * height > maze_files.MAX_CELLS:
            raise ValueError(
                f"width and height must be at least 1, with at most {maze_files.MAX_CELLS:,} "
                f"cells, not {width} by {height}"
            )
        if not 0 <= loops <= 1:
            raise ValueError(f"loops is a share from 0 to 1, not {loops!r}")
        costs = grids.carve(width, height, random.Random(seed), loops)
        return cls(costs, (0, 0), [(height - 1, width - 1)], diagonal)

    def _open(self, cell: Any, role: str) -> Cell:
        if not isinstance(cell, tuple | list | np.ndarray) or len(cell) != 2:
            raise ValueError(f"{role} must be (row, column), not {cell!r}")
        row, column = map(int, cell)
        if not (0 <= row < len(self._costs) and 0 <= column < len(self._costs[0])):
            raise ValueError(f"{role} {cell!r} is outside the maze")
        if not self._costs[row][column]:
            raise ValueError(f"{role} {cell!r} is a wall")
        return row, column

    def get_start_state(self) -> Cell:
        return self.start

    def is_goal_state(self, state: Cell) -> bool:
        return state in self.goals

    def get_successors(self, state: Cell) -> dict[Cell, float]:
        return grids.moves(self._costs, self._open(state, "the state"), self.diagonal)

    def heuristic(self, state: Cell) -> float:
        return grids.estimate(state, self.goals, self.diagonal)

    def __str__(self) -> str:
        return grids.draw(self._costs, self.start, self.goals)
