"""Runs in the worker: asks one of the student's heuristics about many states."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import cache
from numbers import Real
from typing import TYPE_CHECKING, Any

from support.boards import GOAL
from support.checks import Task
from support.checks.worker import errors, importing, watchdog

if TYPE_CHECKING:
    from support import Maze

GOALS = {9: GOAL, 16: (*range(1, 16), 0)}  # by the number of squares
WALL, OPEN, DOT, WALKER = "#.*@"  # in the drawing of a maze


def estimate_boards(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """A board comes as one hexadecimal digit for each square."""
    heuristic = importing.need("heuristics", "puzzle_heuristic")
    calls = ((tiles_of(board), GOALS[len(board)]) for board in given["states"])
    _estimate(heuristic, calls, given["table_seconds"], seen)


def estimate_dots(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """A state comes as a drawing."""
    heuristic = importing.need("heuristics", "dots_heuristic")
    calls = (
        (_maze(walls_of(state)), *cells_of(state, WALKER), frozenset(cells_of(state, DOT)))
        for state in given["states"]
    )
    _estimate(heuristic, calls, given["table_seconds"], seen)


def _estimate(
    heuristic: Callable[..., object],
    calls: Iterable[tuple[Any, ...]],
    table_seconds: float,
    seen: dict[str, Any],
) -> None:
    estimates = seen["estimates"] = []
    for arguments in calls:
        watchdog.progress(table_seconds)  # any call may be the one that builds a table
        value = heuristic(*arguments)
        if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
            raise errors.Stop("wrong-type", f"{value!r:.80}, not a finite number of 0 or more")
        estimates.append(min(float(value), 1e15))


def tiles_of(board: str) -> tuple[int, ...]:
    return tuple([int(digit, 16) for digit in board])


def cells_of(drawing: str, marks: str) -> list[tuple[int, int]]:
    rows = enumerate(drawing.splitlines())
    return [(r, c) for r, row in rows for c, mark in enumerate(row) if mark in marks]


def walls_of(drawing: str) -> str:
    return drawing.replace(DOT, OPEN).replace(WALKER, OPEN)


@cache  # one lasting object for each maze, so that it or its id() can key a student's table
def _maze(walls: str) -> Maze:
    from support import Maze

    return Maze.from_text(walls.replace(OPEN, "S", 1))


ESTIMATE_BOARDS = Task(estimate_boards, {"estimates": [float]})
ESTIMATE_DOTS = Task(estimate_dots, {"estimates": [float]})
