"""The eight puzzle, with unseen boards."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from autograder.parts.puzzle import oracle
from autograder.parts.puzzle.oracle import Board
from support.boards import BOARDS, GOAL, as_board
from support.checks import Context, Verdict
from support.checks.parts import puzzle

ALL = "012345678"


def grade(context: Context) -> list[Verdict]:
    answers = puzzle.public_answers()
    if context.seed is not None:
        answers += random_answers(Random(f"{context.seed} puzzle"), 18)
    return puzzle.judge(context, answers)


def public_answers() -> list[dict[str, Any]]:
    goal, rng = as_board(GOAL), Random("public")
    boards = [as_board(BOARDS["A"]), goal, *_blank_everywhere(rng)]
    return [_facts(board, [goal, "123456780", board, _shuffled(rng)]) for board in boards]


def random_answers(rng: Random, count: int) -> list[dict[str, Any]]:
    """The facts about `count` boards, in which the blank takes each square in turn."""
    boards = [board for _ in range(0, count, 9) for board in _blank_everywhere(rng)]
    return [_facts(board, [_shuffled(rng) for _ in range(4)]) for board in boards[:count]]


def _shuffled(rng: Random) -> Board:
    return "".join(rng.sample(ALL, 9))


def _blank_everywhere(rng: Random) -> list[Board]:
    boards = [_shuffled(rng) for _ in range(9)]
    return [oracle.swapped(board, "0", board[square]) for square, board in enumerate(boards)]


def _facts(board: Board, goals: list[Board]) -> dict[str, Any]:
    """What is right for a board and, under the id of each known mistake, what that would give."""
    blank, moves = board.index("0"), oracle.moves(board)
    wraps = {oracle.swapped(board, "0", board[(blank + step) % 9]) for step in (-3, -1, 1, 3)}

    def flat(goal: Board, tiles: str) -> list[int]:
        return [abs(board.index(tile) - goal.index(tile)) for tile in tiles]

    def by_tile(measure: Callable[[Board, Board, str], int]) -> list[str]:
        return ["".join(str(measure(board, goal, tile)) for tile in ALL[1:]) for goal in goals]

    return {
        "board": board,
        "moves": moves,
        "wraps": sorted(wraps - set(moves)),
        "unlike": [oracle.swapped(board, board[i], board[i + 1]) for i in range(8)],
        "goals": goals,
        "tiles_out_of_place": {
            "right": [oracle.misplaced(board, goal) for goal in goals],
            "by tile": by_tile(oracle.misplaced),
            "blank-counted": [oracle.misplaced(board, goal, ALL) for goal in goals],
        },
        "manhattan_distance": {
            "right": [oracle.manhattan(board, goal) for goal in goals],
            "by tile": by_tile(oracle.manhattan),
            "blank-counted": [oracle.manhattan(board, goal, ALL) for goal in goals],
            "skips-wrong-tile": [
                oracle.manhattan(board, goal, ALL.replace(str(blank), "")) for goal in goals
            ],
            "flat-indices": [sum(flat(goal, ALL[1:])) for goal in goals],
            "flat-indices with blank": [sum(flat(goal, ALL)) for goal in goals],
            "flat-indices split": [
                sum(sum(divmod(d, 3)) for d in flat(goal, ALL[1:])) for goal in goals
            ],
            "flat-indices split with blank": [
                sum(sum(divmod(d, 3)) for d in flat(goal, ALL)) for goal in goals
            ],
        },
        "is_solvable": {
            "right": [oracle.solvable(board, goal) for goal in goals],
            "blank-counted": [oracle.swaps_between(board, goal) % 2 == 0 for goal in goals],
        },
    }


PART = replace(puzzle.PART, grade=grade)
