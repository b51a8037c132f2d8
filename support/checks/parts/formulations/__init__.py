"""Nine problems that students formulate themselves, in states of their own choosing.

A course adds one of its own with `problem_part`.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from support.checks import Context, Verdict
from support.checks.parts.formulations import estimates, modelling
from support.checks.parts.formulations.part import FormulationPart, heuristic_check, states_check
from support.checks.parts.formulations.part import problem_part as problem_part
from support.checks.parts.formulations.space import FILE, Instance

ANSWERS = Path(__file__).with_name("answers.json")

WEIGHTS = {
    **dict.fromkeys(("WaterJugs", "Hanoi", "RiverCrossing", "Queens", "Pancakes", "Vacuum"), 2),
    **dict.fromkeys(("SensorlessVacuum", "PickupDelivery", "EatAllDots"), 3),
}
WITH_HEURISTIC = ("PickupDelivery", "EatAllDots")
CHECKS = (
    *(states_check(name, weight) for name, weight in WEIGHTS.items()),
    *(heuristic_check(name, 3) for name in WITH_HEURISTIC),
)


def public_answers() -> list[Instance]:
    return [Instance(**fields) for fields in json.loads(ANSWERS.read_text(encoding="utf-8"))]


def first_instances() -> dict[str, Instance]:
    return {answer.name: answer for answer in reversed(public_answers())}


def grade(context: Context, unseen: Sequence[Instance] = ()) -> list[Verdict]:
    answers = [*public_answers(), *unseen]
    student = context.student(FILE)
    of = {name: [answer for answer in answers if answer.name == name] for name in WEIGHTS}
    states = {name: modelling.judge(student, of[name]) for name in WEIGHTS}
    heuristics = (_blamed(estimates.judge(student, of[n]), states[n]) for n in WITH_HEURISTIC)
    return [*states.values(), *heuristics]


def _blamed(heuristic: Verdict, states: Verdict) -> Verdict:
    """Wrong goals, moves or costs can make a right heuristic overestimate, so they come first."""
    is_unsound = heuristic.diagnosis in ("not-admissible", "not-consistent")
    has_wrong_distances = states.mistake and states.diagnosis != "state-holds-too-much"
    return states if is_unsound and has_wrong_distances else heuristic


PART = FormulationPart(
    file=FILE,
    checks=CHECKS,
    grade=grade,
    instances=first_instances,
    local_note="The grader also tries your formulations with other parameters.",
)
