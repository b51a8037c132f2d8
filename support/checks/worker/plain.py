"""Looks into the student's objects and variables, and turns their values into plain data."""

import math
import reprlib
from collections import deque
from collections.abc import Iterator, Mapping, Set
from itertools import islice
from numbers import Real
from types import FrameType, FunctionType, ModuleType
from typing import Any

CONTAINERS = (list, deque, set, dict)
MOST_ITEMS = 30  # of a container, that are looked at


def plain_number(value: Any) -> float | str:
    """Return a Python or numpy number as a plain one, and anything else as text."""
    if isinstance(value, Real) and not isinstance(value, bool) and -1e15 < value < 1e15:  # type: ignore[operator]
        return float(value)
    return reprlib.repr(value)


def attributes(value: Any) -> dict[str, Any]:
    """Return what an object holds, in its slots or its __dict__."""
    declared = (vars(base).get("__slots__", ()) for base in type(value).__mro__)
    slots = [name for names in declared for name in ([names] if isinstance(names, str) else names)]
    held = {name: getattr(value, name) for name in slots if hasattr(value, name)}
    held |= getattr(value, "__dict__", {})
    return {name: item for name, item in held.items() if not name.startswith("__")}


def fields(value: Any, with_class: bool = False) -> dict[str, Any]:
    """Open one of the student's objects or classes, without calling any of its methods.

    Functions, modules and our own objects stay closed.
    """
    kind = value if isinstance(value, type) else type(value)
    if isinstance(value, FunctionType | ModuleType) or kind.__module__.startswith("support."):
        return {}
    return (attributes(kind) if with_class else {}) | attributes(value)


def leaves(value: Any, depth: int = 3) -> Iterator[Any]:
    """Yield the strings and numbers that a value is made of."""
    if value is None or type(value) in (str, int, float, bool):
        yield value
    elif depth and not callable(value):
        is_collection = isinstance(value, (*CONTAINERS, tuple))
        parts = value if is_collection else fields(value, with_class=True).values()
        for part in islice(parts, MOST_ITEMS):
            yield from leaves(part, depth - 1)


def mentioned_globals(frame: FrameType) -> dict[str, Any]:
    """Return the variables of its file that a running function mentions."""
    known = frame.f_globals
    return {name: known[name] for name in frame.f_code.co_names if name in known}


def as_literal(value: Any) -> str:
    """Write a value as `ast.literal_eval` reads it. What is not plain data stays unreadable."""
    value = value.tolist() if hasattr(value, "tolist") else value  # from numpy
    if isinstance(value, Mapping):
        pairs = (f"{as_literal(key)}: {as_literal(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | deque | range | tuple | Set):
        items = ", ".join(map(as_literal, value))
        if isinstance(value, tuple):
            return f"({items},)" if len(value) == 1 else f"({items})"
        if isinstance(value, Set):
            return "{" + items + "}" if value else "set()"
        return f"[{items}]"
    if isinstance(value, float) and math.isinf(value):
        return "1e999" if value > 0 else "-1e999"
    return repr(value)
