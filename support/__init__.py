"""The problems your searches run on. Do not edit this package: grading uses our copy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from support.graph import DirectedGraph
from support.problem import SearchProblem, SearchResult, State
from support.states import InformedProblemState, ProblemState, StateProblem

if TYPE_CHECKING:
    from support.audit import audit_heuristic
    from support.maze import Maze
    from support.roads import romania

__all__ = [
    "DirectedGraph",
    "InformedProblemState",
    "Maze",
    "ProblemState",
    "SearchProblem",
    "SearchResult",
    "State",
    "StateProblem",
    "audit_heuristic",
    "romania",
]

# Imported on first use: numpy alone takes longer to load than a hundred cases take to check.
_ON_DEMAND = {"Maze": "maze", "audit_heuristic": "audit", "romania": "roads"}


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'support' has no attribute {name!r}")
    return getattr(import_module(f"support.{_ON_DEMAND[name]}"), name)
