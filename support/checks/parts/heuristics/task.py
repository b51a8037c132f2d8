"""Runs in the worker: asks one of the student's heuristics about many states."""

from __future__ import annotations

import math
from functools import cache
from numbers import Real
from typing import Any

import support
from support.boards import GOAL
from support.checks import Task
from support.checks.worker import errors, importing, watchdog

GOALS = {9: GOAL, 16: (*range(1, 16), 0)}  # by the number of squares
WALL, OPEN, DOT, WALKER = "#.*@"  # in the drawing of a maze


def estimate(given: dict[str, Any], seen: dict[str, Any]) -> None:
    heuristic = importing.need("heuristics", given["name"])
    read = _board_arguments if given["name"] == "puzzle_heuristic" else _dots_arguments
    estimates = seen["estimates"] = []
    for arguments in map(read, given["states"]):
        watchdog.progress(given["table_seconds"])  # any call may be the one that builds a table
        value = heuristic(*arguments)
        if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
            raise errors.Stop("wrong-type", f"{value!r:.80}, not a finite number of 0 or more")
        estimates.append(min(float(value), 1e15))


def _board_arguments(board: str) -> tuple[Any, ...]:
    """A board comes as one hexadecimal digit for each square."""
    return tiles_of(board), GOALS[len(board)]


def _dots_arguments(drawing: str) -> tuple[Any, ...]:
    return _maze(walls_of(drawing)), *cells_of(drawing, WALKER), frozenset(cells_of(drawing, DOT))


def tiles_of(board: str) -> tuple[int, ...]:
    return tuple([int(digit, 16) for digit in board])


def cells_of(drawing: str, marks: str) -> list[tuple[int, int]]:
    rows = enumerate(drawing.splitlines())
    return [(r, c) for r, row in rows for c, mark in enumerate(row) if mark in marks]


def walls_of(drawing: str) -> str:
    return drawing.replace(DOT, OPEN).replace(WALKER, OPEN)


@cache  # one lasting object for each maze, so that it or its id() can key a student's table
def _maze(walls: str) -> support.Maze:
    return support.Maze.from_text(walls.replace(OPEN, "S", 1))


ESTIMATE = Task(estimate, {"estimates": [float]})
