"""The truth about eight-puzzle boards, worked out in other ways than the solution's."""

from __future__ import annotations

from support import grids
from support.distances import distances

Board = str  # nine digits, row by row

_BESIDE = {
    3 * r + c: {3 * nr + nc: 1.0 for nr, nc in grids.moves([[1] * 3] * 3, (r, c), False)}
    for r in range(3)
    for c in range(3)
}
_APART = [distances(_BESIDE, [square]) for square in range(9)]


def swapped(board: Board, one: str, other: str) -> Board:
    return board.replace(one, "x").replace(other, one).replace("x", other)


def moves(board: Board) -> list[Board]:
    return [swapped(board, "0", board[square]) for square in _BESIDE[board.index("0")]]


def misplaced(board: Board, goal: Board, tiles: str = "12345678") -> int:
    return sum(board.index(tile) != goal.index(tile) for tile in tiles)


def manhattan(board: Board, goal: Board, tiles: str = "12345678") -> int:
    return int(sum(_APART[board.index(tile)][goal.index(tile)] for tile in tiles))


def swaps_between(board: Board, goal: Board) -> int:
    count = 0
    for square, wanted in enumerate(goal):
        if board[square] != wanted:
            board, count = swapped(board, board[square], wanted), count + 1
    return count


def solvable(board: Board, goal: Board) -> bool:
    """A move is one swap and one step of the blank, so the two counts keep the same parity."""
    return (swaps_between(board, goal) + manhattan(board, goal, "0")) % 2 == 0
