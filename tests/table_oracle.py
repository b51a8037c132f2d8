"""Works out the ranges that the part `table` stores, from the boards at each depth."""

from collections.abc import Callable, Iterator
from functools import cache

from autograder.parts.puzzle import Board, moves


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
