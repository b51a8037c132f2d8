"""The eight puzzle: its moves, its heuristics and solvability. No search of the student's runs."""

from __future__ import annotations

import ast
import json
from pathlib import Path
from typing import Any

from support.boards import BOARDS, GOAL, draw_boards
from support.checks import Check, Context, Part, Verdict
from support.checks.parsing import statements
from support.checks.parts.puzzle import moves, values
from support.checks.parts.puzzle.mistakes import MISTAKES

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
# For each check in turn, the functions without which it cannot pass.
NEEDS = (
    *[("applyOperators",)] * 3,
    ("equals",),
    ("tiles_out_of_place",),
    ("manhattan_distance",),
    ("heuristic", "manhattan_distance"),
    ("is_solvable",),
)


def public_answers() -> list[dict[str, Any]]:
    return list(json.loads(ANSWERS.read_text(encoding="utf-8")))


def grade(context: Context) -> list[Verdict]:
    return judge(context, public_answers())


def judge(context: Context, answers: list[dict[str, Any]]) -> list[Verdict]:
    student = context.student(FILE)
    verdicts = [*moves.judge(student, answers), *values.judge(student, answers)]
    if not any(verdict.failed for verdict in verdicts):
        return verdicts
    stubs = _stubs(student.source(FILE))
    return [
        next((_not_written(name) for name in needs if name in stubs and verdict.failed), verdict)
        for needs, verdict in zip(NEEDS, verdicts, strict=True)
    ]


def _stubs(source: str) -> set[str]:
    """Return the names of the functions that work nothing out, as with `return 0`."""
    works = ast.Call | ast.Compare | ast.BinOp | ast.Attribute | ast.Subscript | ast.Raise
    return {
        function.name
        for top in statements(source)
        if not isinstance(top, ast.ClassDef) or top.name == "EightPuzzle"
        for function in (top.body if isinstance(top, ast.ClassDef) else [top])
        if isinstance(function, ast.FunctionDef)
        and not any(isinstance(node, works) for line in function.body for node in ast.walk(line))
    }


def _not_written(name: str) -> Verdict:
    text = f"{name} works nothing out yet."
    return Verdict(0, text, "not-written", outcome=text, repairable=False, cause=name)


PART = Part(
    file=FILE,
    complete_files=("informed_search.py",),
    checks=CHECKS,
    grade=grade,
    local_note="The grader also tries boards and goals that you have not seen.",
    text_values={"draw_boards": draw_boards, "boards": [*BOARDS.items()], "goal": GOAL},
    mistakes=MISTAKES,
)
