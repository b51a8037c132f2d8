"""The eight puzzle: its moves, its heuristics and solvability. No search of the student's runs."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from support.boards import BOARDS, GOAL, draw_boards
from support.checks import Check, Context, Part, Verdict
from support.checks.parts.puzzle import moves, values
from support.checks.parts.puzzle.asking import MISTAKES

FILE = "eight_puzzle.py"
ANSWERS = Path(__file__).with_name("answers.json")

CHECKS = (
    Check("makes exactly the legal moves", 5, id="moves"),
    Check("leaves the original board unchanged", 1, id="unchanged"),
    Check("names each of its moves", 1, id="names"),
    Check("compares and hashes boards", 5, id="equality"),
    Check("tiles_out_of_place is right for any goal", 2, id="tiles-out-of-place"),
    Check("manhattan_distance is right for any goal", 3, id="manhattan-distance"),
    Check("heuristic(goal) is the Manhattan distance", 1, id="heuristic"),
    Check("is_solvable is right for any goal", 2, id="is-solvable"),
)


def public_answers() -> list[dict[str, Any]]:
    return list(json.loads(ANSWERS.read_text(encoding="utf-8")))


def grade(context: Context) -> list[Verdict]:
    return judge(context, public_answers())


def judge(context: Context, answers: list[dict[str, Any]]) -> list[Verdict]:
    student = context.student(FILE)
    return [*moves.judge(student, answers), *values.judge(student, answers)]


PART = Part(
    file=FILE,
    complete_files=("informed_search.py",),
    checks=CHECKS,
    grade=grade,
    local_note="The grader also tries boards and goals that you have not seen.",
    text_values={"draw_boards": draw_boards, "boards": [*BOARDS.items()], "goal": GOAL},
    mistakes=MISTAKES,
)
