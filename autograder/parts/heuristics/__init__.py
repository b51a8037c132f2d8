"""The heuristics, with unseen boards and mazes."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from random import Random

from autograder.parts.heuristics.mazes import random_mazes
from autograder.parts.heuristics.samples import samples
from support.checks import Context, Verdict
from support.checks.parts import heuristics
from support.checks.parts.heuristics import dots, puzzle
from support.checks.parts.heuristics.auditing import KnownState

SECRET_BOARDS = Path(__file__).with_name("boards.json")

# Mirroring a board in its main diagonal, and renaming its tiles likewise, keeps its distance.
MIRRORED_SQUARES = [4 * column + row for row in range(4) for column in range(4)]
MIRRORED_TILES = str.maketrans("123456789abcdef", "159d26ae37bf48c")


def grade(context: Context) -> list[Verdict]:
    if context.seed is None:
        return heuristics.grade(context)
    return heuristics.judge(context, unseen_boards(context.seed), unseen_dots(context.seed))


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


PART = replace(heuristics.PART, grade=grade, samples=samples)
