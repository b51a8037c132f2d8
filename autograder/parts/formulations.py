"""The formulations, with unseen parameters. Run this module to rewrite the public answers."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from importlib import import_module
from inspect import signature
from itertools import product
from random import Random
from typing import Any

from support import grids
from support.checks import Context, Verdict
from support.checks.parts import formulations
from support.checks.parts.formulations import task
from support.checks.parts.formulations.space import Instance, Space

Call = tuple[str, list[Any]]

TEXTBOOK: list[Call] = [
    *(("WaterJugs", arguments) for arguments in ([], [[4, 3], 2], [[2, 4], 1], [[3, 5], 1])),
    *(("Hanoi", arguments) for arguments in ([2], [4], [2, 4], [1, 2])),
    ("RiverCrossing", []),
    *(("Queens", arguments) for arguments in ([], [1], [3], [4], [6])),
    *(("Pancakes", [order]) for order in ([2, 1, 3], [3, 1, 4, 2], [1, 2, 3, 4], [5, 2, 9])),
    *(("Vacuum", [room, dirt]) for room, *dirt in product((0, 1), (True, False), (True, False))),
    ("SensorlessVacuum", []),
    ("PickupDelivery", ["S.G..", [0, 4]]),
    ("PickupDelivery", ["S.5G", [0, 1]]),
    ("PickupDelivery", ["...\n.#S\nG3.", [0, 0]]),
    ("PickupDelivery", ["S23G", [0, 1]]),
    ("EatAllDots", ["S23", [[0, 1]]]),
    ("EatAllDots", ["S234", [[0, 1], [0, 3]]]),
    ("EatAllDots", ["..S..", [[0, 0], [0, 4]]]),
    ("EatAllDots", ["S..\n.#.\n.2.", [[0, 2], [2, 0], [2, 2]]]),
]


def grade(context: Context) -> list[Verdict]:
    if context.seed is None:
        return formulations.grade(context)
    rng = Random(f"{context.seed} formulations")
    unseen = [_answer(*call) for _ in range(2) for call in _random_calls(rng)]
    return formulations.grade(context, unseen)


def public_answers() -> list[Instance]:
    return [_answer(*call) for call in (*TEXTBOOK, *_random_calls(Random("public")))]


def _random_calls(rng: Random) -> Iterator[Call]:
    capacities = rng.sample(range(2, 12), 2)
    yield "WaterJugs", [capacities, rng.randint(1, capacities[0])]
    yield "Hanoi", rng.choice(([1, 3], [3, 3], [5, 3], [3, 4], [4, 4], [3, 5]))
    yield "Queens", [rng.choice((2, 5, 7))]
    yield "Pancakes", [rng.sample(range(1, size := rng.randint(5, 6) + 1), size - 1)]
    for mud in ((1,), (1, 1, 1, 3)):
        grid = grids.carve(rng.choice((5, 7)), rng.choice((3, 5)), rng, loops=0.6)
        cells = [(r, c) for r, row in enumerate(grid) for c, cost in enumerate(row) if cost]
        start, goal, *others = rng.sample(cells, rng.randint(4, 6))
        maze = grids.draw([[cost * rng.choice(mud) for cost in row] for row in grid], start, [goal])
        yield "PickupDelivery", [maze, list(others[0])]
        yield "EatAllDots", [maze, [list(dot) for dot in others]]


def _answer(name: str, arguments: list[Any]) -> Instance:
    """Take the figures from the model answer."""
    kind = getattr(import_module("solution.formulations"), name)
    problem = task.build(kind, arguments)
    space = Space.read(task.describe(problem, 100_000, "h" if name == "PickupDelivery" else None))
    assert space
    levels: dict[int, list[float]] = {}
    for state, estimate in space.h.items():
        levels.setdefault(space.kind[state].depth, []).append(estimate)
    floor = [sorted(levels[depth]) for depth in sorted(levels)]
    return Instance(name, arguments, space.census, floor, [*signature(kind).parameters])


PART = replace(formulations.PART, grade=grade)

if __name__ == "__main__":
    lines = ",\n".join(json.dumps(asdict(answer)) for answer in public_answers())
    formulations.ANSWERS.write_text(f"[\n{lines}\n]\n", encoding="utf-8")
