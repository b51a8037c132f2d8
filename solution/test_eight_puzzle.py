# BEGIN PART puzzle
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
    # BEGIN SOLUTION
    assert estimates == (2, 2)
    # END SOLUTION


def test_the_moves_of_a_board():
    board = EightPuzzle([1, 2, 0, 3, 4, 5, 6, 7, 8])
    results = board.applyOperators()
    # BEGIN SOLUTION
    assert board.tiles == [1, 2, 0, 3, 4, 5, 6, 7, 8]
    moved = {tuple(each.tiles) for each in results if not each.illegal() and each != board}
    assert moved == {(1, 0, 2, 3, 4, 5, 6, 7, 8), (1, 2, 5, 3, 4, 0, 6, 7, 8)}
    # END SOLUTION


# BEGIN HIDDEN
def test_distance_counts_rows_and_columns_to_any_goal():
    board, goal = EightPuzzle([0, 1, 3, 2, 4, 5, 6, 7, 8]), EightPuzzle(range(9))
    assert manhattan_distance(board, goal) == board.heuristic(goal) == 6


def test_swapping_two_tiles_makes_a_board_unsolvable():
    assert is_solvable(EightPuzzle(BOARDS["H"]), EightPuzzle(GOAL))
    assert not is_solvable(EightPuzzle([2, 1, *GOAL[2:]]), EightPuzzle(GOAL))


# END HIDDEN
if __name__ == "__main__":  # so that `python test_eight_puzzle.py` runs these tests too
    raise SystemExit(pytest.main([__file__]))
# END PART
