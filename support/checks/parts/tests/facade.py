"""The `search`, `more_search` and `eight_puzzle` modules that a student's tests import.

They have only the names of the given files, and look the same in every run. Each function passes
its call on to the current implementation: one of the grader's, or locally the student's own.
"""

from __future__ import annotations

import marshal
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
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


def _functions() -> dict[str, Callable[..., Any]]:
    if Current.functions is None:
        Current.called_too_early = True
        raise TooEarly
    return Current.functions


def _forward(name: str, module: str) -> Callable[..., Any]:
    def search(problem: SearchProblem[Any]) -> Any:
        outer, Current.steps = Current.steps, FREE_STEPS  # a heuristic may itself search
        try:
            return _functions()[name](Metered(problem))
        finally:
            Current.steps = outer

    def other(*arguments: Any, **keywords: Any) -> Any:
        return _functions()[name](*arguments, **keywords)

    function: Any = search if name in SEARCHES else other
    function.__name__ = function.__qualname__ = name
    function.__module__ = module
    return function  # type: ignore[no-any-return]


def _from_own_part(module: str, names: Sequence[str], name: str) -> Any:
    if name not in names:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    _functions()  # raises if nothing is installed yet
    return getattr(sys.modules[f"our {module}"], name)


def _add_module(module: str, **members: Any) -> dict[str, Any]:
    sys.modules[module] = ModuleType(module)
    vars(sys.modules[module]).update(members)
    return vars(sys.modules[module])


def create(own_parts: Mapping[str, Sequence[str]]) -> type:
    """Put the modules where `import` finds them first, and return their EightPuzzle.

    `own_parts` gives the modules of the course's own parts, with the names that each offers.
    """
    for module, names in MODULES.items():
        _add_module(module, **{name: _forward(name, module) for name in names})
    for module, offered in own_parts.items():
        _add_module(module, __all__=offered, __getattr__=partial(_from_own_part, module, offered))
    members = {name: _forward(name, "eight_puzzle") for name in METHODS}
    board = type("EightPuzzle", (InformedProblemState,), members | {"__module__": "eight_puzzle"})
    vars(sys.modules["eight_puzzle"])["EightPuzzle"] = board
    return board


def install(bytecode: str) -> None:
    """Make one of the grader's implementations current. It has no source, docstrings or name.

    It comes as a marshalled dict of lists of code. The keys are each search, "puzzle", "variants",
    and the files of the course's own parts.
    """
    spaces: dict[str, dict[str, Any]] = {}
    for key, pieces in marshal.loads(bytes.fromhex(bytecode)).items():
        is_own = key.endswith(".py")
        space: dict[str, Any] = {"__name__": "implementation"}
        if is_own:
            space = _add_module(f"our {key.removesuffix('.py')}")
        space["_step"] = (lambda: True) if is_own or key == "variants" else step
        for code in pieces:
            exec(code, space)
        spaces[key] = space
    puzzle = spaces["puzzle"]
    Current.functions = {name: spaces[name][name] for name in SEARCHES}
    Current.functions |= {name: spaces["variants"][name] for name in VARIANTS}
    Current.functions |= {name: puzzle[name] for name in PUZZLE_FUNCTIONS}
    Current.functions |= {name: getattr(puzzle["EightPuzzle"], name) for name in METHODS}
    puzzle["EightPuzzle"] = vars(sys.modules["eight_puzzle"])["EightPuzzle"]
