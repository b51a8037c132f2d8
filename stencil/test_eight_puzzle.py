"""Your tests of the eight puzzle. Run them with `pytest`.

The grader runs them on our code, not yours. Our operators may have other names, come in another
order, and refuse an impossible move in any of the ways that the assignment allows.
"""

import pytest

from eight_puzzle import EightPuzzle, is_solvable, manhattan_distance, tiles_out_of_place
from support.boards import BOARDS, GOAL


def test_the_heuristics_on_board_a():
    board, goal = EightPuzzle(BOARDS["A"]), EightPuzzle(GOAL)
    estimates = tiles_out_of_place(board, goal), manhattan_distance(board, goal)
    # Work the values out by hand, and assert them here.
    raise NotImplementedError


def test_the_moves_of_a_board():
    board = EightPuzzle([1, 2, 0, 3, 4, 5, 6, 7, 8])
    results = board.applyOperators()
    raise NotImplementedError


if __name__ == "__main__":  # so that `python test_eight_puzzle.py` runs these tests too
    raise SystemExit(pytest.main([__file__]))
