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

# BEGIN HIDDEN
Numbers = tuple[int, ...]
World = tuple[int, tuple[bool, ...]]  # the vacuum's room, and whether each room is dirty


def changed(items: Numbers, index: int, value: int) -> Numbers:
    return (*items[:index], value, *items[index + 1 :])


def manhattan(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def vacuum_outcomes(world: World) -> tuple[World, World, World]:
    """Return what going left, going right and sucking lead to."""
    room, dirty = world
    cleaned = tuple(dirt and where != room for where, dirt in enumerate(dirty))
    return (0, dirty), (1, dirty), (room, cleaned)


# END HIDDEN


# STENCIL: class WaterJugs(SearchProblem):
class WaterJugs(SearchProblem[tuple[int, int]]):  # SOLUTION
    """Two jugs start empty. The goal is to have exactly `target` litres in the first.

    A move fills one jug from the tap, empties one, or pours one into the other until the one
    is empty or the other is full.
    """

    def __init__(self, capacities: tuple[int, int] = (4, 3), target: int = 2) -> None:
        # BEGIN SOLUTION
        self.capacities, self.target = capacities, target

    def get_start_state(self) -> tuple[int, int]:
        return 0, 0

    def is_goal_state(self, state: tuple[int, int]) -> bool:
        return state[0] == self.target

    def get_successors(self, state: tuple[int, int]) -> dict[tuple[int, int], float]:
        (a, b), (full_a, full_b) = state, self.capacities
        to_a, to_b = min(b, full_a - a), min(a, full_b - b)
        poured = [(a + to_a, b - to_a), (a - to_b, b + to_b)]
        return dict.fromkeys([(full_a, b), (a, full_b), (0, b), (a, 0), *poured], 1)
        # END SOLUTION

    # STENCIL: def get_start_state(self):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def is_goal_state(self, state):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def get_successors(self, state):
    # STENCIL:     raise NotImplementedError


# STENCIL: class Hanoi(SearchProblem):
class Hanoi(SearchProblem[Numbers]):  # SOLUTION
    """Discs of different sizes start stacked on the first peg. The goal has them all on the last.

    A move takes the top disc of one peg to another peg, but never onto a smaller disc. Which peg
    you call the last is up to you, so long as it is one peg and not the first.
    """

    def __init__(self, discs: int, pegs: int = 3) -> None:
        # BEGIN SOLUTION
        self.discs, self.pegs = discs, pegs

    def get_start_state(self) -> Numbers:
        return (0,) * self.discs  # the peg of each disc, smallest first

    def is_goal_state(self, state: Numbers) -> bool:
        return all(peg == self.pegs - 1 for peg in state)

    def get_successors(self, state: Numbers) -> dict[Numbers, float]:
        return {
            changed(state, disc, target): 1
            for disc, source in enumerate(state)
            for target in range(self.pegs)
            if source not in state[:disc] and target not in state[: disc + 1]
        }
        # END SOLUTION

    # STENCIL: def get_start_state(self):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def is_goal_state(self, state):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def get_successors(self, state):
    # STENCIL:     raise NotImplementedError


# STENCIL: class RiverCrossing(SearchProblem):
class RiverCrossing(SearchProblem[Numbers]):  # SOLUTION
    """A farmer, a fox, a goose and a sack of grain must all get to the far bank.

    A move is the farmer rowing across, alone or with one of the others. No move may leave the
    fox with the goose, or the goose with the grain, on the bank where the farmer is not.
    """

    # BEGIN HIDDEN
    def get_start_state(self) -> Numbers:
        return 0, 0, 0, 0  # the bank of the farmer, the fox, the goose and the grain

    def is_goal_state(self, state: Numbers) -> bool:
        return all(state)

    def get_successors(self, state: Numbers) -> dict[Numbers, float]:
        far = 1 - state[0]
        alone = changed(state, 0, far)
        trips = [changed(alone, who, far) for who, bank in enumerate(state) if bank != far]
        return {trip: 1 for trip in trips if self.is_safe(*trip)}

    @staticmethod
    def is_safe(farmer: int, fox: int, goose: int, grain: int) -> bool:
        return goose == farmer or goose not in (fox, grain)

    # END HIDDEN
    # STENCIL: def get_start_state(self):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def is_goal_state(self, state):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def get_successors(self, state):
    # STENCIL:     raise NotImplementedError


# STENCIL: class Queens(SearchProblem):
class Queens(SearchProblem[Numbers]):  # SOLUTION
    """An n by n board starts empty. A goal has n queens on it.

    A move costs 0. It puts a queen in the leftmost empty column, on a square that shares no row
    or diagonal with another queen.
    """

    def __init__(self, n: int = 8) -> None:
        # BEGIN SOLUTION
        self.n = n

    def get_start_state(self) -> Numbers:
        return ()  # the row of each queen so far

    def is_goal_state(self, state: Numbers) -> bool:
        return len(state) == self.n

    def get_successors(self, state: Numbers) -> dict[Numbers, float]:
        attacked = {
            row + slope * (len(state) - column)
            for column, row in enumerate(state)
            for slope in (-1, 0, 1)
        }
        return {(*state, row): 0 for row in range(self.n) if row not in attacked}
        # END SOLUTION

    # STENCIL: def get_start_state(self):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def is_goal_state(self, state):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def get_successors(self, state):
    # STENCIL:     raise NotImplementedError


# STENCIL: class Pancakes(SearchProblem):
class Pancakes(SearchProblem[Numbers]):  # SOLUTION
    """`order` gives the sizes of a stack of pancakes, all different, from the top down.

    A move turns the top few over together, which reverses their order. In the goal, the sizes
    increase from the top down.
    """

    def __init__(self, order: Sequence[int]) -> None:
        # BEGIN SOLUTION
        self.order = tuple(order)

    def get_start_state(self) -> Numbers:
        return self.order

    def is_goal_state(self, state: Numbers) -> bool:
        return list(state) == sorted(state)

    def get_successors(self, state: Numbers) -> dict[Numbers, float]:
        return {state[:count][::-1] + state[count:]: 1 for count in range(2, len(state) + 1)}
        # END SOLUTION

    # STENCIL: def get_start_state(self):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def is_goal_state(self, state):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def get_successors(self, state):
    # STENCIL:     raise NotImplementedError


# STENCIL: class Vacuum(SearchProblem):
class Vacuum(SearchProblem[World]):  # SOLUTION
    """A vacuum cleaner stands in room `position`, 0 or 1. `dirty[i]` says if room i is dirty.

    It can go left to room 0, go right to room 1, or suck, which cleans the room that it is in.
    A goal has both rooms clean.
    """

    def __init__(self, position: int, dirty: tuple[bool, bool]) -> None:
        # BEGIN SOLUTION
        self.start = position, tuple(dirty)

    def get_start_state(self) -> World:
        return self.start

    def is_goal_state(self, state: World) -> bool:
        return not any(state[1])

    def get_successors(self, state: World) -> dict[World, float]:
        return dict.fromkeys(vacuum_outcomes(state), 1)
        # END SOLUTION

    # STENCIL: def get_start_state(self):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def is_goal_state(self, state):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def get_successors(self, state):
    # STENCIL:     raise NotImplementedError


# STENCIL: class SensorlessVacuum(SearchProblem):
class SensorlessVacuum(SearchProblem[frozenset[World]]):  # SOLUTION
    """The same cleaner with the same three moves, but it cannot see its room or any dirt.

    At the start it could be in any of the eight situations. A state is what it knows, and in
    a goal it knows that both rooms are clean.
    """

    # BEGIN HIDDEN
    def get_start_state(self) -> frozenset[World]:
        either = (False, True)
        return frozenset((room, (a, b)) for room in (0, 1) for a in either for b in either)

    def is_goal_state(self, state: frozenset[World]) -> bool:
        return not any(any(dirty) for _, dirty in state)

    def get_successors(self, state: frozenset[World]) -> dict[frozenset[World], float]:
        by_move = zip(*map(vacuum_outcomes, state), strict=True)
        return {frozenset(worlds): 1 for worlds in by_move}

    # END HIDDEN
    # STENCIL: def get_start_state(self):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def is_goal_state(self, state):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def get_successors(self, state):
    # STENCIL:     raise NotImplementedError


# STENCIL: class PickupDelivery(SearchProblem):
class PickupDelivery(SearchProblem[tuple[Cell, bool]]):  # SOLUTION
    """Walk from the maze's start to the cell `pickup`, and then to the maze's one goal.

    Moves and their costs are the maze's own, and go four ways. Entering `pickup`, which is neither
    the start nor the goal, picks the parcel up at no extra cost. You may pass through the goal on
    the way there. Use at most two states for each open cell.

    The heuristic must be consistent, and at least the Manhattan distance of the trip that is
    left: first to `pickup`, if you do not have the parcel yet, and then to the goal.
    """

    def __init__(self, maze: Maze, pickup: Cell) -> None:
        # BEGIN SOLUTION
        self.maze, self.pickup = maze, pickup

    def get_start_state(self) -> tuple[Cell, bool]:
        return self.maze.start, self.maze.start == self.pickup

    def is_goal_state(self, state: tuple[Cell, bool]) -> bool:
        cell, carrying = state
        return carrying and self.maze.is_goal_state(cell)

    def get_successors(self, state: tuple[Cell, bool]) -> dict[tuple[Cell, bool], float]:
        cell, carrying = state
        steps = self.maze.get_successors(cell)
        return {(there, carrying or there == self.pickup): steps[there] for there in steps}

    def heuristic(self, state: tuple[Cell, bool]) -> float:
        cell, carrying = state
        via = cell if carrying else self.pickup
        return manhattan(cell, via) + self.maze.heuristic(via)
        # END SOLUTION

    # STENCIL: def get_start_state(self):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def is_goal_state(self, state):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def get_successors(self, state):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def heuristic(self, state):
    # STENCIL:     raise NotImplementedError


# STENCIL: class EatAllDots(SearchProblem):
class EatAllDots(SearchProblem[tuple[Cell, frozenset[Cell]]]):  # SOLUTION
    """Walk from the maze's start until every cell in `dots` has been entered, in any order.

    Moves and their costs are the maze's own, and go four ways. No dot lies on the start, and the
    maze's goals do not matter.

    The heuristic must be consistent, and let A* expand fewer states than h = 0 does.
    """

    def __init__(self, maze: Maze, dots: Iterable[Cell]) -> None:
        # BEGIN SOLUTION
        self.maze, self.dots = maze, frozenset(dots)

    def get_start_state(self) -> tuple[Cell, frozenset[Cell]]:
        return self.maze.start, self.dots - {self.maze.start}

    def is_goal_state(self, state: tuple[Cell, frozenset[Cell]]) -> bool:
        return not state[1]

    def get_successors(
        self, state: tuple[Cell, frozenset[Cell]]
    ) -> dict[tuple[Cell, frozenset[Cell]], float]:
        here, left = state
        return {(cell, left - {cell}): c for cell, c in self.maze.get_successors(here).items()}

    def heuristic(self, state: tuple[Cell, frozenset[Cell]]) -> float:
        """Relax the problem to fetching only the farthest dot, through the walls."""
        here, left = state
        return max((manhattan(here, dot) for dot in left), default=0)
        # END SOLUTION

    # STENCIL: def get_start_state(self):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def is_goal_state(self, state):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def get_successors(self, state):
    # STENCIL:     raise NotImplementedError
    # STENCIL:
    # STENCIL: def heuristic(self, state):
    # STENCIL:     raise NotImplementedError
