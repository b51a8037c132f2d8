"""Runs in the worker: lists the states and moves of one of the student's problems."""

from __future__ import annotations

import ast
import math
from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from typing import Any, Literal

import support
from support.checks import Task
from support.checks.text import shortened
from support.checks.worker import errors, importing, watchdog
from support.checks.worker.plain import attributes
from support.distances import all_edges
from support.problem import SearchProblem

MOST_MOVES = 30_000
MOST_ITEMS = 8  # of one state
NAME_CHARACTERS = 250_000  # shared among the states, so that their names fit in one reply
HUGE = 1e15  # stands for anything larger, as JSON has no infinity
Extra = Literal["h", "views"] | None  # what to work out for each state, besides its moves


class ListedProblem(SearchProblem[Any]):
    """Checks and keeps the moves that a problem gives, until there are too many."""

    def __init__(self, problem: SearchProblem[Any]) -> None:
        self.problem, self.moves = problem, 0
        self.edges: dict[Any, dict[Any, float]] = {}

    def get_start_state(self) -> Any:
        start = self.problem.get_start_state()
        if start is None:
            raise errors.Stop("wrong-type", "get_start_state gave None")
        return start

    def is_goal_state(self, state: Any) -> bool:
        return bool(self.problem.is_goal_state(state))

    def get_successors(self, state: Any) -> dict[Any, float]:
        if self.moves > MOST_MOVES:
            return {}
        watchdog.progress()
        found = self.problem.get_successors(state)
        if not isinstance(found, Mapping):
            shown = f"{show(found)}, not a dict from each successor to its cost"
            raise errors.Stop("wrong-type", f"get_successors({show(state)}) gave {shown}")
        self.moves += len(found)
        self.edges[state] = {target: amount(cost, "a cost") for target, cost in found.items()}
        return self.edges[state]


def amount(value: Any, role: str) -> float:
    if isinstance(value, Real) and 0 <= float(value) < math.inf:
        return min(float(value), HUGE)
    raise errors.Stop("wrong-type", f"{role} was {show(value)}, not a finite number of 0 or more")


def estimate(value: Any) -> float:
    """Infinity is a fair estimate for a dead end."""
    is_infinite = isinstance(value, Real) and float(value) == math.inf
    return HUGE if is_infinite else amount(value, "an estimate")


def show(state: Any, longest: int = 110) -> str:
    text = repr(state)
    return shortened(repr(items(state)) if " object at 0x" in text else text, longest)


def items(state: Any) -> tuple[Any, ...]:
    if isinstance(state, tuple):
        return state
    return tuple(attributes(state).values()) or (state,)


def views(states: list[Any]) -> dict[str, list[int]]:
    """For each way of forgetting something about a state, say which states become the same."""

    def unordered(item: Any) -> Any:
        return sorted(map(repr, item)) if isinstance(item, tuple | list) else item

    rows = [items(state) for state in states]
    keys: dict[str, list[Any]] = {"identity": rows, "order": [unordered(row) for row in rows]}
    for i in range(min(MOST_ITEMS, *map(len, rows))):
        keys[f"order {i}"] = [(row[:i], unordered(row[i]), row[i + 1 :]) for row in rows]
        keys[f"item {i}"] = [(row[:i], row[i + 1 :]) for row in rows]
    found = {}
    for name, column in keys.items():
        first: dict[Any, int] = {}
        found[name] = [first.setdefault(frozen(key), number) for number, key in enumerate(column)]
    return found


def frozen(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(map(frozen, value))
    return frozenset(value) if isinstance(value, set) else value


def build(kind: Any, arguments: list[Any]) -> Any:
    """Make one of our nine problems from JSON, in which a text is a maze and a list is a tuple."""
    made = (support.Maze.from_text(x) if isinstance(x, str) else frozen(x) for x in arguments)
    return kind(*made)


def describe(problem: SearchProblem[Any], limit: int, extra: Extra) -> dict[str, Any]:
    """Number the states from the start outwards. Those past the limit get only a number."""
    listing = ListedProblem(problem)
    all_edges(listing, limit)
    states = list(listing.edges)
    numbers = {state: number for number, state in enumerate(states)}
    moves = listing.edges.values()
    seen: dict[str, Any] = {
        "targets": [[numbers.setdefault(state, len(numbers)) for state in out] for out in moves],
        "costs": [list(out.values()) for out in moves],
        "goals": [numbers[state] for state in states if listing.is_goal_state(state)],
        "names": [show(state, max(110, NAME_CHARACTERS // len(states))) for state in states],
        "h": [estimate(problem.heuristic(state)) for state in states if extra == "h"],
        "views": [],
    }
    if extra == "views":
        with suppress(TypeError):  # an item is not hashable, so there is no telling
            seen["views"] = [{"name": name, "same": same} for name, same in views(states).items()]
    return seen


def explore(given: dict[str, Any], seen: dict[str, Any]) -> None:
    kind = importing.need(given["module"], given["name"])
    arguments = ast.literal_eval(given["arguments"])
    problem = build(kind, arguments) if given["is_ours"] else kind(*arguments)
    seen.update(describe(problem, given["limit"], given["extra"]))


SEEN = {
    "targets": [[int]],
    "costs": [[float]],
    "goals": [int],
    "names": [str],
    "h": [float],
    "views": [{"name": str, "same": [int]}],
}
EXPLORE = Task(explore, SEEN)
