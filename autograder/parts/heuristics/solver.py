"""Proves how far a fifteen-puzzle board is from the goal. It is not run during a grade.

Boards are handled many at a time, as rows of an array: `boards[n, tile]` is the square on which
that tile lies. Tile 0 is the blank.
"""

from __future__ import annotations

from functools import cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.int8]

GOAL = np.array([[15, *range(15)]], dtype=np.int8)
GROUPS = ((1, 2, 3, 5, 6), (4, 7, 8, 11, 12), (9, 10, 13, 14, 15))
UNKNOWN = -1

ROWS, COLUMNS = np.divmod(np.arange(16), 4)
BESIDE = abs(ROWS - ROWS[:, None]) + abs(COLUMNS - COLUMNS[:, None]) == 1  # for each two squares
NO_MOVE_YET: Array = np.zeros(1, dtype=np.int8)  # in place of the tile last moved


def successors(boards: Array, last_tiles: Array) -> tuple[Array, Array]:
    """Return the boards after every move that does not undo the last, and the tiles moved."""
    movable = BESIDE[boards[:, :1], boards]
    movable[np.arange(len(boards)), last_tiles] = False
    parents, tiles = movable.nonzero()
    moved, rows = boards[parents], np.arange(len(parents))
    moved[:, 0], moved[rows, tiles] = boards[parents, tiles], boards[parents, 0]
    return moved, tiles.astype(np.int8)


def lower_bound(boards: Array) -> Array:
    """Add up the moves that each group of tiles would need if it were alone on the board."""
    bound: Array = np.sum([_alone(group)[tuple(boards.T[[*group]])] for group in GROUPS], axis=0)
    return bound


@cache
def _alone(group: tuple[int, ...]) -> Array:
    """Return the fewest moves that bring a group home, indexed by the squares of its tiles."""
    table = np.full((16,) * len(group), UNKNOWN, dtype=np.int8)
    table[tuple(GOAL[0, [*group]])] = 0
    for moves in count():
        placings = np.argwhere(table == moves)
        if not len(placings):
            break
        for tile in range(len(group)):
            parents, squares = BESIDE[placings[:, tile]].nonzero()
            moved = placings[parents]
            free = (moved != squares[:, None]).all(axis=1)
            moved[:, tile] = squares
            new = free & (table[tuple(moved.T)] == UNKNOWN)
            table[tuple(moved[new].T)] = moves + 1
    return table


def distance(board: Array, walked: int) -> int:
    """Return the fewest moves that solve a board that some `walked` moves are known to solve.

    Each move takes the blank to the other colour of a chessboard, so all solutions of a board
    have lengths of one parity.
    """
    shorter = range(walked % 2, walked, 2)
    return next((moves for moves in shorter if solvable_within(board, moves)), walked)


def solvable_within(board: Array, moves: int) -> bool:
    """Try every sequence of so many moves, except those that the lower bound rules out."""
    boards, last_tiles = board[None], NO_MOVE_YET
    for left in range(moves, -1, -1):
        bounds = lower_bound(boards)
        if not bounds.all():
            return True
        if not (hopeful := bounds <= left).any():
            break
        boards, last_tiles = successors(boards[hopeful], last_tiles[hopeful])
    return False
