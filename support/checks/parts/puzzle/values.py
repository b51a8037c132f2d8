"""Judges the functions of (state, goal): the heuristics and is_solvable."""

from __future__ import annotations

from functools import partial
from itertools import chain
from typing import Any

from support.checks import Verdict
from support.checks.parts.puzzle.asking import Failures, as_one_fault, ask, failure, first_failure
from support.checks.parts.puzzle.mistakes import Facts, Reply, computes
from support.checks.parts.puzzle.task import VALUES
from support.checks.student import StudentCode
from support.checks.text import columns

USUAL_GOALS = 3  # each board's first goals, one of which code that ignores its goal may assume
DIGITS = 6  # to which a fraction is compared

# Each function, and the answers that it is held to.
FUNCTIONS = {
    "tiles_out_of_place": "tiles_out_of_place",
    "manhattan_distance": "manhattan_distance",
    "heuristic": "manhattan_distance",
    "is_solvable": "is_solvable",
}


def judge(student: StudentCode, answers: list[Facts]) -> list[Verdict]:
    answered = {name: ask(student, VALUES, answers, ["goals"], function=name) for name in FUNCTIONS}
    verdicts = {name: _verdict(name, replies) for name, replies in answered.items()}
    # A heuristic() that faithfully passes on a mistaken distance is not a second mistake.
    own = _table(answered["heuristic"])
    if own == _table(answered["manhattan_distance"]) and len({*chain(*own)}) > 1:
        verdicts["heuristic"] = Verdict()
    return list(verdicts.values())


def _verdict(name: str, answered: list[Reply]) -> Verdict:
    def failing(diagnosis: str | None) -> Verdict:
        return first_failure(answered, partial(_right_values, name, diagnosis), computes)

    table = _table(answered)
    if len(table) < len(answered) or any(each.outcome.seen["changed"] for each in answered):
        return failing(None)
    if mistakes := _all_mistakes(table, [each.facts[FUNCTIONS[name]] for each in answered]):
        return Verdict.together(*(as_one_fault(failing(each)) for each in mistakes))
    return failing(_one_mistake(table))


def _table(answered: list[Reply]) -> list[list[Any]]:
    return [each.outcome.seen["values"] for each in answered if not each.outcome.trouble]


def _right_values(name: str, diagnosis: str | None, facts: Facts, seen: Any) -> Failures:
    state, known = ("state", facts["board"]), facts[FUNCTIONS[name]]
    if seen["changed"]:
        yield failure(f"{name} changed a board that it was given.", "changes-original", state)
    yours = [*seen["values"], *["nothing"] * len(facts["goals"])]
    wrong = [index for index, right in enumerate(known["right"]) if yours[index] != right]
    if diagnosis == "goal-ignored":  # which the usual goal cannot show
        wrong.sort(key=lambda index: facts["goals"][index] != facts["board"])
    if diagnosis == "true-division":
        wrong.sort(key=lambda index: not (isinstance(yours[index], float) and yours[index] % 1))
    call = "state.heuristic(goal)" if name == "heuristic" else f"{name}(state, goal)"
    for index in wrong:
        value, right, by_tile = yours[index], known["right"][index], ""
        shown = f"{value:g}" if isinstance(value, float) else value
        if "by tile" in known and right:
            by_tile = columns([("tile", *"12345678"), ("its share", *known["by tile"][index])])
        text = f"{call} should be {right}, but yours is {shown}."
        yield failure(text, diagnosis, state, ("goal", facts["goals"][index]), table=by_tile)


def _all_mistakes(table: list[list[Any]], known: list[Facts]) -> list[str]:
    """Return the mistakes that together give exactly these answers, if any do."""
    table = [[round(v, DIGITS) if isinstance(v, float) else v for v in row] for row in table]
    for number, (mistakes, _) in enumerate(known[0]["mistaken"]):
        rows = [each["mistaken"][number][1] for each in known]
        if table == rows:
            return list(mistakes)
        if any(table == [[row[goal]] * len(row) for row in rows] for goal in range(USUAL_GOALS)):
            return ["goal-ignored", *mistakes]
    return []


def _one_mistake(table: list[list[Any]]) -> str | None:
    """Name a mistake that the answers show, although it is not all that is wrong."""
    if len({value for row in table for value in row}) == 1:
        return "heuristic-unfinished"
    if any(isinstance(value, float) and value % 1 for row in table for value in row):
        return "true-division"
    return "goal-ignored" if all(len(set(row)) == 1 for row in table) else None
