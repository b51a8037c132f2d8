"""The geometry of mazes, on plain lists: a cell holds the cost of entering it, 0 for a wall."""

import math
import random
from collections.abc import Iterable, Sequence

Cell = tuple[int, int]

STRAIGHT = ((-1, 0), (1, 0), (0, -1), (0, 1))
DIAGONAL = ((-1, -1), (-1, 1), (1, -1), (1, 1))
FEW_GOALS = 10  # which are quicker to try one by one


def moves(costs: Sequence[Sequence[float]], cell: Cell, diagonal: bool) -> dict[Cell, float]:
    """Return the open neighbours of `cell` with the cost of each. No move cuts a corner."""
    row, column = cell
    found: dict[Cell, float] = {
        (row + down, column + right): costs[row + down][column + right]
        for down, right in STRAIGHT
        if 0 <= row + down < len(costs)
        and 0 <= column + right < len(costs[0])
        and costs[row + down][column + right]
    }
    for down, right in DIAGONAL if diagonal else ():
        beside = (row + down, column) in found and (row, column + right) in found
        if beside and costs[row + down][column + right]:
            found[row + down, column + right] = costs[row + down][column + right] * math.sqrt(2)
    return found


def estimate(cell: Cell, goals: Iterable[Cell], diagonal: bool) -> float:
    """Return the distance to the nearest goal if there were no walls and every cell cost 1."""
    saved = 2 - math.sqrt(2) if diagonal else 0  # by one diagonal move in place of two straight
    gaps = ((abs(cell[0] - row), abs(cell[1] - column)) for row, column in goals)
    return min((rows + columns - saved * min(rows, columns) for rows, columns in gaps), default=0)


def estimates(height: int, width: int, goals: Iterable[Cell], diagonal: bool) -> dict[Cell, float]:
    """Return `estimate` for every cell, in a time that does not grow with the number of goals.

    A cell's nearest goal is also the nearest to one of its neighbours, so one sweep down the grid
    and one sweep up pass the right goal to every cell.
    """
    cells = [(row, column) for row in range(height) for column in range(width)]
    nearest = {goal: goal for goal in goals}
    if len(nearest) <= FEW_GOALS:
        return {cell: estimate(cell, nearest, diagonal) for cell in cells}
    for sweep, back in ((cells, -1), (cells[::-1], 1)):
        for cell in sweep:
            row, column = cell
            passed = [(row, column + back), *((row + back, column + side) for side in (-1, 0, 1))]
            if offered := {nearest[other] for other in (cell, *passed) if other in nearest}:
                nearest[cell] = min(offered, key=lambda goal: estimate(cell, [goal], diagonal))
    return {cell: estimate(cell, [nearest[cell]], diagonal) for cell in cells}


def carve(width: int, height: int, rng: random.Random, loops: float) -> list[list[int]]:
    """Return a connected maze, in which a share `loops` of the spare walls is knocked through.

    Rooms lie on even rows and columns. Walls between them fall in random order whenever they
    part two rooms that are not yet joined, as in Kruskal's algorithm.
    """
    costs = [[int(r % 2 == c % 2 == 0) for c in range(width)] for r in range(height)]
    leader: dict[Cell, Cell] = {}

    def find(room: Cell) -> Cell:
        while room in leader:
            leader[room] = leader.get(leader[room], leader[room])
            room = leader[room]
        return room

    walls = [(r, c) for r in range(height) for c in range(width) if (r + c) % 2]
    rng.shuffle(walls)
    for r, c in walls:
        one, other = find((r - r % 2, c - c % 2)), find((r + r % 2, c + c % 2))
        if one != other:
            leader[one] = other
        costs[r][c] = int(one != other or rng.random() < loops)
    if width % 2 == height % 2 == 0:
        costs[-1][-1] = 1  # so that the far corner is open at every size
    return costs


def draw(costs: Sequence[Sequence[float]], start: Cell, goals: Iterable[Cell]) -> str:
    """Write a maze as text."""
    rows = [["#.23456789"[min(int(cost), 9)] for cost in row] for row in costs]
    for row, column in goals:
        rows[row][column] = "G"
    rows[start[0]][start[1]] = "S"
    return "\n".join("".join(row) for row in rows)
