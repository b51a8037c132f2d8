"""Checks that JSON from a worker has the shape that we are about to rely on."""

from itertools import repeat
from typing import Any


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
