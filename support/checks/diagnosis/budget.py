"""The one budget for locating a part's faults. It is counted in steps, so that results repeat.

A step is a line of the student's code. Other work is charged at what it takes about as long as.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

CEILING = 45_000_000
FOR_REPAIRS = 20_000_000  # after which no repair is sought, and the rest is for pricing them
FOR_ONE_FAULT = 14_000_000
#: Until when a fault that has a name and a place is still searched, by how many faults there are.
#: The only one may well be a slip elsewhere. Among many, it is most likely just what it seems.
FOR_NAMED_FAULTS = {1: 9_000_000, 2: 5_000_000}
FOR_A_NAMED_SLIP = 1_500_000  # at least, where there is credit to earn
FOR_A_BETTER_REPAIR = 4_000_000  # than one that mends much, but brings another fault to light

TO_LIST = 60  # one edit
TO_COMPILE = 1_200
TO_JUDGE = 1_200  # one case of a whole part
TO_RESTART = 2_000_000  # a worker that an edit has ended


class OutOfBudget(Exception):
    """The ceiling or the deadline has been reached."""


@dataclass
class Budget:
    on_change: Callable[[float], None] = lambda share: None
    steps: int = 0

    def spend(self, steps: float) -> None:
        self.steps += max(0, int(steps))
        self.on_change(self.steps / CEILING)
        if self.steps > CEILING:
            raise OutOfBudget
