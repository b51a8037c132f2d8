"""The eight puzzle as a search problem."""

from __future__ import annotations

from collections.abc import Iterable

from support import InformedProblemState

# Run `python lab.py table`, and paste what it prints over these lines. Steps is the number of
# moves in a shortest solution; the other columns count the states that your searches expanded.
#
# Problem  Steps  BFS  A*(tiles)  A*(dist)
# A        ?      ?    ?          ?
# B        ?      ?    ?          ?
# C        ?      ?    ?          ?
# D        ?      ?    ?          ?
# E        ?      ?    ?          ?
# F        ?      ?    ?          ?
# G        ?      ?    ?          ?
# H        ?      ?    ?          ?


class EightPuzzle(InformedProblemState):
    """A board. `tiles` is a list of nine ints, row by row, with 0 for the blank.

    The base class builds `==` from equals() and the hash from str(), so do not write __eq__.
    """

    def __init__(self, tiles: Iterable[int]) -> None:
        self.tiles = list(tiles)

    def __str__(self) -> str:
        """Draw the board as you like. Two boards must give the same text exactly when equal."""
        raise NotImplementedError

    def equals(self, other: EightPuzzle) -> bool:
        """Say whether `other` has every tile in the same square."""
        raise NotImplementedError

    def illegal(self) -> bool:
        """Return False for every real board.

        Return True only if your applyOperators() made this state to mark an impossible move.
        """
        raise NotImplementedError

    def operatorNames(self) -> list[str]:
        """Return a name (a str) for each result of applyOperators(), in the same order.

        The names and their order are up to you.
        """
        raise NotImplementedError

    def applyOperators(self) -> list[EightPuzzle]:
        """Return a new board for each tile that can slide into the blank. Do not change this one.

        For a move that would leave the board, do any one of these: leave it out (and its name
        too), return a board with the same tiles, or return a state whose illegal() is True.
        """
        raise NotImplementedError

    def heuristic(self, goal: EightPuzzle) -> int:
        """Return the Manhattan distance from this board to `goal`."""
        raise NotImplementedError


def tiles_out_of_place(state: EightPuzzle, goal: EightPuzzle) -> int:
    """Count the tiles that are not where `goal` has them.

    The blank is not a tile, and `goal` may be any board.
    """
    raise NotImplementedError


def manhattan_distance(state: EightPuzzle, goal: EightPuzzle) -> int:
    """Add up, for each tile, the rows and the columns between it and its square in `goal`.

    The blank is not a tile, and `goal` may be any board.
    """
    raise NotImplementedError


def is_solvable(state: EightPuzzle, goal: EightPuzzle) -> bool:
    """Say whether any sequence of moves turns `state` into `goal`, which may be any board.

    Do not search: that is too slow. Count inversions, as the assignment text explains.
    """
    raise NotImplementedError
