"""Nine problems for you to formulate, each as a SearchProblem.

How to represent a state is up to you. It must be hashable, and contain all that matters for later
moves and nothing else: two states are equal exactly when they describe the same situation.

  - Every move costs 1, unless the problem says otherwise.
  - A goal has successors like any other state.
  - A move that changes nothing may be listed or left out.

We list your states and moves and count them. Your searches are not used.
"""

from collections.abc import Iterable, Sequence

from support import Maze, SearchProblem
from support.grids import Cell


class WaterJugs(SearchProblem):
    """Two jugs start empty. The goal is to have exactly `target` litres in the first.

    A move fills one jug from the tap, empties one, or pours one into the other until the one
    is empty or the other is full.
    """

    def __init__(self, capacities: tuple[int, int] = (4, 3), target: int = 2) -> None:
        raise NotImplementedError

    def get_start_state(self):
        raise NotImplementedError

    def is_goal_state(self, state):
        raise NotImplementedError

    def get_successors(self, state):
        raise NotImplementedError


class Hanoi(SearchProblem):
    """Discs of different sizes start stacked on the first peg. The goal has them all on the last.

    A move takes the top disc of one peg to another peg, but never onto a smaller disc. Which peg
    you call the last is up to you, so long as it is one peg and not the first.
    """

    def __init__(self, discs: int, pegs: int = 3) -> None:
        raise NotImplementedError

    def get_start_state(self):
        raise NotImplementedError

    def is_goal_state(self, state):
        raise NotImplementedError

    def get_successors(self, state):
        raise NotImplementedError


class RiverCrossing(SearchProblem):
    """A farmer, a fox, a goose and a sack of grain must all get to the far bank.

    A move is the farmer rowing across, alone or with one of the others. No move may leave the
    fox with the goose, or the goose with the grain, on the bank where the farmer is not.
    """

    def get_start_state(self):
        raise NotImplementedError

    def is_goal_state(self, state):
        raise NotImplementedError

    def get_successors(self, state):
        raise NotImplementedError


class Queens(SearchProblem):
    """An n by n board starts empty. A goal has n queens on it.

    A move costs 0. It puts a queen in the leftmost empty column, on a square that shares no row
    or diagonal with another queen.
    """

    def __init__(self, n: int = 8) -> None:
        raise NotImplementedError

    def get_start_state(self):
        raise NotImplementedError

    def is_goal_state(self, state):
        raise NotImplementedError

    def get_successors(self, state):
        raise NotImplementedError


class Pancakes(SearchProblem):
    """`order` gives the sizes of a stack of pancakes, all different, from the top down.

    A move turns the top few over together, which reverses their order. In the goal, the sizes
    increase from the top down.
    """

    def __init__(self, order: Sequence[int]) -> None:
        raise NotImplementedError

    def get_start_state(self):
        raise NotImplementedError

    def is_goal_state(self, state):
        raise NotImplementedError

    def get_successors(self, state):
        raise NotImplementedError


class Vacuum(SearchProblem):
    """A vacuum cleaner stands in room `position`, 0 or 1. `dirty[i]` says if room i is dirty.

    It can go left to room 0, go right to room 1, or suck, which cleans the room that it is in.
    A goal has both rooms clean.
    """

    def __init__(self, position: int, dirty: tuple[bool, bool]) -> None:
        raise NotImplementedError

    def get_start_state(self):
        raise NotImplementedError

    def is_goal_state(self, state):
        raise NotImplementedError

    def get_successors(self, state):
        raise NotImplementedError


class SensorlessVacuum(SearchProblem):
    """The same cleaner with the same three moves, but it cannot see its room or any dirt.

    At the start it could be in any of the eight situations. A state is what it knows, and in
    a goal it knows that both rooms are clean.
    """

    def get_start_state(self):
        raise NotImplementedError

    def is_goal_state(self, state):
        raise NotImplementedError

    def get_successors(self, state):
        raise NotImplementedError


class PickupDelivery(SearchProblem):
    """Walk from the maze's start to the cell `pickup`, and then to the maze's one goal.

    Moves and their costs are the maze's own, and go four ways. Entering `pickup`, which is neither
    the start nor the goal, picks the parcel up at no extra cost. You may pass through the goal on
    the way there. Use at most two states for each open cell.

    The heuristic must be consistent, and at least the Manhattan distance of the trip that is
    left: first to `pickup`, if you do not have the parcel yet, and then to the goal.
    """

    def __init__(self, maze: Maze, pickup: Cell) -> None:
        raise NotImplementedError

    def get_start_state(self):
        raise NotImplementedError

    def is_goal_state(self, state):
        raise NotImplementedError

    def get_successors(self, state):
        raise NotImplementedError

    def heuristic(self, state):
        raise NotImplementedError


class EatAllDots(SearchProblem):
    """Walk from the maze's start until every cell in `dots` has been entered, in any order.

    Moves and their costs are the maze's own, and go four ways. No dot lies on the start, and the
    maze's goals do not matter.

    The heuristic must be consistent, and let A* expand fewer states than h = 0 does.
    """

    def __init__(self, maze: Maze, dots: Iterable[Cell]) -> None:
        raise NotImplementedError

    def get_start_state(self):
        raise NotImplementedError

    def is_goal_state(self, state):
        raise NotImplementedError

    def get_successors(self, state):
        raise NotImplementedError

    def heuristic(self, state):
        raise NotImplementedError
