"""The eight puzzle, with unseen boards."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random
from typing import Any

from autograder.parts.puzzle import mistaken, oracle
from autograder.parts.puzzle.mistaken import ALL, Function
from autograder.parts.puzzle.oracle import Board
from support.boards import BOARDS, GOAL, as_board
from support.checks import Context, Verdict
from support.checks.parts import puzzle
from support.checks.parts.puzzle.values import DIGITS

USUAL_GOALS = (as_board(GOAL), "123456780", ALL)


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
    return [oracle.swapped(board, "0", board[square]) for square, board in enumerate(boards)]


def _facts(board: Board, goals: list[Board]) -> dict[str, Any]:
    """What is right for a board, and what each set of known mistakes would give."""
    blank, moves = board.index("0"), oracle.moves(board)
    round_the_list = [(blank + step) % 9 for step in (-3, -1, 1, 3)]
    round_the_row = [blank - blank % 3 + (blank + step) % 3 for step in (-1, 1)]
    wraps = {oracle.swapped(board, "0", board[to]) for to in round_the_list + round_the_row}

    def values(right: Function, wrong: Iterable[tuple[list[str], Function]]) -> dict[str, Any]:
        def row(function: Function) -> list[float]:
            return [round(function(board, goal), DIGITS) for goal in goals]

        rows = [[ids, row(function)] for ids, function in (([], right), *wrong)]
        return {"right": [right(board, goal) for goal in goals], "mistaken": rows}

    def by_tile(measure: Callable[[Board, Board, str], int]) -> dict[str, list[str]]:
        return {"by tile": ["".join(str(measure(board, g, t)) for t in ALL[1:]) for g in goals]}

    return {
        "board": board,
        "moves": moves,
        "wraps": sorted(wraps - set(moves)),
        "unlike": [oracle.swapped(board, board[i], board[i + 1]) for i in range(8)],
        "goals": goals,
        "tiles_out_of_place": values(oracle.misplaced, mistaken.COUNTS) | by_tile(oracle.misplaced),
        "manhattan_distance": values(oracle.manhattan, mistaken.DISTANCES)
        | by_tile(oracle.manhattan),
        "is_solvable": values(oracle.solvable, mistaken.SOLVABILITY),
    }


PART = replace(puzzle.PART, grade=grade)
