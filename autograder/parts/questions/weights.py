"""Judges the weight experiment against every way of breaking ties."""

from collections.abc import Mapping
from typing import NamedTuple

from support.checks import Verdict
from support.checks.parts.questions.variant import WEIGHTS
from support.checks.parts.searches.case import Case
from support.checks.text import paragraph
from support.grids import Cell
from support.maze_files import read_drawing

MOST_SITUATIONS = 500
CHOICES = {
    "ucs_weight": ({0}, "UCS uses only g. For which w is g + w * h equal to g?"),
    "optimal_weights": ({0, 1}, "A cheapest path is guaranteed if w * h is admissible."),
}


class Unfit(Exception):
    """On this maze, correct searches differ in more than a few ties."""


class Ending(NamedTuple):
    cost: float
    expanded: int  # without the goal


def endings(case: Case, weight: float) -> set[Ending]:
    """Return every way in which weighted A* can end.

    No g may ever improve, so reopening and stale entries make no difference to the count.
    """
    found, seen = set[Ending](), set[object]()
    situations: list[tuple[dict[Cell, float], frozenset[Cell]]] = [({case.start: 0}, frozenset())]
    while situations:
        g, expanded = situations.pop()
        f = {cell: g[cell] + weight * case.h[cell] for cell in g.keys() - expanded}
        least = min(f.values())
        for cell in (cell for cell in f if f[cell] == least):
            if cell in case.goals:
                found.add(Ending(g[cell], len(expanded)))
                continue
            offers = {near: g[cell] + cost for near, cost in case.edges[cell].items()}
            if len(seen) > MOST_SITUATIONS or any(offers[x] < g.get(x, 0) for x in offers):
                raise Unfit
            after = offers | g, expanded | {cell}
            if (key := (frozenset(after[0].items()), after[1])) not in seen:
                seen.add(key)
                situations.append(after)
    return found


def as_case(maze: str) -> Case:
    return Case.of_maze("maze", *read_drawing(maze))


def judge_results(maze: Case, results: Mapping[float, tuple[float, float]]) -> Verdict:
    faults, blanks = [], [weight for weight in WEIGHTS if weight not in results]
    for weight, (cost, expanded) in results.items():
        possible = endings(maze, weight)
        if cost not in {ending.cost for ending in possible}:
            faults.append(f"With w = {weight:g}, no correct search finds a path of cost {cost:g}.")
        if not any(expanded - ending.expanded in (0, 1) for ending in possible):
            faults.append(f"With w = {weight:g}, no correct search expands {expanded:g} states.")
    credit = 1 - (len(faults) / 2 + len(blanks)) / len(WEIGHTS)
    text = "\n".join([*faults, *(f"You have not answered for w = {w:g}." for w in blanks)])
    diagnosis = "experiment-wrong" if faults else "answer-incomplete" if blanks else None
    same_throughout = len(results) > 1 and len(set(results.values())) == 1
    return Verdict(0 if same_throughout else credit, text, diagnosis)


def judge_choice(name: str, chosen: set[float]) -> Verdict:
    right, hint = CHOICES[name]
    if chosen == right:
        return Verdict()
    listed = ", ".join(f"{weight:g}" for weight in sorted(chosen))
    text = f"Your {name}, {listed}, is {'incomplete' if chosen < right else 'wrong'}. {hint}"
    return Verdict(len(chosen) / len(right) * (chosen < right), paragraph(text), "weights-wrong")
