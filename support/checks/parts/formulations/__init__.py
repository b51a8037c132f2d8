"""Nine problems that students formulate themselves, in states of their own choosing."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from support.checks import Check, Context, Mistake, Part, Verdict
from support.checks.parts.formulations import estimates, modelling
from support.checks.parts.formulations.space import FILE, Instance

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
MISTAKES = (
    Mistake("state-holds-too-much", summary="States that are the same situation are not equal."),
    Mistake(
        "state-holds-too-little", summary="A goal is reached too cheaply, in too small a space."
    ),
    Mistake("too-many-states", summary="The space is larger than the problem's."),
    Mistake("too-few-states", summary="The space is smaller than the problem's."),
    Mistake("illegal-move", summary="Some state has a move that the rules do not allow."),
    Mistake("missing-move", summary="Some state lacks a move that the rules allow."),
    Mistake("wrong-cost", summary="The moves have the wrong costs."),
    Mistake("wrong-goal", summary="The wrong states are goals."),
    Mistake("unhashable-state", summary="A state cannot go in a set."),
    Mistake("not-admissible", summary="The heuristic overestimates."),
    Mistake("not-consistent", summary="The heuristic falls by more than a move costs."),
    Mistake("weak-heuristic", summary="The heuristic is weaker than was asked for."),
)


def public_answers() -> list[Instance]:
    stored: list[dict[str, Any]] = json.loads(ANSWERS.read_text(encoding="utf-8"))
    return [Instance(**fields) for fields in stored]


def grade(context: Context) -> list[Verdict]:
    return judge(context, public_answers())


def judge(context: Context, answers: list[Instance]) -> list[Verdict]:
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
    mistakes=MISTAKES,
    local_note="The grader also tries your formulations with other parameters.",
)
