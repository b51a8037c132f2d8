"""Runs in the worker: a problem so large that a search with a limit of its own gives up.

Only the expansions are counted. No call is recorded or replayed, which keeps this quick.
"""

from types import CodeType
from typing import Any

from support.checks import Task
from support.checks.parsing import compile_quietly
from support.checks.source import read_source
from support.checks.worker import errors, importing
from support.problem import SearchProblem

# Few states wait at once and no path is long, so only the amount of work is unusual.
CORRIDORS, LENGTH = 150, 200
STATES = 1 + CORRIDORS * LENGTH
START, GOAL = 1, STATES + 1
LARGE = 100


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
    problem, search = Corridors(), importing.need(*given["function"])
    try:
        if any(_could_set_a_bound(path) for _, path in errors.loaded_files()):
            search(problem, *given["arguments"])
    finally:
        seen["expanded"] = len(problem.expanded)


def _could_set_a_bound(path: str) -> bool:
    """Most code holds no large number, and is spared the trial."""
    try:
        return _has_large_number(compile_quietly(read_source(path), path))
    except (OSError, ValueError, SyntaxError):
        return True


def _has_large_number(value: object) -> bool:
    """The compiler has already worked out such constants as 10**4."""
    if isinstance(value, CodeType):
        works_one_out = not {"pow", "getrecursionlimit"}.isdisjoint(value.co_names)
        return works_one_out or _has_large_number(value.co_consts)
    if isinstance(value, tuple):
        return any(map(_has_large_number, value))
    return isinstance(value, int | float) and abs(value) >= LARGE


EXHAUST = Task(task, {"expanded": int})
