"""Edits that answer an error directly: a variable that is not defined, or a call's arguments."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from support.checks.diagnosis.edits.scope import FUNCTIONS, Edit, File, Scope, bound_in, names_in

# How a variable may be set up. %s is the first state, or another variable that has its value.
SET_UPS = (
    *("0", "{%s}", "set()", "{%s: None}", "{%s: 0}", "{}", "[]", "[%s]", "None", "False", "%s"),
    *('__import__("collections").deque([%s])', '__import__("itertools").count()', "1"),
)


def error_edits(file: File) -> Iterator[Edit]:
    lines = [line for name, line in file.observed.raised[-1:] if name == file.name]
    if re.match(r"TypeError.*\b(missing|expected|takes)\b.*\bargument", file.observed.error):
        calls = (node for node in file.nodes if isinstance(node, ast.Call) and node.lineno in lines)
        for call in calls:
            yield from _with_other_arguments(file, call)
    if not (found := re.match(r"(?:Name|UnboundLocal)Error[^']*'(\w+)'", file.observed.error)):
        return
    for node in file.nodes:
        if isinstance(node, ast.Name) and node.id == found[1] and node.lineno in lines:
            for function in [f for f in file.ancestors(node) if isinstance(f, FUNCTIONS)][:1]:
                yield from _set_up(file, function, node)
                yield from _renamed_throughout(Scope(file, function), node)
            return


def _with_other_arguments(file: File, call: ast.Call) -> Iterator[Edit]:
    """Leave one argument out, or put a variable in."""
    function = next((f for f in file.ancestors(call) if isinstance(f, FUNCTIONS)), file.tree)
    given = [file.source(each) for each in call.args]
    keywords = list(map(ast.unparse, call.keywords))
    names, places = Scope(file, function).variables, range(len(given) + 1)
    fewer = ([*given[:at], *given[at + 1 :]] for at in places[:-1])
    more = ([*given[:at], name, *given[at:]] for name in names for at in places)
    for arguments in (*fewer, *more):
        text = f"{file.source(call.func)}({', '.join((*arguments, *keywords))})"
        yield Edit(1.5, file.name, *file.span(call), text, call.lineno)


def _renamed_throughout(scope: Scope, node: ast.Name) -> Iterator[Edit]:
    uses = [each for each in scope.nodes if isinstance(each, ast.Name) and each.id == node.id]
    for name in scope.names:
        edit = scope.file.edit(dict.fromkeys(map(scope.file.span, uses), name))
        yield edit._replace(cost=0.8, line=node.lineno)


def _set_up(
    file: File, function: ast.FunctionDef | ast.AsyncFunctionDef, node: ast.Name
) -> Iterator[Edit]:
    """Give a variable its first value, before the first statement of the function that uses it."""
    index = next((n for n, each in enumerate(function.body) if node.id in names_in(each)), 0)
    first, kinds = function.body[index], file.observed.kinds
    earlier = bound_in(ast.Module(function.body[:index], []))
    items = [name for name in earlier if kinds.get(name) == "str"][:2]
    for parameter in (each.arg for each in function.args.args):
        methods = file.observed.attributes.get(kinds.get(parameter, ""), ())
        items += [f"{parameter}.{method}()" for method in methods if "start" in method]
    values = [form.replace("%s", item) for form in SET_UPS for item in items[:2] or ["0"]]
    values += [repr(dict.fromkeys(file.observed.words, 0))]
    at, indent = file.starts[first.lineno - 1], file.lines[first.lineno - 1][: first.col_offset]
    texts = [f"{node.id} = {value}" for value in dict.fromkeys(values)]
    for text in (f"nonlocal {node.id}", f"global {node.id}", *texts):
        yield Edit(0.9, file.name, at, at, f"{indent}{text}\n", node.lineno)
