"""The one budget for trying edits of a part. It is counted in steps, so that results repeat.

A step is a line of the student's code. Other work is charged at what it takes about as long as.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

STEPS = 5_500_000  # for each function that the part marks by itself

TO_LIST = 60  # one edit
TO_COMPILE = 1_200
TO_SCREEN = 1.5  # one step of an edit, whose record we then judge
TO_JUDGE = 3_000  # one case of a whole part
TO_RESTART = 1_000_000  # a worker that an edit has ended


class OutOfTime(Exception):
    """The deadline of the whole grade has come."""


class Overdrawn(Exception):
    """An edited program has run without end, after the budget was spent."""


@dataclass
class Budget:
    on_change: Callable[[float], None] = lambda share: None
    functions: int = 1
    steps: int = 0
    is_binding: bool = False  # whether the work in hand can be given up

    def spend(self, steps: float) -> None:
        self.steps += max(0, int(steps))
        self.on_change(self.steps / (STEPS * self.functions))

    @property
    def is_spent(self) -> bool:
        return self.steps > STEPS * self.functions
