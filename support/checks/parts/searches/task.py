"""Runs in the worker: a search on a problem that records its calls, or on a very large one."""

from __future__ import annotations

import reprlib
import sys
import traceback
from collections import deque
from collections.abc import Callable, Mapping
from itertools import count, islice
from types import CodeType
from typing import Any

from support.checks import Task
from support.checks.parsing import compile_quietly
from support.checks.source import read_source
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


class RecordedProblem(SearchProblem[Any]):
    """Passes a search's calls on to `problem`, and notes them in `seen`.

    A state is noted as its `number`. Before each request for successors, `limit` is told how many
    there have been, and how many of them asked about the same state again straight away. If that
    is too many, it returns the amount in words, and the search is stopped.
    """

    def __init__(
        self,
        problem: SearchProblem[Any],
        number: Callable[[Any], int],
        limit: Callable[[int, int], str | None],
        seen: dict[str, Any],
    ) -> None:
        self._problem, self._number, self._limit, self._seen = problem, number, limit, seen
        self._asked: list[int] = seen.setdefault("asked", [])
        self._met, self._repeats = set[int](), 0
        seen.update(found=[], found_after=[])

    def get_start_state(self) -> Any:
        return self._problem.get_start_state()

    def is_goal_state(self, state: Any) -> bool:
        is_goal = self._problem.is_goal_state(state)
        self._seen["tested"] = True
        if is_goal and (number := self._number(state)) not in self._seen["found"]:
            self._seen["found"].append(number)
            self._seen["found_after"].append(len(self._asked))
        return is_goal

    def get_successors(self, state: Any) -> dict[Any, float]:
        number, asked = self._number(state), self._asked
        if too_many := self._limit(len(asked), self._repeats):
            raise errors.Stop("runaway", too_many)
        if not asked:
            self._seen["through"] = _callers_of_one_argument()
        elif asked[-1] == number:
            self._repeats += 1
        asked.append(number)
        if number not in self._met:
            self._met.add(number)
            watchdog.progress()
        return self._problem.get_successors(state)

    def heuristic(self, state: Any) -> Any:
        return self._problem.heuristic(state)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._problem, name):
            raise AttributeError(f"'RecordedProblem' object has no attribute {name!r}")
        return getattr(self._problem, name)

    def __deepcopy__(self, memo: Any) -> RecordedProblem:
        return self


class StateNumbers(dict[Any, int]):
    def __missing__(self, state: Any) -> int:
        raise ValueError(f"{reprlib.repr(state)} is not a state of this problem")


class CaseProblem(SearchProblem[Any]):
    """The problem that `Case.to_json` describes."""

    def __init__(self, case: dict[str, Any], numbers: StateNumbers, seen: dict[str, Any]) -> None:
        self._case, self._numbers, self._seen = case, numbers, seen
        self._states, self._goals = list(numbers), set(case["goals"])

    def get_start_state(self) -> Any:
        return self._states[self._case["start"]]

    def is_goal_state(self, state: Any) -> bool:
        return self._numbers.get(state) in self._goals

    def get_successors(self, state: Any) -> dict[Any, float]:
        number = self._numbers[state]
        targets = map(self._states.__getitem__, self._case["targets"][number])
        return dict(zip(targets, self._case["costs"][number], strict=True))

    def heuristic(self, state: Any) -> Any:
        return self._case["h"][self._numbers[state]]

    def __getattr__(self, name: str) -> Any:
        """Offer what a DirectedGraph happens to have, so that relying on it fails one check."""
        if name not in ("goal_indices", "start_state"):
            raise AttributeError(name)
        self._seen["peeked"] = name
        goals = {self._states[goal] for goal in self._goals}
        return goals if name == "goal_indices" else self.get_start_state()


def _callers_of_one_argument() -> list[str]:
    """Name the running functions of the student's that take only one argument."""
    codes = (frame.f_code for frame, _ in islice(traceback.walk_stack(sys._getframe()), 11))
    return [c.co_name[:60] for c in codes if c.co_argcount == 1 and errors.is_theirs(c.co_filename)]


