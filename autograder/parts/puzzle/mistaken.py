"""The puzzle's functions as they are with known mistakes, each beside the ids of those."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from autograder.parts.puzzle import oracle
from autograder.parts.puzzle.oracle import Board

Function = Callable[[Board, Board], float]
ALL = "012345678"

# How far apart two positions in the list are taken to be.
_APART: list[tuple[list[str], Callable[[int, int], float]]] = [
    ([], lambda a, b: abs(a // 3 - b // 3) + abs(a % 3 - b % 3)),
    (["true-division"], lambda a, b: abs(a / 3 - b / 3) + abs(a % 3 - b % 3)),
    (["flat-indices"], lambda a, b: abs(a - b)),
    (["flat-indices"], lambda a, b: abs(a - b) // 3 + abs(a - b) % 3),
    (["flat-indices", "true-division"], lambda a, b: abs(a - b) / 3 + abs(a - b) % 3),
]
# The tile that is left out.
_SKIPPED: list[tuple[list[str], Callable[[Board], str]]] = [
    ([], lambda board: "0"),
    (["blank-counted"], lambda board: ""),
    (["skips-wrong-tile"], lambda board: str(board.index("0"))),
]


def _distance(
    apart: Callable[[int, int], float], skipped: Callable[[Board], str], board: Board, goal: Board
) -> float:
    return sum(apart(board.index(t), goal.index(t)) for t in ALL if t != skipped(board))


COUNTS: list[tuple[list[str], Function]] = [
    (["blank-counted"], lambda board, goal: oracle.misplaced(board, goal, ALL)),
    (["blank-subtracted"], lambda board, goal: oracle.misplaced(board, goal, ALL) - 1),
]
DISTANCES: list[tuple[list[str], Function]] = [
    (of_measure + of_blank, partial(_distance, apart, skipped))
    for of_measure, apart in _APART
    for of_blank, skipped in _SKIPPED
    if of_measure or of_blank
]
SOLVABILITY: list[tuple[list[str], Function]] = [
    (["blank-counted"], lambda board, goal: oracle.swaps_between(board, goal) % 2 == 0),
]
