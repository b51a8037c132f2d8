"""Right and wrong heuristics, with which `searchlab verify` proves a release."""

from __future__ import annotations

from autograder import ROOT
from support.checks import Sample, Settings
from support.checks.parts.heuristics import FILE

CONSTANTS = """
def puzzle_heuristic(tiles, goal):
    return 0
def dots_heuristic(maze, position, dots):
    return 1 if dots else 0
"""
# These two follow the solution, and replace one of its functions.
WEIGHTED = """
unweighted = puzzle_heuristic
def puzzle_heuristic(tiles, goal):
    return 1.05 * unweighted(tiles, goal) if len(tiles) == 16 else 0
"""
EXACT_DOTS = """
@cache
def dots_heuristic(maze, position, dots):
    steps = maze_distances(maze, position)
    return min((steps[d] + dots_heuristic(maze, d, dots - {d}) for d in dots), default=0)
"""


def samples(settings: Settings) -> list[Sample]:
    solution = (ROOT / "solution" / FILE).read_text(encoding="utf-8")
    return [
        Sample(name, ("heuristics",), {FILE: text}, faulty=bool(diagnosis), diagnosis=diagnosis)
        for name, text, diagnosis in (
            ("heuristics-exact-on-dots", solution + EXACT_DOTS, None),
            ("heuristics-constant", CONSTANTS, "trivial-heuristic"),
            ("heuristics-weighted-on-fifteen", solution + WEIGHTED, "not-admissible"),
        )
    ]
