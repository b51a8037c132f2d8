"""The playground's mazes, written as in a maze file, and the challenges to draw others."""

import random
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from support import grids, maze_files
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.viewer.playback import Playback
from support.checks.text import listed

MOST_COLUMNS, MOST_ROWS, MOST_GOALS = 40, 25, 10
FEWEST_MOVES = 10  # in a challenge, or a goal beside the start would do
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


class Challenge(NamedTuple):
    """A maze that the student is asked to draw, for no points."""

    title: str
    task: str
    searches: tuple[str, ...]
    compares: str  # the figure of each Playback that is shown
    is_met: Callable[..., bool]  # given the playback of each of the searches

    def judge(self, playbacks: Mapping[str, Playback]) -> dict[str, Any]:
        """Say whether these runs meet the challenge, and how things stand."""
        if absent := [name for name in self.searches if name not in playbacks]:
            return {"isMet": False, "status": f"Show {listed(absent)} to try this."}
        if faulty := [name for name in self.searches if playbacks[name].complaints]:
            return {"isMet": False, "status": f"This needs a correct run of {listed(faulty)}."}
        if not all(playbacks[name].run.path for name in self.searches):
            return {"isMet": False, "status": "This needs a maze with a path."}
        each = (f"{name} {getattr(playbacks[name], self.compares):g}" for name in self.searches)
        status = f"{self.compares.capitalize()} now: {', '.join(each)}."
        return {"isMet": self.is_met(*map(playbacks.get, self.searches)), "status": status}


CHALLENGES = (
    Challenge(
        "Fool BFS",
        "Draw a maze in which BFS's path costs at least twice as much as A*'s.",
        ("bfs", "astar"),
        "cost",
        lambda bfs, astar: bfs.cost >= 2 * astar.cost,
    ),
    Challenge(
        "Make A* save nothing",
        f"Make A* expand at least as many states as BFS, with every goal {FEWEST_MOVES} or more "
        "moves away.",
        ("bfs", "astar"),
        "expanded",
        lambda bfs, astar: astar.expanded >= bfs.expanded and len(bfs.path) > FEWEST_MOVES,
    ),
    Challenge(
        "Let DFS win",
        "Draw a maze in which DFS expands fewer states than both BFS and A*.",
        ("bfs", "dfs", "astar"),
        "expanded",
        lambda bfs, dfs, astar: dfs.expanded < min(bfs.expanded, astar.expanded),
    ),
)
