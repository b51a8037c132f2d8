"""Runs one search on a problem that records the calls made on it."""

from __future__ import annotations

import reprlib
import sys
import traceback
from collections import deque
from collections.abc import Mapping
from itertools import islice
from typing import Any

from support.checks import Task
from support.checks.worker import errors, importing, watchdog
from support.checks.worker.plain import plain_number
from support.problem import STATISTICS, SearchProblem

MOST_CALLS = 200_000  # so that the record fits in one reply


class Unorderable:
    """A state with == and a hash, and nothing more."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unorderable) and self._name == other._name

    def __hash__(self) -> int:
        return hash(self._name)

    def __repr__(self) -> str:
        return self._name


class Counted(int):
    """A state that counts how often it is looked for. A set hardly ever compares; a list does.

    A heap with ties also asks whether two states are equal, but only to put them in order next.
    """

    comparisons = 0
    _last: tuple[int, int] | None = None  # the pair that the latest comparison counted for
    __hash__ = int.__hash__

    def __eq__(self, other: object) -> bool:
        if (pair := (id(self), id(other))) != Counted._last:
            Counted.comparisons, Counted._last = Counted.comparisons + 1, pair
        return int.__eq__(self, other)

    def __lt__(self, other: int) -> bool:
        if Counted._last == (id(self), id(other)):
            Counted.comparisons, Counted._last = Counted.comparisons - 1, None
        return int.__lt__(self, other)

    def __deepcopy__(self, memo: Any) -> Counted:
        return self


STATE_TYPES: dict[str, Any] = {
    "plain": lambda label: tuple(label) if isinstance(label, list) else label,
    "unorderable": Unorderable,
    "counted": Counted,
}


class CallLog:
    """Notes each request for successors, and the first time each goal is recognised."""

    def __init__(self, seen: dict[str, Any]) -> None:
        self._seen, self._met = seen, set[int]()
        self.asked: list[int] = seen.setdefault("asked", [])
        self._found: list[int] = seen.setdefault("found", [])
        self._found_after: list[int] = seen.setdefault("found_after", [])

    def goal_test(self, number: int, is_goal: bool) -> bool:
        self._seen["tested"] = True
        if is_goal and number not in self._found:
            self._found.append(number)
            self._found_after.append(len(self.asked))
        return is_goal

    def expansion(self, number: int) -> None:
        if not self.asked:
            self._seen["through"] = _plain_callers()
        self.asked.append(number)
        if number not in self._met:
            self._met.add(number)
            watchdog.progress()


class RecordedProblem(SearchProblem[Any]):
    """A case as the student's search meets it."""

    def __init__(self, case: dict[str, Any], seen: dict[str, Any], patience: int) -> None:
        self._case, self._seen, self._log = case, seen, CallLog(seen)
        self._states = [STATE_TYPES[case["state_type"]](label) for label in case["states"]]
        self._numbers = {state: number for number, state in enumerate(self._states)}
        self._goals = set(case["goals"])
        size = len(self._states) + sum(map(len, case["targets"]))
        self._budget = min(patience * (200 + 20 * size), MOST_CALLS)

    def get_start_state(self) -> Any:
        return self._states[self._case["start"]]

    def is_goal_state(self, state: Any) -> bool:
        number = self._numbers.get(state, -1)
        return self._log.goal_test(number, number in self._goals)

    def get_successors(self, state: Any) -> dict[Any, float]:
        number = self._number(state)
        if len(self._log.asked) >= self._budget:
            size = f"a problem of only {len(self._states):,} states"
            raise errors.Stop("runaway", f"{self._budget:,} expansions in {size}")
        self._log.expansion(number)
        targets = map(self._states.__getitem__, self._case["targets"][number])
        return dict(zip(targets, self._case["costs"][number], strict=True))

    def heuristic(self, state: Any) -> Any:
        return self._case["h"][self._number(state)]

    def _number(self, state: Any) -> int:
        try:
            return self._numbers[state]
        except KeyError:
            raise ValueError(f"{reprlib.repr(state)} is not a state of this problem") from None

    def __getattr__(self, name: str) -> Any:
        """Offer what a DirectedGraph happens to have, so that relying on it costs only once."""
        if name not in ("goal_indices", "start_state"):
            raise AttributeError(f"'RecordedProblem' object has no attribute {name!r}")
        self._seen["peeked"] = name
        goals = {self._states[goal] for goal in self._goals}
        return goals if name == "goal_indices" else self.get_start_state()

    def __deepcopy__(self, memo: Any) -> RecordedProblem:
        return self


def _plain_callers() -> list[str]:
    """Name the running functions of the student's that take only one argument."""
    codes = (frame.f_code for frame, _ in islice(traceback.walk_stack(sys._getframe()), 12))
    return [c.co_name[:60] for c in codes if c.co_argcount == 1 and errors.is_theirs(c.co_filename)]


def run(given: dict[str, Any], seen: dict[str, Any]) -> None:
    search = importing.need(*given["function"])
    problem = RecordedProblem(given["case"], seen, given["patience"])
    Counted.comparisons = 0
    result = search(problem, *given["arguments"])
    seen["comparisons"] = Counted.comparisons
    seen.update(plain_result(result, problem._numbers))


SEEN = {
    "asked": [int],
    "found": [int],
    "found_after": [int],
    "tested": (bool, None),
    "comparisons": int,
    "peeked": (str, None),
    "through": ([str], None),
    "alone": (bool, None),
    "not_a_pair": (str, None),
    "not_a_path": (str, None),
    "path": ([(int, str)], None),
    "stats": (dict.fromkeys(STATISTICS, (float, str, None)), None),
}
SEARCH = Task(run, SEEN)


def plain_result(result: Any, numbers: dict[Any, int]) -> dict[str, Any]:
    """Turn (path, stats) into JSON. Whatever is not as promised becomes a short text."""
    if isinstance(result, list) and len(result) <= 100 + 10 * len(numbers):
        path = [_number(state, numbers) for state in result]
        if all(isinstance(item, int) for item in path):
            return {"path": path, "alone": True}
    is_pair = isinstance(result, tuple | list) and len(result) == 2
    if not is_pair or all(isinstance(_number(item, numbers), int) for item in result):
        return {"not_a_pair": reprlib.repr(result)}
    path, stats = result
    plain: dict[str, Any] = {"stats": {}}
    if isinstance(path, list | tuple | deque) and len(path) <= 100 + 10 * len(numbers):
        plain["path"] = [_number(state, numbers) for state in path]
    elif path is not None:
        plain["not_a_path"] = reprlib.repr(path)
    for key in STATISTICS if isinstance(stats, Mapping) else ():
        if key in stats:
            plain["stats"][key] = plain_number(stats[key])
    return plain


def _number(state: Any, numbers: dict[Any, int]) -> int | str:
    try:
        return numbers[state]
    except (KeyError, TypeError):
        return reprlib.repr(state)
