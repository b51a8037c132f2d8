"""Nine problems that students formulate themselves, in states of their own choosing."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from support.checks.part import Check, Context, Part, Verdict
from support.checks.parts.formulations import estimates, modelling
from support.checks.parts.formulations.space import FILE, Answer

ANSWERS = Path(__file__).with_name("answers.json")

WEIGHTS = {
    **dict.fromkeys(("WaterJugs", "Hanoi", "RiverCrossing", "Queens", "Pancakes", "Vacuum"), 2),
    **dict.fromkeys(("SensorlessVacuum", "PickupDelivery", "EatAllDots"), 3),
}
CHECKS = (
    *(
        Check(f"{name} has the right states and moves", weight, id=name)
        for name, weight in WEIGHTS.items()
    ),
    *(
        Check(f"{name} has a consistent, useful heuristic", 3, id=f"{name}-heuristic")
        for name in estimates.STRENGTHS
    ),
)


def public_answers() -> list[Answer]:
    stored: list[dict[str, Any]] = json.loads(ANSWERS.read_text(encoding="utf-8"))
    return [Answer(**fields) for fields in stored]


def grade(context: Context) -> list[Verdict]:
    return judge(context, public_answers())


def judge(context: Context, answers: list[Answer]) -> list[Verdict]:
    student = context.student(FILE)
    of = {name: [answer for answer in answers if answer.name == name] for name in WEIGHTS}
    return [
        *(modelling.judge(student, of[name]) for name in WEIGHTS),
        *(estimates.judge(student, of[name]) for name in estimates.STRENGTHS),
    ]


PART = Part(
    file=FILE,
    checks=CHECKS,
    grade=grade,
    local_note="The grader also tries your formulations with other parameters.",
)
