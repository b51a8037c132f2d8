"""States that know their own moves, and the adapter that lets a search use them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from support.problem import SearchProblem


class ProblemState:
    """One situation in a puzzle. Subclasses write every method but `dictkey`.

    `==` comes from `equals` and the hash from `dictkey`, so equal states must have equal keys.
    """

    def equals(self, other: Any) -> bool:
        """Say whether `other` is the same situation."""
        raise NotImplementedError("equals")

    def illegal(self) -> bool:
        """Say whether this state breaks the rules. Searches never enter an illegal state."""
        raise NotImplementedError("illegal")

    def operatorNames(self) -> list[str]:
        """Name the moves: `operatorNames()[i]` leads to `applyOperators()[i]`."""
        raise NotImplementedError("operatorNames")

    def applyOperators(self) -> Sequence[ProblemState]:
        """Return the state after each move, leaving this one as it is."""
        raise NotImplementedError("applyOperators")

    def __str__(self) -> str:
        raise NotImplementedError("__str__")

    def dictkey(self) -> Hashable:
        """Return a value that identifies this state in sets and dicts."""
        return str(self)

    def __eq__(self, other: object) -> bool:
        related = isinstance(other, type(self)) or isinstance(self, type(other))
        return bool(related and isinstance(other, ProblemState) and self.equals(other))

    def __hash__(self) -> int:
        return hash(self.dictkey())

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"


class InformedProblemState(ProblemState):
    """A state that can also estimate its distance from a goal."""

    def heuristic(self, goal: Any) -> float:
        """Estimate the number of moves from this state to `goal`."""
        raise NotImplementedError("heuristic")


class StateProblem(SearchProblem[Any]):
    """The problem of getting from one ProblemState to another, at a cost of 1 a move.

    `heuristic` is a function of (state, goal). Without one, an InformedProblemState uses its own.
    """

    def __init__(
        self,
        start: ProblemState,
        goal: ProblemState,
        heuristic: Callable[[Any, Any], float] | None = None,
    ) -> None:
        for role, state in (("start", start), ("goal", goal)):
            if not isinstance(state, ProblemState):
                raise TypeError(f"the {role} must be a ProblemState, not {state!r}")
        if heuristic is not None and not callable(heuristic):
            raise TypeError(f"the heuristic must be a function of (state, goal), not {heuristic!r}")
        self.start, self.goal, self._heuristic = start, goal, heuristic

    def get_start_state(self) -> Any:
        return self.start

    def is_goal_state(self, state: ProblemState) -> bool:
        return bool(state.equals(self.goal))

    def get_successors(self, state: ProblemState) -> dict[Any, float]:
        """Leave out the moves that are illegal or change nothing."""
        moved = state.applyOperators()
        return {after: 1 for after in moved if not after.illegal() and not after.equals(state)}

    def heuristic(self, state: ProblemState) -> float:
        if self._heuristic is not None:
            return self._heuristic(state, self.goal)
        return state.heuristic(self.goal) if isinstance(state, InformedProblemState) else 0
