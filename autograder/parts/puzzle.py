"""The eight puzzle, with unseen boards. Run this module to rewrite the public answers.

The truth about boards is worked out here in other ways than the solution's.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from support import grids
from support.boards import BOARDS, GOAL, as_board
from support.checks import Context, Verdict
from support.checks.files import write_atomically
from support.checks.parts import puzzle
from support.checks.parts.puzzle.values import DIGITS
from support.distances import distances

Board = str  # nine digits, row by row
Function = Callable[[Board, Board], float]

ALL = "012345678"
USUAL_GOALS = (as_board(GOAL), "123456780", ALL)
_BESIDE = {
    3 * r + c: {3 * nr + nc: 1.0 for nr, nc in grids.moves([[1] * 3] * 3, (r, c), False)}
    for r in range(3)
    for c in range(3)
}
_STEPS = [distances(_BESIDE, [square]) for square in range(9)]


def swapped(board: Board, one: str, other: str) -> Board:
    return board.replace(one, "x").replace(other, one).replace("x", other)


def moves(board: Board) -> list[Board]:
    return [swapped(board, "0", board[square]) for square in _BESIDE[board.index("0")]]


def misplaced(board: Board, goal: Board, tiles: str = "12345678") -> int:
    return sum(board.index(tile) != goal.index(tile) for tile in tiles)


def manhattan(board: Board, goal: Board, tiles: str = "12345678") -> int:
    return int(sum(_STEPS[board.index(tile)][goal.index(tile)] for tile in tiles))


def swaps_between(board: Board, goal: Board) -> int:
    count = 0
    for square, wanted in enumerate(goal):
        if board[square] != wanted:
            board, count = swapped(board, board[square], wanted), count + 1
    return count


def solvable(board: Board, goal: Board) -> bool:
    """A move is one swap and one step of the blank, so the two counts keep the same parity."""
    return (swaps_between(board, goal) + manhattan(board, goal, "0")) % 2 == 0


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


# The puzzle's functions as they are with known mistakes, each beside the ids of those.
COUNTS: list[tuple[list[str], Function]] = [
    (["blank-counted"], lambda board, goal: misplaced(board, goal, ALL)),
    (["blank-subtracted"], lambda board, goal: misplaced(board, goal, ALL) - 1),
]
DISTANCES: list[tuple[list[str], Function]] = [
    (of_measure + of_blank, partial(_distance, apart, skipped))
    for of_measure, apart in _APART
    for of_blank, skipped in _SKIPPED
    if of_measure or of_blank
]
SOLVABILITY: list[tuple[list[str], Function]] = [
    (["blank-counted"], lambda board, goal: swaps_between(board, goal) % 2 == 0),
]


def grade(context: Context) -> list[Verdict]:
    answers = puzzle.public_answers()
    if context.seed is not None:
        answers += random_answers(Random(f"{context.seed} puzzle"), 18)
    return puzzle.judge(context, answers)


def public_answers() -> list[dict[str, Any]]:
    rng = Random("public")
    boards = [as_board(BOARDS["A"]), as_board(GOAL), *_blank_everywhere(rng)]
    return [_facts(board, [*USUAL_GOALS, board, _shuffled(rng)]) for board in boards]


def random_answers(rng: Random, count: int) -> list[dict[str, Any]]:
    """The facts about `count` boards, in which the blank takes each square in turn."""
    boards = [board for _ in range(0, count, 9) for board in _blank_everywhere(rng)]
    return [
        _facts(board, [*USUAL_GOALS, *(_shuffled(rng) for _ in range(4))])
        for board in boards[:count]
    ]


def _shuffled(rng: Random) -> Board:
    return "".join(rng.sample(ALL, 9))


def _blank_everywhere(rng: Random) -> list[Board]:
    boards = [_shuffled(rng) for _ in range(9)]
    return [swapped(board, "0", board[square]) for square, board in enumerate(boards)]


def _facts(board: Board, goals: list[Board]) -> dict[str, Any]:
    """What is right for a board, and what each set of known mistakes would give."""
    blank, legal = board.index("0"), moves(board)
    round_the_list = [(blank + step) % 9 for step in (-3, -1, 1, 3)]
    round_the_row = [blank - blank % 3 + (blank + step) % 3 for step in (-1, 1)]
    wraps = {swapped(board, "0", board[to]) for to in round_the_list + round_the_row}

    def values(right: Function, wrong: Iterable[tuple[list[str], Function]]) -> dict[str, Any]:
        def row(function: Function) -> list[float]:
            return [round(function(board, goal), DIGITS) for goal in goals]

        rows = [[ids, row(function)] for ids, function in (([], right), *wrong)]
        return {"right": [right(board, goal) for goal in goals], "mistaken": rows}

    def by_tile(measure: Callable[[Board, Board, str], int]) -> dict[str, list[str]]:
        return {"by tile": ["".join(str(measure(board, g, t)) for t in ALL[1:]) for g in goals]}

    return {
        "board": board,
        "moves": legal,
        "wraps": sorted(wraps - set(legal)),
        "unlike": [swapped(board, board[i], board[i + 1]) for i in range(8)],
        "goals": goals,
        "tiles_out_of_place": values(misplaced, COUNTS) | by_tile(misplaced),
        "manhattan_distance": values(manhattan, DISTANCES) | by_tile(manhattan),
        "is_solvable": values(solvable, SOLVABILITY),
    }


PART = replace(puzzle.PART, grade=grade)

if __name__ == "__main__":
    lines = ",\n".join(json.dumps(facts) for facts in public_answers())
    write_atomically(puzzle.ANSWERS, f"[\n{lines}\n]\n")
