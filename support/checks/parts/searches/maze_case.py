"""A maze file as a case."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from support import grids
from support.checks.parts.searches.case import Case

MOST_CELLS = 100_000


def maze_case(path: str) -> Case:
    from support.maze import Maze

    maze = Maze.load(path, most_cells=MOST_CELLS)
    grid = maze.grid.tolist()
    # Case.of_maze would measure from every cell to every goal, and a file may have thousands.
    case = Case.of_maze(Path(path).name, grid, maze.start, (), maze.diagonal)
    h = grids.estimates(len(grid), len(grid[0]), maze.goals, maze.diagonal)
    return replace(case, goals=maze.goals, h={cell: h[cell] for cell in case.edges})
