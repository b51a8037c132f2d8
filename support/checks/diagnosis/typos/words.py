"""The words that a file defines and reads, and those that Python and `support` offer."""

from __future__ import annotations

import ast
import re
from collections import OrderedDict, defaultdict, deque
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from queue import LifoQueue, PriorityQueue, Queue
from typing import NamedTuple

from support.checks.diagnosis.edits.scope import File, Function, is_read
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
_KINDS = (
    *(list, deque, dict, set, Queue, LifoQueue, tuple, str, float),
    *(PriorityQueue, defaultdict, OrderedDict),
)
#: The attributes of the kinds of value that students use most, by the name of each kind.
CONTAINERS = {kind.__name__: [name for name in dir(kind()) if name[0] != "_"] for kind in _KINDS}
USUAL_ATTRIBUTES = list(dict.fromkeys(name for names in CONTAINERS.values() for name in names))


@cache
def offered(module: str) -> Collection[str]:
    imported = import_module(module)
    return sorted(name for name in getattr(imported, "__all__", dir(imported)) if name[0] != "_")


@cache
def our_attributes() -> list[str]:
    """The methods and fields of our problems and states. Importing them would load numpy."""
    folder = Path(str(import_module("support").__file__)).parent
    sources = (read_source(folder / f"{n}.py") for n in ("problem", "states", "graph", "maze"))
    return list(dict.fromkeys(re.findall(r"(?:\n    def |\bself\.)([a-z]\w*)", "".join(sources))))


class Use(NamedTuple):
    """A word in the code."""

    word: str
    start: int
    line: int
    defines: bool
    node: ast.AST


def defined_at_top(files: Sequence[File]) -> list[str]:
    return [use.word for file in files for use in scopes_of(file)[file.tree] if use.defines]


@lru_cache(maxsize=8)
def scopes_of(file: File) -> dict[ast.AST, list[Use]]:
    """List the names that each function, and the top level, defines and reads."""
    scopes: dict[ast.AST, list[Use]] = {file.tree: []}
    scopes |= {node: [] for node in file.nodes if isinstance(node, Function | ast.ClassDef)}
    for node in file.nodes:
        scope = next((each for each in file.ancestors(node) if each in scopes), file.tree)
        if isinstance(node, ast.Name):
            is_updated = isinstance(file.parents[node], ast.AugAssign)
            scopes[scope].append(use_of(file, node, node.id, not (is_read(node) or is_updated)))
        elif isinstance(node, ast.Global):
            scopes[file.tree] += [use_of(file, node, name, True) for name in node.names]
        elif isinstance(node, ast.alias):
            scopes[scope].append(use_of(file, node, (node.asname or node.name).split(".")[0], True))
        elif not isinstance(node, ast.keyword):
            name = getattr(node, "arg", None) or getattr(node, "name", None)
            scopes[scope] += [use_of(file, node, name, True)] if isinstance(name, str) else []
    return scopes


def attribute_uses(file: File) -> list[Use]:
    uses = []
    for node in file.nodes:
        if isinstance(node, ast.Attribute):
            defines = not (is_read(node) or isinstance(file.parents[node], ast.AugAssign))
            start = file.span(node)[1] - len(node.attr)
            uses.append(Use(node.attr, start, node.end_lineno or 0, defines, node))
    classes = (uses for scope, uses in scopes_of(file).items() if isinstance(scope, ast.ClassDef))
    return uses + [use for each in classes for use in each if use.defines]


def defined_attributes(file: File) -> list[str]:
    return [use.word for use in attribute_uses(file) if use.defines]


def use_of(file: File, node: ast.AST, word: str, defines: bool) -> Use:
    start, end = file.span(node)
    found = re.compile(rf"\b{re.escape(word)}\b").search(file.text, start, end)
    return Use(word, found.start() if found else start, getattr(node, "lineno", 0), defines, node)
