"""Runs in the worker: solves a board with the student's own search and puzzle."""

from __future__ import annotations

import time
from typing import Any

from support.checks.parts.puzzle.tasks import board, digits
from support.checks.parts.searches.task import plain_number
from support.checks.task import Task
from support.checks.worker import errors, importing, watchdog
from support.states import ProblemState, StateProblem

MOST_EXPANSIONS = 100_000


class CountedProblem(StateProblem):
    expansions = 0
    _last: ProblemState | None = None

    def get_successors(self, state: ProblemState) -> dict[Any, float]:
        if state is not self._last:
            self._last, self.expansions = state, self.expansions + 1
            watchdog.progress()
        if self.expansions > MOST_EXPANSIONS:
            raise errors.Stop("runaway", f"{MOST_EXPANSIONS:,} expansions")
        return super().get_successors(state)


def solve(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Run one of the student's searches on their own puzzle."""
    search = importing.need("search", given["search"])
    heuristic = given["heuristic"] and importing.need("eight_puzzle", given["heuristic"])
    problem = CountedProblem(board(given["board"]), board(given["goal"]), heuristic)
    began = time.perf_counter()
    result = search(problem)
    seen["seconds"] = time.perf_counter() - began
    try:
        path, stats = result
        solved = (digits(path[0]), digits(path[-1])) == (given["board"], given["goal"])
    except (TypeError, ValueError, LookupError, AttributeError):
        solved = False
    if not solved:
        raise errors.Stop("wrong-type", f"{given['search']} gave no path from board to goal")
    reported = plain_number(stats.get("states_expanded") if isinstance(stats, dict) else None)
    seen.update(steps=len(path) - 1, counted=problem.expansions)
    seen["reported"] = problem.expansions if isinstance(reported, str) else int(reported)


SOLVE = Task(solve, {"steps": int, "counted": int, "reported": int, "seconds": float})
