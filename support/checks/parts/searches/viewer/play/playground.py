"""Answers the page: runs the student's latest code on a maze or a board, and judges the run."""

import json
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from support.boards import GOAL, as_board
from support.checks import Context
from support.checks.grading.assignment import Assignment
from support.checks.parts.searches.viewer import page, problems, puzzle
from support.checks.parts.searches.viewer.play import mazes
from support.checks.parts.searches.viewer.playback import Playback
from support.checks.shapes import fits
from support.checks.uploads.listing import Bounds, Upload

WEB = Path(__file__).resolve().with_name("web")
STYLES: tuple[str | Path, ...] = ("page.css", "scenes.css", WEB / "play.css")
SCRIPTS: tuple[str | Path, ...] = (
    *(f"{name}.js" for name in ("common", "maze", "boards", "frames")),
    *(WEB / f"{name}.js" for name in ("connection", "editor", "searches", "tiles", "main")),
)
PANELS = 3  # searches that are shown at once
UNSOLVABLE = (
    "No slides lead from this board to the goal, so your A* was not run.\n"
    "Read the tiles row by row, and count the pairs in which the larger comes first. A slide "
    "changes that count by 0 or 2. It is even here and odd in the goal, so the two never meet.\n"
    "Swap two tiles again, and the board can be solved."
)


class Playground:
    def __init__(self, context: Context) -> None:
        self._context, self._folder = context, context.submission.folder
        self._version_read: int | None = None
        self._searches = problems.algorithms()
        self._presets = mazes.presets()
        self._challenges = [c for c in mazes.CHALLENGES if {*c.searches} <= {*self._searches}]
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
            "mostGoals": mazes.MOST_GOALS,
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
        names, case = request["searches"], mazes.read(request["maze"])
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
        return {"file": mazes.save(request["maze"], self._folder)}

    def close(self) -> None:
        self._context.close()

    def _latest(self) -> Context:
        """Keep the worker for as long as the files stay the same."""
        if (version := self.version()) != self._version_read and self._context.reread:
            self._context.close()
            self._context, self._version_read = self._context.reread(), version
        return self._context


def _shown(playback: Playback, numbers: page.Numbers) -> dict[str, Any]:
    """Add the figures above a picture, and leave out h, which would crowd it."""
    figures = {"cost": playback.cost, "expanded": playback.expanded, "h": None}
    return page.run_data(playback, numbers) | figures
