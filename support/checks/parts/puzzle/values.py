"""Judges the functions of (state, goal): the heuristics and is_solvable."""

from __future__ import annotations

from functools import partial
from typing import Any

from support.checks.part import Verdict
from support.checks.parts.puzzle.common import Answered, Facts, ask, failure, first_failure
from support.checks.parts.puzzle.tasks import VALUES
from support.checks.student import StudentCode

# Each function, and the answers that it is held to.
FUNCTIONS = {
    "tiles_out_of_place": "tiles_out_of_place",
    "manhattan_distance": "manhattan_distance",
    "heuristic": "manhattan_distance",
    "is_solvable": "is_solvable",
}


def judge(student: StudentCode, answers: list[Facts]) -> list[Verdict]:
    answered = {name: ask(student, VALUES, answers, ["goals"], function=name) for name in FUNCTIONS}
    verdicts = {
        name: first_failure(given, partial(_right_values, name, given))
        for name, given in answered.items()
    }
    # A heuristic() that faithfully passes on a mistaken distance is not a second mistake.
    own = _table(answered["heuristic"])
    if own == _table(answered["manhattan_distance"]) and len({*map(tuple, own)}) > 1:
        verdicts["heuristic"] = Verdict()
    return list(verdicts.values())


def _table(answered: Answered) -> list[list[Any]]:
    return [outcome.seen["values"] for _, outcome in answered if not outcome.trouble]


def _right_values(name: str, answered: Answered, facts: Facts, seen: Any) -> Verdict | None:
    state = ("state", facts["board"])
    if seen["changed"]:
        return failure(f"{name} changed a board that it was given.", "changes-original", state)
    yours = [*seen["values"], *["nothing"] * len(facts["goals"])]
    for goal, right, value in zip(
        facts["goals"], facts[FUNCTIONS[name]]["right"], yours, strict=False
    ):
        if value != right:
            shown = f"{value:g}" if isinstance(value, float) else value
            call = "state.heuristic(goal)" if name == "heuristic" else f"{name}(state, goal)"
            text = f"{call} should be {right}, but yours is {shown}."
            return failure(text, _diagnosis(name, answered), state, ("goal", goal))
    return None


def _diagnosis(name: str, answered: Answered) -> str | None:
    """Name a mistake only if it accounts for every answer."""
    table = _table(answered)
    if len(table) < len(answered):
        return None
    if len({value for row in table for value in row}) == 1:
        return "heuristic-unfinished"
    if all(len(set(row)) == 1 for row in table):
        return "goal-ignored"
    known = [facts[FUNCTIONS[name]] for facts, _ in answered]
    fitting = (mistake for mistake in known[0] if table == [values[mistake] for values in known])
    return next((mistake.split()[0] for mistake in fitting), None)
