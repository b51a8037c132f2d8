"""Typos that show only as an error: another type's method, or a graded function's wrong name."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

from support.checks.diagnosis.edits.scope import File, Function
from support.checks.diagnosis.typos import names
from support.checks.diagnosis.typos.spelling import Typo, closest, pieces
from support.checks.diagnosis.typos.words import CONTAINERS, attribute_uses, scopes_of

# For each meaning: the methods that have it elsewhere, and how each kind of container says it.
# A form takes the container and the arguments. None changes which state goes next.
MEANINGS = {
    "add append push put enqueue offer": {
        "list": "{}.append({})",
        "deque": "{}.append({})",
        "set": "{}.add({})",
        "Queue": "{}.put({})",
    },
    "popleft popfront popfirst dequeue shift poll": {
        "list": "{}.pop(0)",
        "deque": "{}.popleft()",
        "Queue": "{}.get()",
    },
    "pop": {"Queue": "{}.get()"},
    "popright popback poplast": {"list": "{}.pop()", "deque": "{}.pop()"},
    "appendleft pushfront": {"list": "{}.insert(0, {})", "deque": "{}.appendleft({})"},
    "empty isempty": {"": "(not {})", "Queue": "{}.empty()"},
    "size qsize length len": {"": "len({})", "Queue": "{}.qsize()"},
    "contains containskey haskey": {"": "({1} in {0})"},
    "iteritems": {"": "{}.items()"},
}
NO_ATTRIBUTE = r"AttributeError: '(?:\w+\.)?(\w+)' object has no attribute '(\w+)'"
EITHER_END = {"list": ("{}.pop()", "{}.pop(0)"), "deque": ("{}.pop()", "{}.popleft()")}


def typos(file: File, files: Sequence[File]) -> Iterator[Typo]:
    error = file.observed.error
    if found := re.match(NO_ATTRIBUTE, error):
        yield from _lacking(file, *found.groups())
    for call in (n for n in file.nodes if isinstance(n, ast.Call) and n.lineno in file.raising):
        match call:
            case ast.Call(ast.Attribute(attr="pop") as method, [ast.Constant(0)]):
                if re.match(r"TypeError: (deque\.)?pop\(\) takes no arguments", error):
                    yield _foreign(file, method, ["{}.popleft()"])
            case ast.Call(ast.Name("len"), [whole]) if "Queue' has no len" in error:
                edit = file.edit({file.span(call): f"{file.source(whole)}.qsize()"})
                yield Typo("len", "a Queue has no len()", [call.lineno], [edit])
    for wanted in re.findall(rf"^{re.escape(file.name.split('/')[-1])} has no (\w+),", error):
        defined = [n.name for n in file.tree.body if isinstance(n, Function | ast.ClassDef)]
        for word in closest(wanted, defined)[:1] if wanted not in defined else ():
            if not {word, wanted} <= {"bfs", "dfs"}:
                uses = [u for each in scopes_of(file).values() for u in each if u.word == word]
                yield names.misspelt(file, uses, [wanted])


def _lacking(file: File, kind: str, word: str) -> Iterator[Typo]:
    use = next((u for u in attribute_uses(file) if u.word == word and u.line in file.raising), None)
    if not use or not isinstance(node := use.node, ast.Attribute):
        return
    if kind in ("NoneType", "str", "int", "float", "tuple"):
        return  # the wrong value, and not the wrong spelling
    offered, is_called = CONTAINERS.get(kind), file.is_called(node)
    family = "Queue" if kind.endswith("Queue") else kind
    for methods, forms in MEANINGS.items() if offered else ():
        form = forms.get(family, forms.get(""))
        if form and "".join(pieces(word)) in methods.split() and (is_called or "len" in form):
            yield _foreign(file, node, [form])
            return
    if meant := closest(word, offered or file.attributes):
        yield names.misspelt(file, [use], meant)
    elif is_called and word in file.functions:
        yield _foreign(file, node, [f"{word}({{}}, {{}})"])
    elif kind in EITHER_END and _takes_something(file, file.parents[node]):
        yield _foreign(file, node, EITHER_END[kind])._replace(decides_order=True)


def _takes_something(file: File, call: ast.AST) -> bool:
    is_kept = isinstance(file.parents.get(call), ast.Assign | ast.Return)
    return isinstance(call, ast.Call) and not call.args and is_kept


def _foreign(file: File, method: ast.Attribute, forms: Sequence[str]) -> Typo:
    """Rewrite each use of this method of this value, in the function or class that has it."""
    top = [method, *file.ancestors(method)][-2]
    alike = [node for node in ast.walk(top) if ast.dump(node) == ast.dump(method)]
    uses = [file.parents[node] if file.is_called(node) else node for node in alike]

    def rewritten(use: ast.AST, form: str) -> str:
        arguments = ", ".join(map(ast.unparse, getattr(use, "args", ())))
        return form.format(file.source(method.value), arguments)

    readings = [file.edit({file.span(use): rewritten(use, form) for use in uses}) for form in forms]
    lines = [getattr(use, "lineno", 0) for use in uses]
    return Typo(method.attr, f"`{method.attr}` cannot be used like this", lines, readings)
