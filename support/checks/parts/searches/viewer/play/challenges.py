"""Mazes that the student is asked to draw. They are worth no points."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from support.checks.parts.searches.viewer.playback import Playback
from support.checks.text import listed

FEWEST_MOVES = 10  # or a goal beside the start would do


class Figures(NamedTuple):
    """Of a correct run that found a path."""

    cost: float
    moves: int
    expanded: int


@dataclass(frozen=True)
class Challenge:
    title: str
    task: str
    searches: tuple[str, ...]
    compares: str  # the one of the figures that is shown
    is_met: Callable[..., bool]  # given the figures of each of the searches

    def judge(self, playbacks: Mapping[str, Playback]) -> dict[str, Any]:
        """Say whether these runs meet the challenge, and how things stand."""
        if absent := [name for name in self.searches if name not in playbacks]:
            return {"isMet": False, "status": f"Show {listed(absent)} to try this."}
        if faulty := [name for name in self.searches if playbacks[name].complaints]:
            return {"isMet": False, "status": f"This needs a correct run of {listed(faulty)}."}
        if not all(playbacks[name].run.path for name in self.searches):
            return {"isMet": False, "status": "This needs a maze with a path."}
        figures = {name: _figures(playbacks[name]) for name in self.searches}
        each = (f"{name} {getattr(figures[name], self.compares):g}" for name in figures)
        status = f"{self.compares.capitalize()} now: {', '.join(each)}."
        return {"isMet": self.is_met(*figures.values()), "status": status}


def _figures(playback: Playback) -> Figures:
    path = playback.run.path or []
    return Figures(playback.run.cost(path), len(path) - 1, len(playback.calls))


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
        lambda bfs, astar: astar.expanded >= bfs.expanded and bfs.moves >= FEWEST_MOVES,
    ),
    Challenge(
        "Let DFS win",
        "Draw a maze in which DFS expands fewer states than both BFS and A*.",
        ("bfs", "dfs", "astar"),
        "expanded",
        lambda bfs, dfs, astar: dfs.expanded < min(bfs.expanded, astar.expanded),
    ),
)
