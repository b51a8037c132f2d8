"""The truth about eight-puzzle boards, worked out in other ways than the solution's."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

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


def layers(start: Board, keep: Callable[[Board, int], bool] | None = None) -> Iterator[set[Board]]:
    """Yield the boards 0, 1, 2, ... moves from `start`, going only through those to `keep`."""
    before: set[Board] = set()
    layer, depth = {start}, 0
    while layer:
        yield layer
        # Every move changes the blank's colour on a chessboard, so none stays within a layer.
        after, depth = {moved for board in layer for moved in moves(board)} - before, depth + 1
        before, layer = layer, {board for board in after if keep(board, depth)} if keep else after


@cache
def steps_and_bfs_range(start: Board, goal: Board) -> tuple[int, tuple[int, int]]:
    """Return the fewest moves, and the least and most states that a correct BFS expands.

    The luckiest tests at generation and starts the last layer but one with the goal's parent. The
    unluckiest takes the goal last of its layer, and counts it.
    """
    sizes = []
    for layer in layers(start):
        sizes.append(len(layer))
        if goal in layer:
            break
    return len(sizes) - 1, (sum(sizes[:-2]) + 1, sum(sizes))


@cache
def astar_range(start: Board, goal: Board, h: Callable[[Board, Board], int]) -> tuple[int, int]:
    """Return the least and most states that a correct A* expands with a consistent heuristic.

    Every state with f below the optimum is needed, as is a whole path. The unluckiest also takes
    every state with f equal to the optimum.
    """
    best = steps_and_bfs_range(start, goal)[0]
    within = layers(start, lambda board, depth: depth + h(board, goal) <= best)
    f: dict[Board, int] = {}
    for depth, layer in enumerate(within):
        f |= {board: depth + h(board, goal) for board in layer - f.keys()}
    return max(best, sum(value < best for value in f.values())), len(f)
