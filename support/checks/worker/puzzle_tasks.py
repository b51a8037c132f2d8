"""Calls the student's eight puzzle. Boards come and go as strings of nine digits."""

from __future__ import annotations

import reprlib
import time
from numbers import Integral
from typing import Any

from support.boards import as_board
from support.checks.worker import importing, troubles, watchdog
from support.checks.worker.search_task import plain_number
from support.states import InformedProblemState, ProblemState, StateProblem

MOST_RESULTS = 40
MOST_EXPANSIONS = 100_000


def board(digits: str) -> Any:
    return importing.need("eight_puzzle", "EightPuzzle")([int(digit) for digit in digits])


def digits(state: Any) -> str:
    tiles = list(state.tiles)
    proper = len(tiles) == 9 and all(isinstance(t, Integral) and t in range(9) for t in tiles)
    return as_board(tiles) if proper else reprlib.repr(state.tiles)


def results(state: Any) -> list[Any]:
    returned = state.applyOperators()
    found = list(returned) if hasattr(returned, "__iter__") else [None]
    if not all(hasattr(result, "illegal") for result in found):
        shown = reprlib.repr(returned)
        raise troubles.Stop("wrong-type", f"applyOperators() gave {shown}, not a list of boards")
    return found[:MOST_RESULTS]


def legal(state: Any) -> list[Any]:
    return [result for result in results(state) if not result.illegal()]


def moves(given: dict[str, Any], seen: dict[str, Any]) -> None:
    state = board(given["board"])
    seen["illegal"] = bool(state.illegal())
    moved = legal(state)
    seen["moved"], seen["after"] = [digits(result) for result in moved], digits(state)
    for result, text in zip(moved, seen["moved"], strict=True):
        if text.isdecimal() and seen["after"] == given["board"]:
            try:
                anew = {digits(onward) for onward in legal(board(text))}
            except Exception:
                continue  # that square has a board of its own to show this on
            if anew != {digits(onward) for onward in legal(result)}:
                seen["stale"] = text


def names(given: dict[str, Any], seen: dict[str, Any]) -> None:
    state = board(given["board"])
    named = list(state.operatorNames() or [])
    count = len(results(state))
    if digits(state) == given["board"]:  # applyOperators() may be where the names get made
        named = max(named, list(state.operatorNames() or []), key=lambda x: len(x) == count)
    seen.update(results=count, names=len(named), text=all(isinstance(x, str) for x in named))


def equality(given: dict[str, Any], seen: dict[str, Any]) -> None:
    text, state = given["board"], board(given["board"])
    seen["inherits"] = isinstance(state, InformedProblemState)
    pairs = [(state, other, other == text) for other in (text, *given["unlike"])]
    try:
        made = [result for result in legal(board(text)) if digits(result).isdecimal()]
    except (Exception, troubles.Stop):
        made = []  # the moves have their own check
    pairs += [(result, digits(result), True) for result in made]
    seen["pairs"] = [_compare(*pair) for pair in pairs] if seen["inherits"] else []


def _compare(one: Any, text: str, same: bool) -> dict[str, Any]:
    other = board(text)
    return {
        "other": text,
        "same": same,
        "equals": bool(one.equals(other)),
        "eq": bool(one == other),
        "key": bool(one.dictkey() == other.dictkey()),
        "hash": None if one.__hash__ is None else hash(one) == hash(other),
    }


def values(given: dict[str, Any], seen: dict[str, Any]) -> None:
    name, state = given["function"], board(given["board"])
    call = type(state).heuristic if name == "heuristic" else importing.need("eight_puzzle", name)
    seen["values"], seen["changed"] = [], False
    for text in given["goals"]:
        value = call(state, goal := board(text))
        is_truth = type(value).__name__ in ("bool", "bool_")  # numpy has its own
        seen["values"].append(bool(value) if is_truth else plain_number(value))
        seen["changed"] = (digits(state), digits(goal)) != (given["board"], text)
        if seen["changed"]:
            return


class CountedProblem(StateProblem):
    expansions = 0
    _last: ProblemState | None = None

    def get_successors(self, state: ProblemState) -> dict[Any, float]:
        if state is not self._last:
            self._last, self.expansions = state, self.expansions + 1
            watchdog.progress()
        if self.expansions > MOST_EXPANSIONS:
            raise troubles.Stop("runaway", f"{MOST_EXPANSIONS:,} expansions")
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
        raise troubles.Stop("wrong-type", f"{given['search']} gave no path from board to goal")
    reported = plain_number(stats.get("states_expanded") if isinstance(stats, dict) else None)
    seen.update(steps=len(path) - 1, counted=problem.expansions)
    seen["reported"] = problem.expansions if isinstance(reported, str) else int(reported)
