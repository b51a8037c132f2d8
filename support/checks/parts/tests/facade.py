"""The `search`, `more_search` and `eight_puzzle` modules that a student's tests import.

They have only the names of the given files, and look the same in every run. Each function passes
its call on to whichever implementation is current.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from support import InformedProblemState, SearchProblem

SEARCHES = ("bfs", "dfs", "astar")
PUZZLE_FUNCTIONS = ("tiles_out_of_place", "manhattan_distance", "is_solvable")
VARIANTS = ("ucs", "greedy", "weighted_astar", "ida_star")
MODULES = {"search": SEARCHES, "more_search": VARIANTS, "eight_puzzle": PUZZLE_FUNCTIONS}
METHODS = (
    "__init__",
    "__str__",
    "equals",
    "illegal",
    "operatorNames",
    "applyOperators",
    "heuristic",
    "dictkey",
)

# A search that ends takes a few steps for each state and edge that it meets, and no more.
FREE_STEPS, STEPS_PER_EDGE = 2_000, 20


class Endless(BaseException):
    """The implementation used up its step budget."""


class TooEarly(BaseException):
    """Something was called before an implementation was installed."""


class Current:
    """The installed implementation, and the budget of the call in progress."""

    functions: dict[str, Callable[..., Any]] | None = None
    called_too_early = False
    steps = FREE_STEPS


class Metered(SearchProblem[Any]):
    """Adds to the step budget for each state that is expanded for the first time."""

    def __init__(self, problem: SearchProblem[Any]) -> None:
        self._problem, self._met = problem, set[Any]()

    def get_start_state(self) -> Any:
        return self._problem.get_start_state()

    def is_goal_state(self, state: Any) -> bool:
        return self._problem.is_goal_state(state)

    def heuristic(self, state: Any) -> float:
        return self._problem.heuristic(state)

    def get_successors(self, state: Any) -> dict[Any, float]:
        successors, known = self._problem.get_successors(state), len(self._met)
        self._met.add(state)
        Current.steps += (len(self._met) - known) * STEPS_PER_EDGE * (1 + len(successors))
        return successors


def step() -> bool:
    """Every while loop of the grader's implementations calls this."""
    Current.steps -= 1
    if Current.steps < 0:
        raise Endless
    return True


def need_implementation() -> dict[str, Callable[..., Any]]:
    if Current.functions is None:
        Current.called_too_early = True
        raise TooEarly
    return Current.functions


def _forward(name: str, module: str) -> Callable[..., Any]:
    def search(problem: SearchProblem[Any]) -> Any:
        outer, Current.steps = Current.steps, FREE_STEPS  # a heuristic may itself search
        try:
            return need_implementation()[name](Metered(problem))
        finally:
            Current.steps = outer

    def other(*arguments: Any, **keywords: Any) -> Any:
        return need_implementation()[name](*arguments, **keywords)

    function: Any = search if name in SEARCHES else other
    function.__name__ = function.__qualname__ = name
    function.__module__ = module
    return function  # type: ignore[no-any-return]


def create() -> None:
    """Put the modules where `import` finds them first."""
    for module, names in MODULES.items():
        sys.modules[module] = ModuleType(module)
        vars(sys.modules[module]).update({name: _forward(name, module) for name in names})
    members = {name: _forward(name, "eight_puzzle") for name in METHODS}
    board = type("EightPuzzle", (InformedProblemState,), members | {"__module__": "eight_puzzle"})
    vars(sys.modules["eight_puzzle"])["EightPuzzle"] = board
