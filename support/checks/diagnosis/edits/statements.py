"""Edits of whole statements: one reworded or moved, a value that lives too long, or one unset."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from support.checks.diagnosis.edits.expressions import OPERATORS, Options, other_operators
from support.checks.diagnosis.edits.scope import Edit, File, Function, Scope, bound_in, names_in

FARTHEST = 40  # lines by which a statement is moved
SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)
MUTABLE = (ast.List, ast.Dict, ast.Set, ast.Call)
FIELD = '__import__("dataclasses").field(compare=False)'
# How a variable may be set up. %s is the first state, or another variable that has its value.
SET_UPS = (
    *("0", "{%s}", "set()", "{%s: None}", "{%s: 0}", "{}", "[]", "[%s]", "None", "False", "%s"),
    *('__import__("collections").deque([%s])', '__import__("itertools").count()', "1"),
)


def rewordings(scope: Scope, node: ast.stmt) -> Options:
    """Yield other statements to stand in place of a simple one."""
    source = scope.file.source
    match node:
        case ast.Break() | ast.Continue():
            yield from ((1.8, word) for word in ("break", "continue"))
        case ast.Expr(value=ast.Compare(left=target, ops=[ast.Eq()], comparators=[value])):
            yield 0.5, f"{source(target)} = {source(value)}"
        case ast.Assign(targets=[target], value=value) if names_in(target):
            yield from ((2.1, f"{source(target)} {sign}= {source(value)}") for sign in "+-|")
            if isinstance(value, ast.Call) and names_in(target)[0] in names_in(value.func):
                yield 2.2, source(value)  # a method that changes its owner, and returns nothing
            if isinstance(target, ast.Subscript):
                table, key = source(target.value), source(target.slice)
                yield 2.2, f"{table}[{source(value)}] = {key}"
        case ast.Assign(targets=targets, value=value):
            yield from ((2, f"{source(target)} = {source(value)}") for target in targets)
        case ast.AugAssign(target=target, op=operator, value=value):
            yield 2.2, f"{source(target)} = {source(value)}"
            for cost, sign in other_operators(operator):
                yield cost, f"{source(target)} {sign}= {source(value)}"
        case ast.Expr(value=value):
            fields = ast.iter_fields(scope.file.parents[node])
            is_last = any(isinstance(block, list) and block[-1:] == [node] for _, block in fields)
            for cost, text in _using_the_value(scope, value):
                if is_last or not text.startswith("return"):  # which would cut off the rest
                    yield cost, text


def _using_the_value(scope: Scope, value: ast.expr) -> Options:
    source = scope.file.source
    yield 2, f"return {source(value)}"
    for name, kind in scope.variables.items():
        fits = kind is not None and kind == scope.file.kind(value)
        yield (2 if name in names_in(value) else 2.4 if fits else 4.2), f"{name} = {source(value)}"
    match value:
        case ast.Call(func=ast.Name(id="print"), args=arguments):
            yield 2, f"return {', '.join(map(source, arguments))}"
        case ast.Call(func=ast.Attribute(value=table, attr="setdefault"), args=[key, item]):
            yield 2.2, f"{source(table)}[{source(key)}] = {source(item)}"


def other_keywords(file: File, node: ast.stmt) -> Iterator[Edit]:
    start = file.span(node)[0]
    for old, new in (("if", "elif"), ("if", "while"), ("elif", "if"), ("while", "if")):
        if file.text.startswith(old, start) and file.ran(*_near(file, node)):
            yield Edit(2.3, file.name, start, start + len(old), new, node.lineno)


class Gap(NamedTuple):
    """A place for a statement."""

    after: int  # the line before it
    indent: str
    is_reached: bool  # by the observed run
    is_last: bool = False  # in its block, where a `return` cuts nothing off


def gaps(scope: Scope) -> list[Gap]:
    found, file = [], scope.file
    for block in _blocks(scope):
        indent = indent_of(file, block[0])
        for index, node in enumerate(block):
            if not index and not isinstance(getattr(node, "value", None), ast.Constant):
                found.append(Gap(node.lineno - 1, indent, file.ran(node.lineno)))
            if not isinstance(node, ast.Return | ast.Break | ast.Continue | ast.Raise):
                end = node.end_lineno or node.lineno
                found.append(Gap(end, indent, file.ran(*_near(file, node)), node is block[-1]))
    return found


def _blocks(scope: Scope) -> Iterator[list[ast.stmt]]:
    """Yield each list of statements that stand on lines of their own."""
    for node in (scope.node, *(each for each in scope.nodes if not hasattr(each, "name"))):
        for block in (getattr(node, name, None) for name in ("body", "orelse", "finalbody")):
            if isinstance(block, list) and block:
                line = scope.file.lines[block[0].lineno - 1]
                begins_line = not line[: block[0].col_offset].strip()
                if begins_line and not line.lstrip().startswith("elif"):
                    yield block


def indent_of(file: File, node: ast.stmt) -> str:
    return file.lines[node.lineno - 1][: node.col_offset]


def _near(file: File, node: ast.stmt) -> tuple[int, ...]:
    """The first line of a statement, and of the one that holds it."""
    return node.lineno, getattr(file.parents[node], "lineno", node.lineno)


def moves(scope: Scope, places: list[Gap]) -> Iterator[Edit]:
    """Put a statement elsewhere, or indent it, alone or with the rest of its block."""
    file = scope.file
    for block in _blocks(scope):
        for index, node in enumerate(block):
            for last in dict.fromkeys((node, block[-1])):
                is_whole_block = index == 0 and last is block[-1]
                if not (is_whole_block or is_protected(node) or is_protected(last)):
                    yield from _moves_of(file, node, last, places)


def _moves_of(file: File, first: ast.stmt, last: ast.stmt, places: list[Gap]) -> Iterator[Edit]:
    end_line = last.end_lineno or last.lineno
    start, end = file.starts[first.lineno - 1], file.starts[end_line]
    indent = indent_of(file, first)
    lines = [line.removeprefix(indent) for line in file.lines[first.lineno - 1 : end_line]]
    for gap in places:
        if not first.lineno - FARTHEST <= gap.after <= end_line + FARTHEST:
            continue
        if first.lineno <= gap.after <= end_line and len(gap.indent) >= first.col_offset:
            continue
        at, text = file.starts[gap.after], "".join(f"{gap.indent}{line}\n" for line in lines)
        between = file.text[at:start] if at <= start else file.text[end:at]
        distance = sum(bool(line.partition("#")[0].strip()) for line in between.splitlines())
        ends_its_block = isinstance(last, ast.Return | ast.Break | ast.Continue)
        if (distance and last is not first) or (ends_its_block and not gap.is_last):
            continue
        cost = 2.6 + 0.15 * min(distance, 10) if distance else 2 + 0.5 * (last is not first)
        cost += 0.4 * bool(distance and not isinstance(first, SIMPLE))
        new = text + between if at <= start else between + text
        if gap.is_reached or file.ran(first.lineno):
            yield Edit(cost, file.name, min(at, start), max(at, end), new, first.lineno)


def is_protected(node: ast.AST) -> bool:
    """Say whether a statement is one that no slip is in: a docstring, or work still to be done."""
    if isinstance(node, ast.Raise):
        return "NotImplementedError" in names_in(node)
    if isinstance(node, ast.Expr):  # an edit of clear() would only switch it off
        return isinstance(node.value, ast.Constant) or ast.unparse(node).endswith(".clear()")
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def shared_between_calls(file: File, function: Function, first: Gap) -> Iterator[Edit]:
    """Make a default argument anew on each call. The slip is where it was made."""
    at = file.starts[first.after]
    parameters = reversed(function.args.args)
    for parameter, default in zip(parameters, reversed(function.args.defaults), strict=False):
        if isinstance(default, MUTABLE) and first.is_reached:
            start, end = file.span(default)
            guard = f"if {parameter.arg} is None: {parameter.arg} = {file.source(default)}"
            text = f"None{file.text[end:at]}{first.indent}{guard}\n"
            yield Edit(1.5, file.name, start, at, text, default.lineno)


def carried_round_a_loop(scope: Scope) -> Iterator[Edit]:
    """Give a value that builds on itself its own name, for the rest of that turn of the loop."""
    file = scope.file
    for loop in (node for node in scope.nodes if isinstance(node, ast.For)):
        for node in (node for node in loop.body if file.ran(node.lineno)):
            match node:
                case ast.AugAssign(target=ast.Name(id=name), op=operator, value=value):
                    new = f"{name} {OPERATORS.get(type(operator))} {file.source(value)}"
                case ast.Assign(targets=[ast.Name(id=name)], value=v) if name in names_in(v):
                    new = file.source(v)
                case _:
                    continue
            (start, middle), end = file.span(node), file.span(loop.body[-1])[1]
            rest = re.sub(rf"(?<![\w.\"']){name}\b", f"next_{name}", file.text[middle:end])
            yield Edit(1.8, file.name, start, end, f"next_{name} = {new}{rest}", node.lineno)


def in_class(file: File, node: ast.ClassDef) -> Iterator[Edit]:
    """Change what a dataclass compares."""
    edit = file.replacing
    for statement in node.body:
        match statement:
            case ast.AnnAssign(annotation=annotation, value=None):
                yield edit(2.4, annotation, f"{file.source(annotation)} = {FIELD}")
            case ast.AnnAssign(value=ast.expr() as value):
                yield edit(2.6, value, FIELD.replace("(c", f"(default={file.source(value)}, c"))
                yield edit(2.6, value, FIELD.replace("False", "True"))
    for decorator in node.decorator_list:
        if "dataclass" in file.source(decorator):
            name = file.source(getattr(decorator, "func", decorator))
            for options in ("order=True", "frozen=True", "order=True, frozen=True", "eq=False"):
                yield edit(2.4, decorator, f"{name}({options})")


def error_edits(file: File) -> Iterator[Edit]:
    """Answer an error directly: a call's arguments, or a variable that is not defined."""
    raising = [node for node in file.nodes if getattr(node, "lineno", None) in file.raising]
    if re.match(r"TypeError.*\b(missing|expected|takes)\b.*\bargument", file.observed.error):
        for call in (node for node in raising if isinstance(node, ast.Call)):
            yield from _with_other_arguments(file, call)
    if found := re.match(r"(?:Name|UnboundLocal)Error[^']*'(\w+)'", file.observed.error):
        for node in [n for n in raising if isinstance(n, ast.Name) and n.id == found[1]][:1]:
            for function in file.functions_around(node)[:1]:
                yield from _set_up(file, function, node)
                yield from _renamed_throughout(Scope(file, function), node)


