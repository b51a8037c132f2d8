"""The mazes of the playground, each written as in a maze file."""

import random
from contextlib import suppress
from itertools import count
from pathlib import Path

from support import grids, maze_files
from support.checks.parts.searches.case import Case

MOST_COLUMNS, MOST_ROWS, MOST_GOALS = 40, 25, 10
FIRST = """\
...................
...................
.....#......#......
.....#......#...G..
.....#......#......
.....#..55..####...
.......5555........
..S....5555........
.......5555........
...####.55...######
......#......#.....
......#......#.....
......#......#.....
...................
..................."""


def presets() -> dict[str, str]:
    def empty(columns: int, rows: int) -> str:
        return grids.draw([[1] * columns] * rows, (rows // 2, 2), [(rows // 2, columns - 3)])

    labyrinth = grids.carve(19, 15, random.Random(), loops=0.2)
    return {
        "The swamp": FIRST,
        "A labyrinth": grids.draw(labyrinth, (0, 0), [(14, 18)]),
        "An empty field": empty(19, 15),
        "A large field": empty(MOST_COLUMNS, MOST_ROWS),
    }


def read(drawing: str) -> Case:
    """Raise ValueError unless the drawing is a maze within the limits."""
    grid, start, goals = maze_files.read_drawing(drawing)
    if len(grid) > MOST_ROWS or len(grid[0]) > MOST_COLUMNS:
        raise ValueError(f"A maze may have at most {MOST_COLUMNS} columns and {MOST_ROWS} rows.")
    if not 1 <= len(goals) <= MOST_GOALS:
        raise ValueError(f"A maze must have 1 to {MOST_GOALS} goals.")
    return Case.of_maze("your maze", grid, start, goals)


def save(drawing: str, folder: Path) -> str:
    """Write the maze under a name that no file has, and return that name."""
    case = read(drawing)
    (folder / "mazes").mkdir(exist_ok=True)
    for number in count(1):
        name = f"mazes/my_maze_{number}.txt"
        with suppress(FileExistsError):
            if not (folder / name).is_dir():  # for which Windows raises another error
                with open(folder / name, "x", encoding="utf-8") as file:
                    print(grids.draw(case.grid or [], case.start, case.goals), file=file)
                break
    return name
