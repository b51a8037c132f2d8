"""The boards on which puzzle_heuristic is tried, and its tiers."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache
from math import isqrt
from pathlib import Path
from random import Random
from typing import Literal

from support import grids
from support.boards import GOAL, as_board
from support.checks import Verdict
from support.checks.parts.heuristics import auditing
from support.checks.parts.heuristics.auditing import Estimates, Heuristic, KnownState, Scale, Tier
from support.checks.parts.heuristics.task import GOALS, tiles_of
from support.checks.student import StudentCode
from support.distances import distances

BOARDS = Path(__file__).with_name("boards.json")
MEASURED_FROM = 25  # moves: no table of all the boards so far from the goal fits in memory
CALL_SHARES = {9: 0.0004, 16: 0.002}  # of case_seconds, by the number of squares

SCALE = Scale(
    tiers=(
        Tier(25, 0.1, "tiles out of place"),
        Tier(65, 0.4, "Manhattan distance"),
        Tier(71.5, 0.65, "linear conflicts in rows alone"),
        Tier(73, 0.9, "linear conflicts"),
        Tier(75.5, 1, "pattern databases, with well-chosen groups"),
    ),
    margin=1,
)


def judge(student: StudentCode, unseen: Sequence[KnownState]) -> tuple[Verdict, Verdict]:
    estimates: Estimates = []
    for squares in (16, 9):  # the few before the many
        cases = _fifteen_puzzle(unseen) if squares == 16 else eight_puzzle()
        answers = auditing.ask(student, HEURISTIC, cases, CALL_SHARES[squares])
        if isinstance(answers, Verdict):
            return answers, answers
        estimates += answers
    return auditing.judge(student, HEURISTIC, estimates)


def stored_cases(file: Path, measure: Literal["public", "unseen"]) -> list[KnownState]:
    stored: dict[str, dict[str, int]] = json.loads(file.read_text(encoding="utf-8"))
    cases = []
    for kind, boards in stored.items():
        for board, moves in boards.items():
            is_measured = kind == "scrambled" and moves >= MEASURED_FROM
            cases.append(KnownState(board, moves, measure if is_measured else None))
    return cases


def _fifteen_puzzle(unseen: Sequence[KnownState]) -> list[KnownState]:
    """The nearest boards come first, to show an error on. No other's place tells its distance."""
    cases = [*stored_cases(BOARDS, "public"), *unseen]
    Random(repr(unseen)).shuffle(cases)
    return sorted(cases, key=lambda case: min(case.distance, 3))


@cache
def eight_puzzle() -> list[KnownState]:
    """Return every board that can reach the goal."""
    reached = distances(_Slides(), [as_board(GOAL)])
    return [KnownState(board, int(moves)) for board, moves in reached.items()]


class _Slides(dict[str, dict[str, float]]):
    """The eight puzzle's edges, which are too many to keep."""

    BESIDE = tuple(
        [3 * r + c for r, c in grids.moves([[1] * 3] * 3, divmod(square, 3), False)]
        for square in range(9)
    )

    def __missing__(self, board: str) -> dict[str, float]:
        tiles = [board[square] for square in self.BESIDE[board.index("0")]]
        return {board.replace(t, "_").replace("0", t).replace("_", "0"): 1 for t in tiles}


def _show(board: str) -> str:
    tiles, goal, width = tiles_of(board), GOALS[len(board)], isqrt(len(board))

    def row(of: Sequence[int], first: int) -> str:
        return "".join(f"{tile or '_':>3}" for tile in of[first : first + width])

    rows = [f" {row(tiles, first)}    {row(goal, first)}" for first in range(0, len(board), width)]
    heading = f"  {'tiles':{3 * width + 4}}goal"
    return "\n".join([heading, *rows, "", f"  puzzle_heuristic({tiles},", f"{'':19}{goal})"])


HEURISTIC = Heuristic(
    "puzzle_heuristic",
    SCALE,
    _show,
    size=lambda case: (len(case.state), case.distance),
    hint="If you solve this board by hand, where do you count too much?",
)
