"""The heuristics, with unseen boards and mazes, and samples for `searchlab verify`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from random import Random

from autograder import ROOT
from autograder.parts.heuristics.mazes import random_mazes
from support.checks import Context, Sample, Settings, Verdict
from support.checks.parts import heuristics
from support.checks.parts.heuristics import FILE, dots, puzzle
from support.checks.parts.heuristics.auditing import KnownState

SECRET_BOARDS = Path(__file__).with_name("boards.json")

# Mirroring a board in its main diagonal, and renaming its tiles likewise, keeps its distance.
MIRRORED_SQUARES = [4 * column + row for row in range(4) for column in range(4)]
MIRRORED_TILES = str.maketrans("123456789abcdef", "159d26ae37bf48c")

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


def grade(context: Context) -> list[Verdict]:
    if context.seed is None:
        return heuristics.grade(context)
    return heuristics.grade(context, unseen_boards(context.seed), unseen_dots(context.seed))


def unseen_boards(seed: int) -> list[KnownState]:
    rng = Random(f"{seed} heuristics boards")
    return [
        case._replace(state=mirrored(case.state)) if rng.random() < 0.5 else case
        for case in puzzle.stored_cases(SECRET_BOARDS, "unseen")
    ]


def unseen_dots(seed: int) -> list[KnownState]:
    return dots.cases_of(random_mazes(Random(f"{seed} heuristics mazes")), "unseen")


def mirrored(board: str) -> str:
    return "".join(board[square] for square in MIRRORED_SQUARES).translate(MIRRORED_TILES)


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


PART = replace(heuristics.PART, grade=grade, samples=samples)
