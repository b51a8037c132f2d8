"""The words that Python and `support` offer, which a misspelling may stand for."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache
from importlib import import_module

MODULES = (
    *("collections", "heapq", "queue", "itertools", "math", "copy", "dataclasses", "typing"),
    *("functools", "operator", "random", "sys", "time", "support"),
)
SPECIAL_METHODS = [f"__{n}__" for n in ("init", "lt", "eq", "hash", "str", "len", "contains")]
KEYWORDS = (
    *("key", "reverse", "default", "default_factory", "start", "compare", "order", "frozen"),
    *("maxlen", "maxsize", "repr", "slots", "strict", "axis", "dtype"),
)


@cache
def offered(module: str) -> Collection[str]:
    imported = import_module(module)
    return sorted(name for name in getattr(imported, "__all__", dir(imported)) if name[0] != "_")


@cache
def containers() -> dict[str, list[str]]:
    """The attributes of the kinds of value that students use most, by the name of each kind."""
    collections, queue = import_module("collections"), import_module("queue")
    values: list[object] = [
        [],
        collections.deque(),
        {},
        set(),
        queue.Queue(),
        queue.LifoQueue(),
        (),
        "",
        0.0,
    ]
    values += [queue.PriorityQueue(), collections.defaultdict(), collections.OrderedDict()]
    return {type(each).__name__: [n for n in dir(each) if n[0] != "_"] for each in values}


def usual_attributes() -> list[str]:
    return list(dict.fromkeys(name for names in containers().values() for name in names))


@cache
def our_attributes() -> list[str]:
    """The methods of the classes that `support` has loaded, and the fields of its problems."""
    support = import_module("support")
    owners = [each for each in vars(support).values() if isinstance(each, type)]
    owners += [support.Maze.from_text("SG"), support.romania()]
    return list(dict.fromkeys(n for each in owners for n in dir(each) if n[0] != "_"))
