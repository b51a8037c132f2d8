"""The eight puzzle: its moves, its heuristics and solvability. No search of the student's runs."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from support.checks.part import Check, Context, Verdict
from support.checks.parts.puzzle import moves, values

FILE = "eight_puzzle.py"
EXTRA_FILES = ("informed_search.py",)
ONLY_GRADESCOPE = "Gradescope also tries boards and goals that you have not seen."
ANSWERS = Path(__file__).with_name("answers.json")

CHECKS = (
    Check("makes exactly the legal moves", 5),
    Check("leaves the original board unchanged", 2),
    Check("names each of its moves", 1),
    Check("compares and hashes boards", 2),
    Check("tiles_out_of_place is right for any goal", 3),
    Check("manhattan_distance is right for any goal", 3),
    Check("heuristic(goal) is the Manhattan distance", 1),
    Check("is_solvable is right for any goal", 3),
)


def public_answers() -> list[dict[str, Any]]:
    return list(json.loads(ANSWERS.read_text(encoding="utf-8")))


def grade(context: Context) -> list[Verdict]:
    return judge(context, public_answers())


def judge(context: Context, answers: list[dict[str, Any]]) -> list[Verdict]:
    student = context.student(FILE)
    return [*moves.judge(student, answers), *values.judge(student, answers)]
