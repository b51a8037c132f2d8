"""Runs in the worker: solves a board with the student's own search and puzzle."""

from __future__ import annotations

import time
from itertools import groupby
from typing import Any

from support.checks import Task
from support.checks.parts.puzzle.task import board, digits
from support.checks.parts.searches.task import RecordedProblem
from support.checks.worker import errors, importing
from support.checks.worker.plain import plain_number
from support.states import ProblemState, StateProblem

MOST_EXPANSIONS = 100_000


def _limit(calls: int, repeats: int) -> str | None:
    return f"{MOST_EXPANSIONS:,} expansions" if calls - repeats >= MOST_EXPANSIONS else None


def solve(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Run one of the student's searches on their own puzzle."""
    search = importing.need("search", given["search"])
    heuristic = given["heuristic"] and importing.need("eight_puzzle", given["heuristic"])
    states, record = dict[int, ProblemState](), dict[str, Any]()

    def number(state: ProblemState) -> int:
        return id(states.setdefault(id(state), state))  # keeping it, so that its id stays its own

    puzzle = StateProblem(board(given["board"]), board(given["goal"]), heuristic)
    problem = RecordedProblem(puzzle, number, _limit, record)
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
    expanded = [states[key] for key, _ in groupby(record["asked"])]  # asking again at once is free
    counted = len(expanded)
    reported = counted if isinstance(claim, str) else int(claim)
    fewest = len(set(expanded)) if reported < counted else counted
    seen.update(steps=len(path) - 1, calls=len(record["asked"]))
    seen.update(reported=reported, counted=counted, fewest=fewest)


COUNTS = dict.fromkeys(("steps", "reported", "counted", "fewest", "calls"), int)
SOLVE = Task(solve, COUNTS | {"seconds": float})