def run(given: dict[str, Any], seen: dict[str, Any]) -> None:
    search, case = importing.need(*given["function"]), given["case"]
    states = map(STATE_TYPES[case["state_type"]], case["states"])
    numbers = StateNumbers(zip(states, count()))
    size = len(numbers) + sum(map(len, case["targets"]))
    most = min(given["patience"] * (200 + 20 * size), MOST_CALLS)

    def limit(calls: int, repeats: int) -> str | None:
        if calls < most:
            return None
        return f"{most:,} expansions in a problem of only {len(numbers):,} states"

    problem = RecordedProblem(CaseProblem(case, numbers, seen), numbers.__getitem__, limit, seen)
    Counted.comparisons = 0
    result = search(problem, *given["arguments"])
    seen["comparisons"] = Counted.comparisons
    seen.update(plain_result(result, numbers))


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

    def is_state(item: Any) -> bool:
        # A list or dict is never one, and describing it would take time.
        return not isinstance(item, list | dict) and isinstance(_number(item, numbers), int)

    longest = 100 + 10 * len(numbers)
    if isinstance(result, list) and len(result) <= longest and all(map(is_state, result)):
        return {"path": [numbers[state] for state in result], "alone": True}
    if not isinstance(result, tuple | list) or len(result) != 2 or all(map(is_state, result)):
        return {"not_a_pair": reprlib.repr(result)}
    path, stats = result
    plain: dict[str, Any] = {"stats": {}}
    if isinstance(path, list | tuple | deque) and len(path) <= longest:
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
    except (KeyError, ValueError, TypeError):
        return reprlib.repr(state)


# Few states wait at once and no path is long, so only the amount of work is unusual.
CORRIDORS, LENGTH = 150, 200
STATES = 1 + CORRIDORS * LENGTH
START, GOAL = 1, STATES + 1
LARGE = 100  # a number in the code that could be a limit


class Corridors(SearchProblem[int]):
    """Corridors lead from the start. The goal lies behind whichever state is expanded last."""

    def __init__(self) -> None:
        self.expanded: dict[int, None] = {}
        self.last = 0

    def get_start_state(self) -> int:
        return START

    def is_goal_state(self, state: int) -> bool:
        return state == GOAL

    def get_successors(self, state: int) -> dict[int, float]:
        self.expanded[state] = None
        if state == START:
            return dict.fromkeys(range(2, 2 + CORRIDORS), 1)
        if state + CORRIDORS <= STATES:
            return {state + CORRIDORS: 1}
        self.last = self.last or state * (len(self.expanded) == STATES)
        return {GOAL: 1} if state == self.last else {}


def exhaust(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """See whether a search has a limit of its own. Only its expansions are counted, for speed."""
    problem, search = Corridors(), importing.need(*given["function"])
    seen["spared"] = not any(_could_set_a_bound(path) for _, path in errors.loaded_files())
    try:
        if not seen["spared"]:
            search(problem, *given["arguments"])
    finally:
        seen["expanded"] = len(problem.expanded)


def _could_set_a_bound(path: str) -> bool:
    """Most code holds no large number, and is spared the trial."""
    try:
        return _has_large_number(compile_quietly(read_source(path), path))
    except (OSError, ValueError, SyntaxError):
        return True


def _has_large_number(value: object) -> bool:
    """The compiler has already worked out such constants as 10**4."""
    if isinstance(value, CodeType):
        works_one_out = not {"pow", "getrecursionlimit"}.isdisjoint(value.co_names)
        return works_one_out or _has_large_number(value.co_consts)
    if isinstance(value, tuple):
        return any(map(_has_large_number, value))
    return isinstance(value, int | float) and abs(value) >= LARGE


EXHAUST = Task(exhaust, {"expanded": int, "spared": bool})
