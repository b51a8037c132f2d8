"""Families of seeded random cases. Each is a function from a random generator to a Case."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from random import Random

from support import grids
from support.checks.parts.searches.case import Case, relabel
from support.distances import distances, distances_to

Family = Callable[[Random], Case]
Table = dict[int, dict[int, float]]

# Quarters add up exactly in floating point. No state is 0: that has a check of its own.
COSTS = (1, 1, 1, 2, 2, 3, 4, 5, 7, 9, 0.25, 0.5, 0.75, 1.25, 1.5, 2.75)


def tree(rng: Random) -> Case:
    return _finish(rng, "tree", _edges(rng, extra=0))


def wide_tree(rng: Random) -> Case:
    """The goal goes last under any priority, and varied numbers give a wrong priority away."""
    edges = _edges(rng, extra=0, costs=tuple(eighths / 8 for eighths in range(1, 48)))
    h = {1: 0.0}
    for state in distances(edges, [1], unit=True):
        for child, cost in edges[state].items():
            h[child] = max(0, h[state] - cost) + rng.randrange(320) / 64  # which is consistent
    edges[1][98], edges[98], edges[99], h[98] = 90, {99: 90}, {}, 90
    labels = [*rng.sample("ABCDEFHIJKLMNOP", len(edges) - 2), "Y", "G"]
    return relabel(
        Case("wide-tree", edges, 1, frozenset({99}), h), dict(zip(edges, labels, strict=True))
    )


def acyclic(rng: Random) -> Case:
    return _finish(rng, "acyclic", _edges(rng, extra=1.2))


def cyclic(rng: Random) -> Case:
    """Has cycles, self-loops and edges that cost nothing."""
    return _finish(rng, "cyclic", _edges(rng, 1.5, backwards=True, costs=(*COSTS, 0, 0, 0)))


def unsolvable(rng: Random) -> Case:
    case = _finish(rng, "unsolvable", _edges(rng, rng.choice((0, 1)), backwards=True))
    island = "Z" if isinstance(case.start, str) else 99
    goals = frozenset(rng.choice(([], [island])))
    return replace(case, edges=case.edges | {island: {case.start: 1}}, goals=goals)


def start_is_goal(rng: Random) -> Case:
    case = acyclic(rng)
    return replace(case, name="start-is-goal", goals=case.goals | {case.start}, h={})


def crowded(
    rng: Random, size: int = 30, degree: int = 8, costs: tuple[float, ...] = tuple(range(1, 60))
) -> Case:
    """Many states wait, and many get cheaper routes, which shows up a badly kept heap."""
    edges = _edges(rng, degree - 1, backwards=True, costs=costs, size=size)
    return _finish(rng, "crowded", edges, far_in_steps=False)


def inconsistent(rng: Random) -> Case:
    while True:
        if not (case := with_jumpy_heuristic(rng, acyclic(rng))).consistent:
            return replace(case, name="inconsistent")


def with_jumpy_heuristic(rng: Random, case: Case) -> Case:
    """Some states know their true distance and the rest say 0, which is admissible."""
    true = distances_to(case.edges, case.goals)
    return replace(case, h={state: true.get(state, 0) * rng.choice((0, 1)) for state in case.edges})


def maze(rng: Random) -> Case:
    grid = grids.carve(rng.randint(3, 7), rng.randint(3, 6), rng, rng.choice((0.3, 0.6, 1)))
    mud = rng.choice(((1,), (1, 1, 1, 2, 5)))
    grid = [[cost * rng.choice(mud) for cost in row] for row in grid]
    cells = [(r, c) for r, row in enumerate(grid) for c, cost in enumerate(row) if cost]
    start, *goals = rng.sample(cells, rng.choice((2, 2, 3)))
    for row, column in (start, *goals):
        grid[row][column] = 1
    diagonal = rng.random() < 0.3
    if diagonal:  # open the pillars, or no diagonal move would fit anywhere
        grid = [
            [cost or int(r % 2 == c % 2) for c, cost in enumerate(row)]
            for r, row in enumerate(grid)
        ]
    return Case.of_maze("maze", grid, start, goals, diagonal)


def _edges(
    rng: Random,
    extra: float,
    backwards: bool = False,
    costs: tuple[float, ...] = COSTS,
    size: int | None = None,
) -> Table:
    """Return a random tree from state 1, with `extra` more edges a state."""
    size = size or rng.randint(5, 14)
    edges: Table = {state: {} for state in range(1, size + 1)}

    def between(low: int, high: int) -> int:  # several times faster than randint
        return low + int(rng.random() * (high - low + 1))

    pairs = [(between(max(1, state - 5), state - 1), state) for state in range(2, size + 1)]
    for _ in range(int(extra * size)):
        source = between(1, size)
        pairs.append((source, between(1 if backwards else min(source + 1, size), size)))
    rng.shuffle(pairs)
    for (source, target), cost in zip(pairs, rng.choices(costs, k=len(pairs)), strict=True):
        if backwards or source != target:
            edges[source][target] = cost
    return edges


def _finish(rng: Random, name: str, edges: Table, far_in_steps: bool = True) -> Case:
    """Add far goals, a consistent heuristic, and names that say nothing about the order."""
    far = distances(edges, [1], unit=far_in_steps)
    goals = frozenset(rng.sample(sorted(far, key=far.__getitem__)[-4:], rng.choice((1, 1, 2, 3))))
    # True distances in a graph with cheaper edges are consistent, and stay so under a cap.
    cheaper = {
        source: {target: cost // (2 if rng.random() < 1 / 3 else 1) for target, cost in out.items()}
        for source, out in edges.items()
    }
    relaxed, cap = distances_to(cheaper, goals), rng.choice((0, 3, 6, 12, 12))
    h = {state: int(min(relaxed.get(state, cap), cap)) for state in edges}
    names = rng.choice(("ABCDEFHIJKLMNOP", range(1, 16)))
    labels = rng.sample(names if len(edges) <= len(names) else range(1, len(edges) + 1), len(edges))
    return relabel(Case(name, edges, 1, goals, dict(h)), dict(zip(edges, labels, strict=True)))
