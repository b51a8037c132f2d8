"""The one interface that every search works against."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Generic, TypeVar

State = TypeVar("State", bound=Hashable)

#: What a search returns: the path (None when there is none) and its statistics.
SearchResult = tuple[list[State] | None, dict[str, int]]
#: The keys of those statistics.
STATISTICS = ("path_length", "states_expanded", "max_frontier_size")


class SearchProblem(ABC, Generic[State]):
    """A start state, a goal test and the moves out of each state.

    States are hashable and never None. They may be falsy, like 0 or (), and `<` need not
    work on them.
    """

    @abstractmethod
    def get_start_state(self) -> State:
        """Return the state where every path begins."""

    @abstractmethod
    def is_goal_state(self, state: State) -> bool:
        """Say whether `state` is a goal. A problem may have many goals, or none."""

    @abstractmethod
    def get_successors(self, state: State) -> dict[State, float]:
        """Map each state one move from `state` to the cost of that move, which is at least 0."""

    def heuristic(self, state: State) -> float:
        """Estimate the cost from `state` to the nearest goal."""
        return 0
