"""Looks into the student's objects and variables, and turns their values into plain data."""

import math
import reprlib
from collections import deque
from collections.abc import Mapping, Set
from numbers import Real
from types import FrameType
from typing import Any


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
