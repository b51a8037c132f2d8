"""The words that Python and `support` offer, which a misspelling may stand for."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache
from importlib import import_module
from pathlib import Path

from support.checks.source import read_source

MODULES = (
    *("collections", "heapq", "queue", "itertools", "math", "copy", "dataclasses", "typing"),
    *("functools", "operator", "bisect", "random", "sys", "time", "support"),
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
    """The methods and fields of our problems and states. Importing them would load numpy."""
    folder = Path(str(import_module("support").__file__)).parent
    sources = (
        read_source(folder / f"{name}.py") for name in ("problem", "states", "graph", "maze")
    )
    return list(dict.fromkeys(re.findall(r"(?:\n    def |\bself\.)([a-z]\w*)", "".join(sources))))
