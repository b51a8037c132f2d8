"""Answers the page: runs the student's latest code on a maze or a board, and judges the run."""

import json
import random
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from support import grids, maze_files
from support.boards import GOAL, as_board
from support.checks import Context
from support.checks.grading.assignment import Assignment
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.viewer import page, problems, puzzle
from support.checks.parts.searches.viewer.playback import Playback
from support.checks.shapes import fits
from support.checks.text import listed
from support.checks.uploads.listing import Bounds, Upload

WEB = Path(__file__).resolve().with_name("web")
STYLES: tuple[str | Path, ...] = ("page.css", "scenes.css", WEB / "play.css")
SCRIPTS: tuple[str | Path, ...] = (
    *(f"{name}.js" for name in ("common", "maze", "boards", "frames")),
    *(WEB / f"{name}.js" for name in ("connection", "editor", "searches", "tiles", "main")),
)
PANELS = 3  # searches that are shown at once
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
UNSOLVABLE = (
    "No slides lead from this board to the goal, so your A* was not run.\n"
    "Read the tiles row by row, and count the pairs in which the larger comes first. A slide "
    "changes that count by 0 or 2. It is even here and odd in the goal, so the two never meet.\n"
    "Swap two tiles again, and the board can be solved."
)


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


class Playground:
    def __init__(self, context: Context) -> None:
        self._context, self._folder = context, context.submission.folder
        self._version_read: int | None = None
        self._searches = problems.algorithms()
        self._presets = presets()
        self._challenges = [c for c in CHALLENGES if set(c.searches) <= self._searches.keys()]
        self._has_puzzle = "astar" in self._searches and "puzzle" in Assignment.load().modules
        #: Each goes from JSON to JSON, and raises ValueError to refuse a request.
        self.actions = {"maze": self._maze, "board": self._board, "save": self._save}

    def html(self) -> str:
        usual_first = sorted(self._searches, key=lambda name: name not in ("bfs", "dfs", "astar"))
        settings = {
            "version": self.version(),
            "searches": usual_first,
            "panels": PANELS,
            "presets": self._presets,
            "mostGoals": MOST_GOALS,
            "challenges": [{"title": c.title, "task": c.task} for c in self._challenges],
            "goalBoard": as_board(GOAL) if self._has_puzzle else None,
        }
        style = "\n".join(map(page.read_web, STYLES))
        return page.fill_in(WEB / "play.html", style, SCRIPTS, json.dumps(settings))

    def version(self) -> int:
        """Return a number that changes whenever one of the student's files is saved."""
        bounds = Bounds(follow_links=True, skipped=["support"])
        with suppress(OSError), closing(Upload(self._folder, bounds)) as upload:
            times = [item.on_disk.stat().st_mtime_ns for item in upload.items if item.on_disk]
            return hash((*times, *((item.path, item.size) for item in upload.items)))
        return 0  # a file vanished as we looked, which some editors make it do when they save

    def _maze(self, request: Any) -> dict[str, Any]:
        if not fits(request, {"maze": str, "searches": [str]}):
            raise ValueError("Send a maze, and the names of the searches.")
        names, case = request["searches"], _read_maze(request["maze"])
        if len(names) > PANELS or not set(names) <= self._searches.keys():
            raise ValueError(f"Choose at most {PANELS} of {', '.join(self._searches)}.")
        context, subject = self._latest(), problems.Subject(case)
        playbacks = {name: subject.run(context, name)[0] for name in dict.fromkeys(names)}
        # The page numbers every cell, walls too, so that an edit changes no state's number.
        columns = len((case.grid or [[]])[0])
        numbers = {(row, column): row * columns + column for row, column in case.edges}
        verdicts = [challenge.judge(playbacks) for challenge in self._challenges]
        if request["maze"] in self._presets.values():  # which the student did not draw
            verdicts = [verdict | {"isMet": False} for verdict in verdicts]
        return {"runs": [_shown(playbacks[n], numbers) for n in names], "challenges": verdicts}

    def _board(self, request: Any) -> dict[str, Any]:
        if not self._has_puzzle:
            raise ValueError("This assignment has no eight puzzle for A* to solve.")
        if not (fits(request, {"board": str}) and sorted(request["board"]) == list("012345678")):
            raise ValueError("A board is the digits 0 to 8, each once.")
        # Counting inversions would be quicker, but that code is the answer to a task.
        if not puzzle.true_solution(request["board"], as_board(GOAL)):
            return {"unsolvable": UNSOLVABLE}
        playback, _ = problems.Subject(board=request["board"]).run(self._latest(), "astar")
        boards = playback.run.case.states
        run = _shown(playback, {board: number for number, board in enumerate(boards)})
        return {"run": run | {"steps": []}, "names": boards}  # only its path is drawn

    def _save(self, request: Any) -> dict[str, Any]:
        if not fits(request, {"maze": str}):
            raise ValueError("Send a maze.")
        case = _read_maze(request["maze"])
        (self._folder / "mazes").mkdir(exist_ok=True)
        for number in count(1):  # until we come to a name that no file has
            path = self._folder / (name := f"mazes/my_maze_{number}.txt")
            if not path.is_dir():  # for which Windows raises another error
                with suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
                    print(grids.draw(case.grid or [], case.start, case.goals), file=file)
                    break
        return {"file": name}

    def close(self) -> None:
        self._context.close()

    def _latest(self) -> Context:
        """Keep the worker for as long as the files stay the same."""
        if (version := self.version()) != self._version_read and self._context.reread:
            self._context.close()
            self._context, self._version_read = self._context.reread(), version
        return self._context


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


def _read_maze(drawing: str) -> Case:
    """Raise ValueError unless the drawing is a maze within the limits."""
    grid, start, goals = maze_files.read_drawing(drawing)
    if len(grid) > MOST_ROWS or len(grid[0]) > MOST_COLUMNS:
        raise ValueError(f"A maze may have at most {MOST_COLUMNS} columns and {MOST_ROWS} rows.")
    if not 1 <= len(goals) <= MOST_GOALS:
        raise ValueError(f"A maze must have 1 to {MOST_GOALS} goals.")
    return Case.of_maze("your maze", grid, start, goals)


def _shown(playback: Playback, numbers: page.Numbers) -> dict[str, Any]:
    """Add the figures above a picture, and leave out h, which would crowd it."""
    figures = {"cost": playback.cost, "expanded": playback.expanded, "h": None}
    return page.run_data(playback, numbers) | figures
