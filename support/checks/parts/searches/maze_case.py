"""A maze file as a case."""

from __future__ import annotations

from pathlib import Path

from support.checks.parts.searches.case import Case

MOST_CELLS = 100_000


def maze_case(path: str) -> Case:
    from support.maze import Maze

    maze = Maze.load(path)
    if maze.grid.size > MOST_CELLS:
        raise ValueError(f"{path} has {maze.grid.size:,} cells, and the limit is {MOST_CELLS:,}")
    return Case.of_maze(Path(path).name, maze.grid.tolist(), maze.start, maze.goals, maze.diagonal)
