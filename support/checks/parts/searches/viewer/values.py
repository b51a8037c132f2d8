"""Writes a student's variables as short texts, with states by name. Runs in the worker."""

from __future__ import annotations

import queue
from collections import deque
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import islice
from numbers import Real
from types import ModuleType
from typing import Any

from support.checks.parts.puzzle.task import digits
from support.checks.parts.searches.task import Unorderable
from support.checks.worker import plain
from support.problem import SearchProblem
from support.states import ProblemState

FIRST, LAST = 12, 8  # the items that are kept of a large container
INNER_ITEMS = 6
MOST_FIELDS = 10
LEVELS = 2  # of containers and objects within an item
LONGEST = 120  # characters, beyond which a value is written with fewer levels
GAP = "..."
BRACKETS = {list: "[]", tuple: "()", deque: "[]", set: "{}", frozenset: "{}", dict: "{}"}


def is_data(value: Any) -> bool:
    """Say whether `value` is worth a row: not the problem, a function, a class or a module."""
    tooling = type(value).__module__ == "typing" or isinstance(value, ModuleType | SearchProblem)
    return not tooling and not callable(value)


class Writer:
    def __init__(self, names: Collection[str]) -> None:
        self._names = names  # the states that are strings, which go without quotes

    def rows(self, name: str, value: Any) -> list[list[str]]:
        """Return [name, kind, item, ...] for a variable, or for each field of one that holds a
        container, such as a queue of the student's own.
        """
        fields = {} if isinstance(value, ProblemState) else _fields(value)
        if isinstance(value, queue.Queue) or not any(map(_is_store, fields.values())):
            return [[name, *self._cells(value)]]
        rows = ([f"{name}.{key}", *self._cells(item)] for key, item in fields.items())
        return [*islice(rows, MOST_FIELDS), *[[name, "", GAP]] * (len(fields) > MOST_FIELDS)]

    def _cells(self, value: Any) -> list[str]:
        kind = type(value).__name__
        if isinstance(value, queue.Queue):
            value = value.queue
        if not _is_store(value):
            return ["", self._fitted(value, LEVELS + 1, 2 * LONGEST)]
        return [f"{kind} of {len(value):,}", *self._items(value, FIRST, LAST, self._fitted)]

    def _fitted(self, value: Any, levels: int = LEVELS, longest: int = LONGEST) -> str:
        """Leave out what is nested deepest until it is short, so that no number is ever cut."""
        while len(text := self.text(value, levels)) > longest and levels > 1:
            levels -= 1
        return text

    def _items(self, store: Any, first: int, last: int, text: Callable[[Any], str]) -> list[str]:
        def pair(item: Any) -> str:
            return f"{text(item[0])}: {text(item[1])}"

        write = text
        if isinstance(store, dict):
            store, write = dict.items(store), pair
        elif isinstance(store, set | frozenset):
            shown = sorted(map(write, islice(store, first + last)))
            return shown + [GAP] * (len(store) > len(shown))
        if len(store) <= first + last:
            return [*map(write, store)]
        tail: Iterable[Any] = reversed([*islice(reversed(store), last)])
        return [*map(write, islice(store, first)), GAP, *map(write, tail)]

    def text(self, value: Any, levels: int) -> str:
        if isinstance(value, str):
            quoted = repr(value[:LONGEST]) + GAP * (len(value) > LONGEST)
            return value if value in self._names else quoted
        if value is None or isinstance(value, bool | Unorderable):
            return repr(value)
        if isinstance(value, int):
            return int.__repr__(value) if int.bit_length(value) < 200 else "a huge int"
        if isinstance(value, float | Real):
            return f"{float(value):.10g}"
        if isinstance(value, ProblemState) and hasattr(value, "tiles"):
            return digits(value)
        if type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int:
            return str(value)  # a cell of a maze, at whatever depth
        if fields := _fields(value):
            kept = islice(fields.items(), MOST_FIELDS if levels > 0 else int(levels == 0))
            inner = [f"{key}={self.text(item, levels - 1)}" for key, item in kept]
            inner += [GAP] * (len(fields) > len(inner))
            return f"{type(value).__name__}({', '.join(inner)})"
        for kind, ends in BRACKETS.items():
            if isinstance(value, kind):
                write = partial(self.text, levels=levels - 1)
                items = self._items(value, INNER_ITEMS - 2, 2, write) if levels > 0 else [GAP]
                comma = "," * (kind is tuple and len(value) == 1)
                return f"{ends[0]}{', '.join(items) if value else ''}{comma}{ends[1]}"
        if type(value).__module__ == "itertools" or type(value).__name__ in ("range", "ndarray"):
            return repr(value)
        return f"<{type(value).__name__}>"


def _is_store(value: Any) -> bool:
    return isinstance(value, (*plain.CONTAINERS, frozenset))


def _fields(value: Any) -> dict[str, Any]:
    """Return the attributes of an object or a named tuple, with its own values before its links."""
    if isinstance(value, str | int | float) or _is_store(value) or not is_data(value):
        return {}

    def is_link(item: Any) -> bool:  # to other nodes, as a parent or a list of states is
        return item is None or _is_store(item) or type(item) is type(value)

    fields = plain.fields(value)
    if isinstance(value, tuple):
        fields = dict(zip(getattr(type(value), "_fields", ()), value, strict=False))
    shown = [(key, item) for key, item in fields.items() if is_data(item)]
    return dict(sorted(shown, key=lambda field: is_link(field[1])))
