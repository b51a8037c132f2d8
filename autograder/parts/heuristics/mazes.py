"""Makes mazes with dots, and works out the true distance of each of their states."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from itertools import product
from random import Random

from support import grids
from support.checks.parts.heuristics.dots import MEASURED_FROM, states
from support.checks.parts.heuristics.task import DOT, OPEN, WALKER, WALL, cells_of
from support.distances import distances
from support.grids import Cell

Apart = Mapping[Cell, Mapping[Cell, float]]  # the distance between each two cells

# Small enough to check by hand: a corridor, a detour, a junction, a ring and a room.
SMALL = ("*.*.*..*", "*#*\n.#.\n.*.", "#*#\n*.*\n#*#", "*.*\n.#.\n*.*", "**.\n**.\n...")

# Strength is measured in halls. How much a heuristic sees varies a lot from one random hall to the
# next, so only those are used on which the two estimates of _profile are close to these shares.
HEIGHT, WIDTH, WALLS, DOTS = 5, 6, 6, 7
TYPICAL, CLOSE = (0.43, 0.92), 0.025


def public_mazes() -> dict[str, list[int]]:
    return {maze: true_distances(maze) for maze in SMALL} | random_mazes(Random("public"))


def random_mazes(rng: Random) -> dict[str, list[int]]:
    mazes = [*(_winding(rng, loops) for loops in (0, 0.3, 0.6)), _hall(rng), _hall(rng)]
    return {maze: true_distances(maze) for maze in mazes}


def true_distances(maze: str) -> list[int]:
    tour = _shortest_tours(_apart(maze))
    return [int(tour(cells_of(s, WALKER)[0], frozenset(cells_of(s, DOT)))) for s in states(maze)]


def _shortest_tours(apart: Apart) -> Callable[[Cell, frozenset[Cell]], float]:
    """Try each dot as the first, as Held and Karp do."""

    @cache
    def tour(here: Cell, left: frozenset[Cell]) -> float:
        return min((apart[here][dot] + tour(dot, left - {dot}) for dot in left), default=0)

    return tour


def _apart(maze: str) -> Apart:
    costs = [[mark != WALL for mark in row] for row in maze.splitlines()]
    edges = {cell: grids.moves(costs, cell, False) for cell in cells_of(maze, OPEN + DOT)}
    return {cell: distances(edges, [cell]) for cell in edges}


def _winding(rng: Random, loops: float) -> str:
    """Long detours, and too few dots to count for strength."""
    costs = grids.carve(7, 5, rng, loops)
    drawing = "\n".join("".join(OPEN if cost else WALL for cost in row) for row in costs)
    return _scatter(drawing, DOT, MEASURED_FROM - 1, rng)


def _hall(rng: Random) -> str:
    while True:
        empty = "\n".join([OPEN * WIDTH] * HEIGHT)
        maze = _scatter(_scatter(empty, WALL, WALLS, rng), DOT, DOTS, rng)
        apart = _apart(maze)
        if all(len(reached) == len(apart) for reached in apart.values()):
            shares = zip(_profile(maze, apart), TYPICAL, strict=True)
            if all(abs(share - typical) <= CLOSE for share, typical in shares):
                return maze


def _profile(maze: str, apart: Apart) -> list[float]:
    """Return what share of the truth is in the farthest dot and in a tour, both without walls."""
    straight = {a: {b: grids.estimate(a, [b], False) for b in apart} for a in apart}
    tour, straight_tour = _shortest_tours(apart), _shortest_tours(straight)
    dots = frozenset(cells_of(maze, DOT))
    rows = [
        (max(straight[a][b] for b in left), straight_tour(a, left), tour(a, left))
        for a, left in product(cells_of(maze, OPEN), [dots - {dot} for dot in dots])
    ]
    *estimates, truth = map(sum, zip(*rows, strict=True))
    return [estimate / truth for estimate in estimates]


def _scatter(drawing: str, mark: str, count: int, rng: Random) -> str:
    chosen = rng.sample([place for place, old in enumerate(drawing) if old == OPEN], count)
    return "".join(mark if place in chosen else old for place, old in enumerate(drawing))
