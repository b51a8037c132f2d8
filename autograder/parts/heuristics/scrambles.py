"""Makes the stored fifteen-puzzle boards, and proves their distances. No grade runs this.

On a board that was scrambled at random, every usual heuristic is well below the truth, and a small
overestimate would go unnoticed. So there are also tight boards, picked to leave no such room.

Boards are handled many at a time, as rows of an array: `boards[n, tile]` is the square on which
that tile lies. Tile 0 is the blank.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import combinations, count

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.int8]
Boards = dict[str, int]  # each with its distance
Score = Callable[[Array], Array]

NEAR = 8  # every board within so many moves is public
RANDOM_LENGTHS, SCRAMBLES = range(30, 50), 200  # of each length
TIGHT_LENGTHS = range(NEAR + 1, 55)
BEAM, BEST = 5000, 20  # boards of each length: those that walk on, and those that are stored

GOAL = np.array([[15, *range(15)]], dtype=np.int8)
GROUPS = ((1, 2, 3, 5, 6), (4, 7, 8, 11, 12), (9, 10, 13, 14, 15))
UNKNOWN = -1

ROWS, COLUMNS = np.divmod(np.arange(16), 4)
BESIDE = abs(ROWS - ROWS[:, None]) + abs(COLUMNS - COLUMNS[:, None]) == 1  # for each two squares
NO_MOVE_YET: Array = np.zeros(1, dtype=np.int8)  # in place of the tile last moved


def stored_boards() -> tuple[dict[str, Boards], dict[str, Boards]]:
    """Return the public boards and the secret ones, by kind."""
    rng = np.random.default_rng(15)
    scores = manhattan, with_every_conflict, lower_bound
    scrambled = _halves((_random_walk(n, rng), n) for n in RANDOM_LENGTHS for _ in range(SCRAMBLES))
    tight = _halves(walk for score in scores for walk in _tight_walks(score, rng))
    return (
        {"near": _near_boards(), "scrambled": scrambled[0], "tight": tight[0]},
        {"scrambled": scrambled[1], "tight": tight[1]},
    )


def _halves(walks: Iterable[tuple[Array, int]]) -> tuple[Boards, Boards]:
    """Deal the boards out in order, so that the halves give a heuristic almost the same figure."""
    solved = {
        (distance(board, length), with_every_conflict(board[None]).item(), _text(board))
        for board, length in walks
    }
    in_order = [(text, moves) for moves, _, text in sorted(solved) if moves > NEAR]
    return dict(in_order[::2]), dict(in_order[1::2])


def manhattan(boards: Array) -> Array:
    gaps = abs(boards // 4 - GOAL // 4) + abs(boards % 4 - GOAL % 4)
    total: Array = gaps[:, 1:].sum(axis=1)
    return total


def with_every_conflict(boards: Array) -> Array:
    """Charge two moves for each reversed pair in a line, which is too much if three are."""
    total = manhattan(boards)
    for lines, homes in ((boards // 4, GOAL[0] // 4), (boards % 4, GOAL[0] % 4)):
        for one, other in combinations(range(1, 16), 2):
            if homes[one] == homes[other]:
                in_line = (lines[:, one] == homes[one]) & (lines[:, other] == homes[one])
                total += 2 * (in_line & (boards[:, one] > boards[:, other]))
    return total


def _near_boards() -> Boards:
    found: Boards = {}
    boards, last_tiles = GOAL, NO_MOVE_YET
    for moves in range(NEAR + 1):
        found |= {text: moves for text in map(_text, boards) if text not in found}
        boards, last_tiles = successors(boards, last_tiles)
    return found


def _random_walk(length: int, rng: np.random.Generator) -> Array:
    boards, last_tiles = GOAL, NO_MOVE_YET
    for _ in range(length):
        boards, last_tiles = successors(boards, last_tiles)
        chosen = rng.integers(len(boards), size=1)
        boards, last_tiles = boards[chosen], last_tiles[chosen]
    board: Array = boards[0]
    return board


def _tight_walks(score: Score, rng: np.random.Generator) -> Iterator[tuple[Array, int]]:
    """Walk away from the goal, keep the boards that score highest, and yield the best of them."""
    boards, last_tiles = GOAL, NO_MOVE_YET
    for length in range(1, TIGHT_LENGTHS.stop):
        boards, last_tiles = successors(boards, last_tiles)
        distinct = rng.permutation(np.unique(boards, axis=0, return_index=True)[1])
        best = distinct[np.argsort(-score(boards[distinct]), kind="stable")[:BEAM]]
        boards, last_tiles = boards[best], last_tiles[best]
        if length in TIGHT_LENGTHS:
            yield from ((board, length) for board in boards[:BEST])


def _text(board: Array) -> str:
    """Write the tiles row by row, as hexadecimal digits."""
    return "".join(f"{tile:x}" for tile in np.argsort(board))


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
