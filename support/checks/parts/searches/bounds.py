"""Finds a search that gives up after so many states. No rule is replayed, so this stays cheap."""

from __future__ import annotations

from typing import Any

from support.checks import Task
from support.checks.parts.searches.run import Algorithm
from support.checks.student import StudentCode
from support.checks.worker import importing
from support.problem import SearchProblem

# Few states wait at once and no path is long, so only the amount of work is unusual.
CORRIDORS, LENGTH = 150, 200
STATES = 1 + CORRIDORS * LENGTH
START, GOAL = 1, STATES + 1


class Corridors(SearchProblem[int]):
    """Corridors lead from the start. The goal lies behind whichever state is expanded last."""

    def __init__(self) -> None:
        self.expanded: dict[int, None] = {}
        self.last = 0

    def get_start_state(self) -> int:
        return START

    def is_goal_state(self, state: int) -> bool:
        return state == GOAL

    def get_successors(self, state: int) -> dict[int, float]:
        self.expanded[state] = None
        if state == START:
            return dict.fromkeys(range(2, 2 + CORRIDORS), 1)
        if state + CORRIDORS <= STATES:
            return {state + CORRIDORS: 1}
        self.last = self.last or state * (len(self.expanded) == STATES)
        return {GOAL: 1} if state == self.last else {}


def task(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Runs in the worker."""
    problem = Corridors()
    try:
        importing.need(*given["function"])(problem, *given["arguments"])
    finally:
        seen["expanded"] = len(problem.expanded)


EXHAUST = Task(task, {"expanded": int})


def gives_up_after(student: StudentCode, algorithm: Algorithm) -> int | None:
    """Return the expansions after which it stopped by itself, if that was too soon.

    A search that is merely slow here is not at fault.
    """
    [outcome] = student.run(EXHAUST, [algorithm.call], scale=1)
    stopped_itself = not outcome.trouble or outcome.trouble.kind in ("error", "exit")
    expanded = outcome.seen["expanded"] or 0
    return expanded if stopped_itself and CORRIDORS < expanded < STATES else None
