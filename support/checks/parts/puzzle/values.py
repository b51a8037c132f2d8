"""Judges the functions of (state, goal): the heuristics and is_solvable."""

from __future__ import annotations

from functools import partial
from typing import Any

from support.checks import Verdict
from support.checks.parts.puzzle import places
from support.checks.parts.puzzle.asking import Facts, Reply, ask, failure, first_failure
from support.checks.parts.puzzle.task import VALUES
from support.checks.student import StudentCode
from support.checks.text import columns
from support.checks.trouble import Place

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
        name: first_failure(given, partial(_right_values, name, _diagnosis(name, given)), _locate)
        for name, given in answered.items()
    }
    # A heuristic() that faithfully passes on a mistaken distance is not a second mistake.
    own = _table(answered["heuristic"])
    if own == _table(answered["manhattan_distance"]) and len({*map(tuple, own)}) > 1:
        verdicts["heuristic"] = Verdict()
    return list(verdicts.values())


def _locate(verdict: Verdict, reply: Reply, tracing: Any) -> list[Place]:
    given = reply.given | {"goals": reply.given["goals"][:1]}
    in_helpers = verdict.diagnosis not in ("goal-ignored", "heuristic-unfinished")
    return places.works_out(given["function"], reply.task, given, tracing, in_helpers)


def _table(answered: list[Reply]) -> list[list[Any]]:
    return [each.outcome.seen["values"] for each in answered if not each.outcome.trouble]


def _right_values(name: str, diagnosis: str | None, facts: Facts, seen: Any) -> Verdict | None:
    state, known = ("state", facts["board"]), facts[FUNCTIONS[name]]
    if seen["changed"]:
        return failure(f"{name} changed a board that it was given.", "changes-original", state)
    yours = [*seen["values"], *["nothing"] * len(facts["goals"])]
    wrong = [index for index, right in enumerate(known["right"]) if yours[index] != right]
    if not wrong:
        return None
    if diagnosis == "goal-ignored":  # which the usual goal cannot show
        wrong.sort(key=lambda index: facts["goals"][index] != facts["board"])
    index = wrong[0]
    value, goal = yours[index], ("goal", facts["goals"][index])
    shown = f"{value:g}" if isinstance(value, float) else value
    call = "state.heuristic(goal)" if name == "heuristic" else f"{name}(state, goal)"
    text = f"{call} should be {known['right'][index]}, but yours is {shown}."
    by_tile = ""
    if "by tile" in known:
        by_tile = columns([("tile", *"12345678"), ("should add", *known["by tile"][index])])
    return failure(text, diagnosis, state, goal, facts=by_tile)


def _diagnosis(name: str, answered: list[Reply]) -> str | None:
    """Name a mistake only if it accounts for every answer."""
    table = _table(answered)
    if len(table) < len(answered):
        return None
    if len({value for row in table for value in row}) == 1:
        return "heuristic-unfinished"
    if any(isinstance(value, float) and value % 1 for row in table for value in row):
        return "true-division"
    if all(len(set(row)) == 1 for row in table):
        return "goal-ignored"
    known = [each.facts[FUNCTIONS[name]] for each in answered]
    mistakes = [mistake for mistake in known[0] if mistake not in ("right", "by tile")]
    fitting = (mistake for mistake in mistakes if table == [values[mistake] for values in known])
    return next((mistake.split()[0] for mistake in fitting), None)
