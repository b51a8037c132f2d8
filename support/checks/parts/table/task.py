"""Runs in the worker: solves a board with the student's own search and puzzle."""

from __future__ import annotations

import time
from typing import Any

from support.checks import Task
from support.checks.parts.puzzle.task import board, digits
from support.checks.worker import errors, importing, watchdog
from support.checks.worker.plain import plain_number
from support.states import ProblemState, StateProblem

MOST_EXPANSIONS = 100_000


class CountedProblem(StateProblem):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._calls = 0
        self._expanded: list[ProblemState] = []  # asking again at once is no new expansion

    def get_successors(self, state: ProblemState) -> dict[Any, float]:
        self._calls += 1
        if not self._expanded or state is not self._expanded[-1]:
            self._expanded.append(state)
            watchdog.progress()
        if len(self._expanded) > MOST_EXPANSIONS:
            raise errors.Stop("runaway", f"{MOST_EXPANSIONS:,} expansions")
        return super().get_successors(state)

    def counts(self, claim: float | str) -> dict[str, int]:
        """Return the search's `claim` beside the ways in which its calls can be counted."""
        counted = len(self._expanded)
        reported = counted if isinstance(claim, str) else int(claim)
        return {
            "reported": reported,
            "counted": counted,
            "fewest": len(set(self._expanded)) if reported < counted else counted,
            "calls": self._calls,
        }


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
    claim = plain_number(stats.get("states_expanded") if isinstance(stats, dict) else None)
    seen.update(problem.counts(claim), steps=len(path) - 1)


COUNTS = dict.fromkeys(("steps", "reported", "counted", "fewest", "calls"), int)
SOLVE = Task(solve, COUNTS | {"seconds": float})
