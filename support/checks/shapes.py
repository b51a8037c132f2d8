"""Checks that JSON from a worker has the shape that we are about to rely on."""

from typing import Any


def fits(value: Any, shape: Any) -> bool:
    """Say whether `value` has `shape`.

    A shape is None, bool, int, float, str, a range of ints, [shape] for a list, {key: shape} for a
    dict with those keys, or a tuple of alternatives. A key whose shape allows None may be absent.

    >>> fits({"path": [0, 2]}, {"path": [range(3)], "note": (str, None)})
    True
    """
    if isinstance(shape, tuple):
        return any(fits(value, option) for option in shape)
    if isinstance(shape, range):
        return type(value) is int and value in shape
    if isinstance(shape, list):
        return type(value) is list and all(fits(item, shape[0]) for item in value)
    if isinstance(shape, dict):
        return type(value) is dict and all(fits(value.get(key), shape[key]) for key in shape)
    if shape is float:
        return type(value) in (int, float) and abs(value) < 1e18  # which rules out nan too
    if shape is int:
        return type(value) is int and abs(value) < 1e18
    return value is None if shape is None else type(value) is shape
