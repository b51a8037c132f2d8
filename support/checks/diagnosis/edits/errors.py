"""Edits that answer an error directly, and keep what the student evidently meant.

None of them chooses which state goes next: `popleft` on a list becomes `pop(0)`, even in a DFS.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator
from difflib import get_close_matches
from importlib import import_module

from support.checks.diagnosis.edits.scope import FUNCTIONS, Edit, File, Scope, bound_in, names_in
from support.checks.diagnosis.edits.syntax import syntax_edits
from support.checks.parsing import parse

MODULES = (
    *("collections", "heapq", "queue", "itertools", "math", "copy", "dataclasses", "typing"),
    *("functools", "random", "sys", "time", "support"),
)
OTHER_SPELLINGS = {"null": "None", "nil": "None", "xrange": "range", "this": "self"}
# By the attribute that a value lacks. %s is the value, and a call's brackets follow.
OTHER_METHODS = {
    "popleft": ("(lambda: %s.pop(0))",),
    "appendleft": ("(lambda item: %s.insert(0, item))",),
    **dict.fromkeys(("push", "add", "append", "put", "enqueue"), ("%s.append", "%s.add", "%s.put")),
    **dict.fromkeys(("empty", "isEmpty", "is_empty"), ("(lambda: not %s)", "%s.empty")),
    **dict.fromkeys(("size", "qsize", "length", "len"), ("len(%s)", "%s.__len__", "%s.qsize")),
    **dict.fromkeys(("contains", "containsKey", "has_key"), ("%s.__contains__",)),
    "iteritems": ("%s.items",),
    "pop": ("%s.get",),
}
# How a variable may be set up. %s is one that has its value already.
SET_UPS = (
    *("0", "{%s}", "set()", "{%s: None}", "{%s: 0}", "{}", "[]", "[%s]", "None", "False", "%s"),
    *('__import__("collections").deque([%s])', '__import__("itertools").count()', "1"),
)


def error_edits(file: File) -> Iterator[Edit]:
    error = file.observed.error
    lines = [line for name, line in file.observed.raised if name == file.name]
    unreadable = {broken.error.lineno for broken in parse(file.text).broken} if lines else set()
    for line in unreadable.intersection(lines):
        yield from syntax_edits(file, line or 1)
    raising = [node for node in file.nodes if getattr(node, "lineno", None) in lines]
    named = re.findall(r"'(\w+)'", error)
    for node in raising:
        if isinstance(node, ast.Name) and node.id in named and re.match("Name|Unbound", error):
            if node.lineno == lines[-1]:  # a caller may well have a variable of that name
                yield from _unknown_name(file, node)
        elif isinstance(node, ast.Attribute) and named[-1:] == [node.attr]:
            yield from _unknown_attribute(file, node)
        elif isinstance(node, ast.Import | ast.ImportFrom) and named:
            yield from _failed_import(file, node, named[0])
        elif isinstance(node, ast.Call) and error.startswith("TypeError"):
            yield from _wrong_call(file, node, error)
    for node in file.tree.body:
        if (
            isinstance(node, ast.ClassDef)
            and "not supported between" in error
            and node.name in named
        ):
            yield from _comparisons(file, node)
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            for wanted in _close(node.name, re.findall(r"has no (\w+),", error)):
                yield _everywhere(file, rf"(?<![\w.]){node.name}\b", wanted, node.lineno)


def _close(word: str, known: list[str]) -> list[str]:
    """Find what `word` may be a misspelling of, whatever its capitals and underscores."""
    plain = {each.lower().replace("_", ""): each for each in reversed(known) if each != word}
    return [plain[each] for each in get_close_matches(word.lower().replace("_", ""), plain, 3, 0.7)]


def _everywhere(file: File, pattern: str, new: str, line: int, cost: float = 0.5) -> Edit:
    """The same misspelling on several lines is one slip."""
    found = list(re.finditer(pattern, file.text))
    start, end = (found[0].start(), found[-1].end()) if found else (0, 0)
    text = re.sub(pattern, new, file.text)
    return Edit(
        cost, file.name, start, end, text[start : len(text) - len(file.text) + end], line, ()
    )


def _unknown_name(file: File, node: ast.Name) -> Iterator[Edit]:
    name, line = node.id, node.lineno
    function = next((each for each in file.ancestors(node) if isinstance(each, FUNCTIONS)), None)
    scope = Scope(file, function or file.tree)
    top = [node, *file.ancestors(node)][-2]
    at = file.starts[min(each.lineno for each in (top, *getattr(top, "decorator_list", ()))) - 1]  # type: ignore[union-attr]
    imports = [f"from {module} import {name}" for module in MODULES if name in _offered(module)]
    imports += [f"import {name}"] if name in (*MODULES, "numpy") else []
    imports += ["import numpy as np"] if name == "np" else []
    for text in imports[:3]:
        yield Edit(0.3, file.name, at, at, f"{text}\n", line, ())
    if imports and name not in ("count", "queue", "copy"):
        return

    if (member := getattr(file.parents[node], "attr", None)) and scope.defines(member):
        yield _everywhere(
            file, rf"(?<![\w.]){name}\.", "", line
        )  # the prefix of another course's module
    known = [*scope.names, *scope.globals, *dir(builtins)]
    meant = [OTHER_SPELLINGS[name]] if name in OTHER_SPELLINGS else _close(name, known)
    meant += [f"{owner}.{name}" for owner in scope.names if name in _attributes(file, owner)]
    is_a_variable = any(name in bound_in(f) for f in file.nodes if isinstance(f, FUNCTIONS))
    for rank, other in enumerate(meant):
        if not is_a_variable:
            yield _everywhere(file, rf"(?<![\w.\"']){name}\b", other, line, 0.5 + 0.1 * rank)
        else:
            yield Edit(0.5 + 0.1 * rank, file.name, *file.span(node), other, line, ())
    if function and f"self.{name}" not in meant:
        yield from _set_up(file, function, node)


def _set_up(
    file: File, function: ast.FunctionDef | ast.AsyncFunctionDef, node: ast.Name
) -> Iterator[Edit]:
    """Give a variable its first value, before the first statement of the function that uses it."""
    index = next((n for n, each in enumerate(function.body) if node.id in names_in(each)), 0)
    first = function.body[index]
    earlier = bound_in(ast.Module(function.body[:index], []))
    items = [name for name in earlier if file.observed.kinds.get(name) == "str"][:2]
    parameters = (each.arg for each in function.args.args)
    items += [
        f"{p}.{method}()"
        for p in parameters
        for method in _attributes(file, p)
        if "start" in method
    ]
    values = list(
        dict.fromkeys(f.replace("%s", item) for f in SET_UPS for item in items[:2] or ["0"])
    )
    values += [f"dict.fromkeys({list(file.observed.words)}, 0)"]
    at, indent = file.starts[first.lineno - 1], file.lines[first.lineno - 1][: first.col_offset]
    texts = [f"{node.id} = {value}" for value in values] + [
        f"nonlocal {node.id}",
        f"global {node.id}",
    ]
    for text in texts:
        yield Edit(0.9, file.name, at, at, f"{indent}{text}\n", node.lineno, ())


def _unknown_attribute(file: File, node: ast.Attribute) -> Iterator[Edit]:
    owner = file.source(node.value)
    kind = file.observed.error.split("'")[1]
    if kind in ("str", "int", "tuple", "NoneType"):  # the wrong value, and not the wrong spelling
        offered = []
    else:
        offered = [*file.observed.attributes.get(kind, ()), *file.attributes]
    offered += _offered(owner) if owner in MODULES else []
    pattern = rf"(?<![\w.]){re.escape(owner)}\.{node.attr}\b"
    forms = [form % owner for form in OTHER_METHODS.get(node.attr, ())]
    forms = forms or [f"{owner}.{other}" for other in _close(node.attr, offered)]
    functions = [each.name for each in file.tree.body if isinstance(each, FUNCTIONS)]
    if node.attr in functions:  # and it is called as if it were a method
        forms = [f"(lambda *rest: {node.attr}({owner}, *rest))"]
    for form in forms:
        yield _everywhere(file, pattern, form.replace("\\", r"\\"), node.lineno)


def _failed_import(file: File, node: ast.Import | ast.ImportFrom, name: str) -> Iterator[Edit]:
    module = getattr(node, "module", None)
    if module == name:
        start, end = file.span(node)
        for other in _close(name, list(MODULES)):
            text = file.text[start:end].replace(name, other, 1)
            yield Edit(0.5, file.name, start, end, text, node.lineno, ())
    else:
        for other in _close(name, _offered(module) if module in MODULES else list(MODULES)):
            yield _everywhere(file, rf"(?<![\w.]){name}\b", other, node.lineno)


def _wrong_call(file: File, node: ast.Call, error: str) -> Iterator[Edit]:
    text = ""
    match node:
        case ast.Call(func=ast.Attribute(value=whole, attr="pop"), args=[ast.Constant(0)]):
            text = f"{file.source(whole)}.popleft()" if "takes no arguments" in error else ""
        case ast.Call(func=ast.Name(id="len"), args=[whole]) if "Queue' has no len" in error:
            text = f"{file.source(whole)}.qsize()"
        case ast.Call(func=ast.Name(id=maker), args=[ast.Name(id=item)]) if "not iterable" in error:
            if maker in ("deque", "set", "list"):  # of one item, and not of what that is made of
                yield _everywhere(
                    file, rf"\b(deque|set|list)\({item}\)", rf"\1([{item}])", node.lineno
                )
    if text:
        yield Edit(0.5, file.name, *file.span(node), text, node.lineno, ())


def _comparisons(file: File, node: ast.ClassDef) -> Iterator[Edit]:
    """Give a class the `<` that a heap needs: by its __cmp__, so that any two tie, or by its f."""
    last = node.body[-1]
    old = next((each for each in node.body if getattr(each, "name", "") == "__cmp__"), None)
    fields = [name for name in file.attributes if re.match("(?i)f($|_|score|cost|val)|prio", name)]
    tests = ["False", *(f"self.{name} < other.{name}" for name in fields[:2])]
    at, indent = file.starts[last.end_lineno or 0], file.lines[last.lineno - 1][: last.col_offset]
    for test in ["self.__cmp__(other) < 0"] if old else tests:
        text = f"{indent}def __lt__(self, other): return {test}\n"
        yield Edit(0.8, file.name, at, at, text, (old or node).lineno, (), adds_line=not old)


def _attributes(file: File, name: str) -> list[str]:
    return list(file.observed.attributes.get(file.observed.kinds.get(name, ""), ()))


def _offered(module: str) -> list[str]:
    imported = import_module(module)
    return [n for n in getattr(imported, "__all__", dir(imported)) if not n.startswith("_")]
