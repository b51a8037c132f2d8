"""Makes an implementation behave differently, and leaves it as right or as wrong as it was.

This text is added to the implementation's own, and compiled with it.
"""

from collections.abc import Callable, Iterable
from typing import Any


def shuffled(items: Iterable[Any], *seed: int) -> list[Any]:
    numbered = sorted(enumerate(items), key=lambda pair: hash((pair[0], *seed, pair[0])) % 1009)
    return [item for _, item in numbered]


class Shuffling:
    """A problem that lists the same successors in another order."""

    def __init__(self, problem: Any, seed: int) -> None:
        self.problem, self.seed, self.calls = problem, seed, 0

    def get_successors(self, state: Any) -> dict[Any, float]:
        self.calls += 1
        return dict(shuffled(self.problem.get_successors(state).items(), self.seed, self.calls))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.problem, name)


def disguise_search(search: Callable[[Any], Any], seed: int) -> Callable[[Any], Any]:
    return lambda problem: search(Shuffling(problem, seed))


def disguise_puzzle(board: Any, seed: int) -> Any:
    moves, names, draw = board.applyOperators, board.operatorNames, board.__str__
    board.applyOperators = lambda self: shuffled(moves(self), seed)
    board.operatorNames = lambda self: [name + "'" * seed for name in shuffled(names(self), seed)]
    board.__str__ = lambda self: draw(self) + "." * seed
    return board
