"""The eight puzzle as a search problem."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations  # SOLUTION

from support import InformedProblemState

# BEGIN PART table
# Run `python lab.py table`, and paste what it prints over these lines. Steps is the number of
# moves in a shortest solution; the other columns count the states that your searches expanded.
#
# BEGIN HIDDEN
# Problem  Steps  BFS    A*(tiles)  A*(dist)
# A        2      5      2          2
# B        6      78     7          6
# C        8      236    17         8
# D        10     768    38         22
# E        10     902    38         22
# F        12     2125   97         17
# G        15     7694   374        52
# H        20     60070  3853       215
# END HIDDEN
# STENCIL: # Problem  Steps  BFS  A*(tiles)  A*(dist)
# STENCIL: # A        ?      ?    ?          ?
# STENCIL: # B        ?      ?    ?          ?
# STENCIL: # C        ?      ?    ?          ?
# STENCIL: # D        ?      ?    ?          ?
# STENCIL: # E        ?      ?    ?          ?
# STENCIL: # F        ?      ?    ?          ?
# STENCIL: # G        ?      ?    ?          ?
# STENCIL: # H        ?      ?    ?          ?

# END PART
# BEGIN HIDDEN
DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}

# END HIDDEN


class EightPuzzle(InformedProblemState):
    """A board. `tiles` is a list of nine ints, row by row, with 0 for the blank.

    The base class builds `==` from equals() and the hash from str(), so do not write __eq__.
    """

    def __init__(self, tiles: Iterable[int]) -> None:
        self.tiles = list(tiles)

    def __str__(self) -> str:
        """Draw the board as you like. Two boards must give the same text exactly when equal."""
        # BEGIN SOLUTION
        return "{} {} {}\n{} {} {}\n{} {} {}".format(*self.tiles).replace("0", "_")
        # END SOLUTION

    def equals(self, other: EightPuzzle) -> bool:
        """Say whether `other` has every tile in the same square."""
        # BEGIN SOLUTION
        return self.tiles == other.tiles
        # END SOLUTION

    def illegal(self) -> bool:
        """Return False for every real board.

        Return True only if your applyOperators() made this state to mark an impossible move.
        """
        # BEGIN SOLUTION
        return sorted(self.tiles) != list(range(9))
        # END SOLUTION

    def operatorNames(self) -> list[str]:
        """Return a name (a str) for each result of applyOperators(), in the same order.

        The names and their order are up to you.
        """
        # BEGIN SOLUTION
        return list(blank_moves(self.tiles))
        # END SOLUTION

    def applyOperators(self) -> list[EightPuzzle]:
        """Return a new board for each tile that can slide into the blank. Do not change this one.

        For a move that would leave the board, do any one of these: leave it out (and its name
        too), return a board with the same tiles, or return a state whose illegal() is True.
        """
        # BEGIN SOLUTION
        return [EightPuzzle(slide(self.tiles, to)) for to in blank_moves(self.tiles).values()]
        # END SOLUTION

    def heuristic(self, goal: EightPuzzle) -> int:
        """Return the Manhattan distance from this board to `goal`."""
        # BEGIN SOLUTION
        return manhattan_distance(self, goal)
        # END SOLUTION


def tiles_out_of_place(state: EightPuzzle, goal: EightPuzzle) -> int:
    """Count the tiles that are not where `goal` has them.

    The blank is not a tile, and `goal` may be any board.
    """
    # BEGIN SOLUTION
    pairs = zip(state.tiles, goal.tiles, strict=True)
    return sum(tile != wanted for tile, wanted in pairs if tile != 0)
    # END SOLUTION


def manhattan_distance(state: EightPuzzle, goal: EightPuzzle) -> int:
    """Add up, for each tile, the rows and the columns between it and its square in `goal`.

    The blank is not a tile, and `goal` may be any board.
    """
    # BEGIN SOLUTION
    squares = enumerate(state.tiles)
    return sum(apart(square, goal.tiles.index(tile)) for square, tile in squares if tile != 0)
    # END SOLUTION


def is_solvable(state: EightPuzzle, goal: EightPuzzle) -> bool:
    """Say whether any sequence of moves turns `state` into `goal`, which may be any board.

    Do not search: that is too slow. Count inversions, as the assignment text explains.
    """
    # BEGIN SOLUTION
    return inversions(state.tiles) % 2 == inversions(goal.tiles) % 2
    # END SOLUTION


# BEGIN HIDDEN
def blank_moves(tiles: list[int]) -> dict[str, int]:
    """Map each direction in which the blank can go to the square where it lands."""
    row, column = divmod(tiles.index(0), 3)
    return {
        name: 3 * (row + down) + column + right
        for name, (down, right) in DIRECTIONS.items()
        if 0 <= row + down < 3 and 0 <= column + right < 3
    }


def slide(tiles: list[int], square: int) -> list[int]:
    """Return the tiles after the one on `square` has slid into the blank."""
    moved = list(tiles)
    moved[tiles.index(0)], moved[square] = tiles[square], 0
    return moved


def apart(one: int, other: int) -> int:
    """Count the rows and columns between two squares."""
    return abs(one // 3 - other // 3) + abs(one % 3 - other % 3)


def inversions(tiles: list[int]) -> int:
    """Count the pairs of tiles that are in descending order. No move changes their parity."""
    return sum(first > second > 0 for first, second in combinations(tiles, 2))


# END HIDDEN
