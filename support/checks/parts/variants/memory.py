"""Measures the memory of IDA* by counting the states that it keeps alive."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from support.checks import Check, Context, Mistake, Task, Verdict
from support.checks.parts.variants.priorities import FILE
from support.checks.text import paragraph
from support.checks.worker import importing, watchdog
from support.problem import SearchProblem

CHECK = Check(
    "ida_star keeps memory proportional to depth", 2, id="ida_star-memory", function="ida_star"
)
KEEPS_EVERY_STATE = Mistake(
    "keeps-every-state",
    "You keep many more states than one path and its successors, which are about 20 here.",
    question="Which of your containers grows with the number of states seen, and not with the "
    "depth?",
    price=0.35,
    follows_from=("keeps-a-frontier", "prunes-visited", "hands-over"),
)
PATH = [1, 3, 9, 27, 81, 243, 729]  # through the middle of a tree with three children a state
STATES = 1093
MOST_HELD = 100


class Held(int):
    """A state that counts how many of its kind exist. Each request makes new ones."""

    alive = 0

    def __init__(self, number: int) -> None:
        Held.alive += 1

    def __del__(self) -> None:
        Held.alive -= 1

    def __deepcopy__(self, memo: Any) -> Held:
        return self


class Tree(SearchProblem[Held]):
    def __init__(self, seen: dict[str, Any]) -> None:
        self._seen = seen

    def get_start_state(self) -> Held:
        return Held(PATH[0])

    def is_goal_state(self, state: Held) -> bool:
        return state == PATH[-1]

    def get_successors(self, state: Held) -> dict[Held, float]:
        if Held.alive > 2 * self._seen["held"]:
            gc.collect()  # garbage is not the student's to answer for
            self._seen["held"] = max(self._seen["held"], Held.alive)
        watchdog.progress()
        children = range(3 * state - 1, 3 * state + 2)
        return {Held(child): 1 for child in children if child <= STATES}


def task(given: None, seen: dict[str, Any]) -> None:
    """Runs in the worker."""
    seen["held"] = 0
    result = importing.need("more_search", "ida_star")(Tree(seen))
    try:
        seen["path"] = [int(state) for state in result[0]][:100]
    except (TypeError, ValueError, LookupError):
        seen["path"] = []


HOLD = Task(task, {"held": int, "path": [int]})


def grade(context: Context, others: Sequence[Verdict]) -> Verdict:
    """`others` are the verdicts of the search's other checks, whose faults may explain this one."""
    verdict = _measured(context)
    if not verdict.failed:
        return verdict
    faults = [fault for each in others if each.failed for fault in (each, *each.also)]
    if verdict.mistake:
        faults = [f for f in faults if f.mistake and f.mistake.id in verdict.mistake.follows_from]
    return replace(faults[0], also=()) if faults else verdict


def _measured(context: Context) -> Verdict:
    [outcome] = context.student(FILE).run(HOLD, [None])
    tree = f"On a tree of {STATES:,} states that is {len(PATH) - 1} moves deep,"
    if outcome.trouble:
        return Verdict.troubled(outcome.trouble)
    if outcome.seen["held"] > MOST_HELD:
        text = f"{tree} you kept at least {outcome.seen['held']:,} states at once."
        return Verdict.of(KEEPS_EVERY_STATE, paragraph(text))
    # A path in the wrong form has its own check.
    if not set(PATH[1:-1]) <= set(outcome.seen["path"]):
        return Verdict(
            0, paragraph(f"{tree} you did not return the path to the goal."), repairable=False
        )
    return Verdict()