def _with_other_arguments(file: File, call: ast.Call) -> Iterator[Edit]:
    """Leave one argument out, or put a variable in."""
    function = next(iter(file.functions_around(call)), file.tree)
    given = [file.source(each) for each in call.args]
    keywords = list(map(ast.unparse, call.keywords))
    names, places = Scope(file, function).variables, range(len(given) + 1)
    fewer = ([*given[:at], *given[at + 1 :]] for at in places[:-1])
    more = ([*given[:at], name, *given[at:]] for name in names for at in places)
    for arguments in (*fewer, *more):
        text = f"{file.source(call.func)}({', '.join((*arguments, *keywords))})"
        yield file.replacing(1.5, call, text)


def _renamed_throughout(scope: Scope, node: ast.Name) -> Iterator[Edit]:
    uses = [each for each in scope.nodes if isinstance(each, ast.Name) and each.id == node.id]
    for name in scope.names:
        edit = scope.file.edit(dict.fromkeys(map(scope.file.span, uses), name))
        yield edit._replace(cost=0.8, line=node.lineno)


def _set_up(file: File, function: Function, node: ast.Name) -> Iterator[Edit]:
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
    at, indent = file.starts[first.lineno - 1], indent_of(file, first)
    texts = [f"{node.id} = {value}" for value in dict.fromkeys(values)]
    for text in (f"nonlocal {node.id}", f"global {node.id}", *texts):
        yield Edit(0.9, file.name, at, at, f"{indent}{text}\n", node.lineno)
