"""Typos that show only as an error: another type's method, or a graded function's wrong name."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

from support.checks.diagnosis.edits.scope import FUNCTIONS, File
from support.checks.diagnosis.typos import names
from support.checks.diagnosis.typos.known import containers
from support.checks.diagnosis.typos.spelling import Typo, closest, pieces
from support.checks.diagnosis.typos.uses import Use, uses_of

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
EITHER_END = {"list": ("{}.pop()", "{}.pop(0)"), "deque": ("{}.pop()", "{}.popleft()")}


def typos(file: File, files: Sequence[File]) -> Iterator[Typo]:
    error = file.observed.error
    lines = [line for name, line in file.observed.raised[-1:] if name == file.name]
    calls = [node for node in file.nodes if isinstance(node, ast.Call) and node.lineno in lines]
    if found := re.match(
        r"AttributeError: '(?:\w+\.)?(\w+)' object has no attribute '(\w+)'", error
    ):
        yield from _lacking(file, lines, *found.groups())
    for call in calls:
        match call:
            case ast.Call(ast.Attribute(attr="pop") as method, [ast.Constant(0)]):
                if re.match(r"TypeError: (deque\.)?pop\(\) takes no arguments", error):
                    yield _foreign(file, method, ["{}.popleft()"])
            case ast.Call(ast.Name("len"), [whole]) if "Queue' has no len" in error:
                edit = file.edit({file.span(call): f"{file.source(whole)}.qsize()"})
                yield Typo("len", "a Queue has no len()", [call.lineno], [edit])
    for wanted in re.findall(rf"^{re.escape(file.name.split('/')[-1])} has no (\w+),", error):
        defined = [n.name for n in file.tree.body if isinstance(n, (*FUNCTIONS, ast.ClassDef))]
        for word in closest(wanted, defined)[:1] if wanted not in defined else ():
            if not {word, wanted} <= {"bfs", "dfs"}:
                yield names.misspelt(file, uses_of(file, word), [wanted])


def _lacking(file: File, lines: list[int], kind: str, word: str) -> Iterator[Typo]:
    raising = (n for n in file.nodes if isinstance(n, ast.Attribute) and n.end_lineno in lines)
    if not (node := next((each for each in raising if each.attr == word), None)):
        return
    if kind in ("NoneType", "str", "int", "float", "tuple"):
        return  # the wrong value, and not the wrong spelling
    call, offered = file.parents[node], containers().get(kind)
    is_called = getattr(call, "func", None) is node
    family = "Queue" if kind.endswith("Queue") else kind
    for methods, forms in MEANINGS.items() if offered else ():
        form = forms.get(family, forms.get(""))
        if form and "".join(pieces(word)) in methods.split() and (is_called or "len" in form):
            yield _foreign(file, node, [form])
            return
    if meant := closest(word, offered or file.attributes):
        use = Use(word, file.span(node)[1] - len(word), node.end_lineno or 0, False, node)
        yield names.misspelt(file, [use], meant)
    elif is_called and word in file.functions:
        yield _foreign(file, node, [f"{word}({{}}, {{}})"])
    elif kind in EITHER_END and _takes_something(file, call):
        yield _foreign(file, node, EITHER_END[kind])._replace(decides_order=True)


def _takes_something(file: File, call: ast.AST) -> bool:
    is_kept = isinstance(file.parents.get(call), ast.Assign | ast.Return)
    return isinstance(call, ast.Call) and not call.args and is_kept


def _foreign(file: File, method: ast.Attribute, forms: Sequence[str]) -> Typo:
    """Rewrite each use of this method of this value, in the function or class that has it."""
    top = [method, *file.ancestors(method)][-2]
    alike = [node for node in ast.walk(top) if ast.dump(node) == ast.dump(method)]
    uses = [call if getattr(call := file.parents[n], "func", None) is n else n for n in alike]

    def rewritten(use: ast.AST, form: str) -> str:
        arguments = ", ".join(map(ast.unparse, getattr(use, "args", ())))
        return form.format(file.source(method.value), arguments)

    readings = [file.edit({file.span(use): rewritten(use, form) for use in uses}) for form in forms]
    lines = [getattr(use, "lineno", 0) for use in uses]
    return Typo(method.attr, f"`{method.attr}` cannot be used like this", lines, readings)
