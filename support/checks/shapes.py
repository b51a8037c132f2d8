"""Checks that JSON from a worker has the shape that we are about to rely on."""

import reprlib
from itertools import repeat
from typing import Any

#: What to call a value of each type, in a message.
KINDS: dict[type, str] = {
    bool: "True or False",
    int: "a number",
    float: "a number",
    str: "a string",
    list: "a list",
    tuple: "a tuple",
    set: "a set",
    dict: "a dict",
    type(None): "None",
}


def fits(value: Any, shape: Any) -> bool:
    """Say whether `value` has `shape`.

    A shape is None, bool, int, float, str, [shape] for a list, {key: shape} for a dict with those
    keys, or a tuple of alternatives. A key whose shape allows None may be absent.

    >>> fits({"path": [0, 2]}, {"path": [int], "note": (str, None)})
    True
    """
    kind, form = type(value), type(shape)
    if shape is int or shape is float:
        return (kind is int or kind is shape) and abs(value) < 1e18  # which rules out nan too
    if form is tuple:
        return (value is None and None in shape) or any(map(fits, repeat(value), shape))
    if form is list:
        if kind is list and set(map(type, value)) == {int}:
            value = [min(value), max(value)]  # if these fit, so does every int between
        return kind is list and all(map(fits, value, repeat(shape[0])))
    if form is dict:
        return kind is dict and all(map(fits, map(value.get, shape), shape.values()))
    return value is None if shape is None else kind is shape


def misfit(value: Any, shape: Any) -> str:
    """Word the first thing in `value` that keeps it from having `shape`.

    >>> misfit({"area": None}, {"area": float})
    'Expected a number, got None'
    """
    if type(value) is type(shape) is dict:
        return next(misfit(value.get(k), s) for k, s in shape.items() if not fits(value.get(k), s))
    if type(value) is type(shape) is list:
        return next(misfit(item, shape[0]) for item in value if not fits(item, shape[0]))
    options = shape if type(shape) is tuple else (shape,)
    names = (KINDS[each if type(each) is type else type(each)] for each in options)
    wanted = "a whole number" if shape is int else " or ".join(dict.fromkeys(names))
    return f"Expected {wanted}, got {reprlib.repr(value)}"
