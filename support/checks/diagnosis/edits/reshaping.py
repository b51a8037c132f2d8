"""The pieces of an expression put together in another way: reordered, regrouped or fewer."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from itertools import combinations

from support.checks.diagnosis.edits.expressions import INFINITY, OPERATORS, Options, is_condition
from support.checks.diagnosis.edits.scope import Scope, is_read


def reshapings(scope: Scope, node: ast.expr) -> Options:
    yield from _reordered(scope, node)
    if is_read(node) and getattr(scope.file.parents[node], "func", None) is not node:
        yield from _regrouped(scope, node)
        yield from _other_calls(scope, node)
        yield from _with_less(scope, node)


def _parts(node: ast.expr) -> Sequence[ast.expr]:
    """The pieces of an expression whose order matters."""
    match node:
        case ast.Call(args=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts):
            return parts
        case ast.BinOp(left=one, right=other) | ast.IfExp(body=one, orelse=other):
            return one, other
        case ast.Compare(left=one, comparators=[other]):
            return one, other
        case ast.DictComp(key=one, value=ast.expr() as other):
            return one, other
        case ast.Dict(keys=[ast.expr() as one], values=[other]):
            return one, other
        case ast.Subscript(value=ast.Subscript(slice=one), slice=other):
            return one, other
    return node.values if isinstance(node, ast.Dict) else ()


def _reordered(scope: Scope, node: ast.expr) -> Options:
    file = scope.file
    start, end = file.span(node)
    cost = 2.6 if isinstance(node, ast.Subscript) else 2.2 if is_read(node) else 2.1
    for one, other in combinations(_parts(node)[:6], 2):
        (a, b), (c, d) = file.span(one), file.span(other)
        pieces = (start, a), (c, d), (b, c), (a, b), (d, end)
        yield cost, "".join(file.text[first:last] for first, last in pieces)


def _regrouped(scope: Scope, node: ast.expr) -> Options:
    """Put a bracket somewhere else."""

    def join(left: ast.expr | str, operator: ast.AST, right: ast.expr | str) -> str:
        one, other = (x if isinstance(x, str) else scope.file.source(x) for x in (left, right))
        return f"({one} {OPERATORS.get(type(operator), '?')} {other})"

    def call(function: ast.expr, argument: ast.expr | str) -> str:
        text = argument if isinstance(argument, str) else scope.file.source(argument)
        return f"{scope.file.source(function)}({text})"

    match node:
        case ast.Call(func=f, args=[ast.BinOp(left=a, op=op, right=b)]):
            if isinstance(a, ast.BinOp) and isinstance(a.left, ast.BinOp):  # f(w - x + y - z)
                yield 2.8, join(call(f, a.left), a.op, call(f, join(a.right, op, b)))
        case ast.Call(func=f, args=[ast.Call(func=ast.Attribute(value=a, attr=method), args=[])]):
            yield 2.8, f"{call(f, a)}.{method}()"
        case ast.BinOp(left=ast.Call(func=f, args=[ast.BinOp() as a]), op=op, right=b):
            yield 3, call(f, join(join(a.left, op, b), a.op, join(a.right, op, b)))
        case ast.BinOp(left=a, op=op, right=ast.BinOp(left=b, op=inner, right=c)):
            yield 2.5, join(join(a, op, b), inner, c)


def _other_calls(scope: Scope, node: ast.expr) -> Options:
    source = scope.file.source
    match node:
        case ast.Call(func=ast.Attribute(value=whole, attr="append"), args=[item]):
            yield 2.4, f"{source(whole)} + [{source(item)}]"
        case ast.Call(func=ast.Attribute(value=whole, attr="reverse")):
            yield 2, f"{source(whole)}[::-1]"
        case ast.Compare(
            ast.Call(ast.Attribute(table, "get"), [key]), [ast.Is() | ast.IsNot() as op]
        ):
            yield 2, f"{source(key)} {'not ' * isinstance(op, ast.Is)}in {source(table)}"
        case ast.Call(func=ast.Name(id="defaultdict")):
            yield from ((2.2, f"defaultdict(lambda: {default})") for default in (INFINITY, 0, None))
        case ast.Dict(keys=keys_or_none, values=values) if None in keys_or_none:
            pairs = reversed(list(zip(keys_or_none, values, strict=True)))
            items = (f"{source(k)}: {source(v)}" if k else f"**{source(v)}" for k, v in pairs)
            yield 2.2, "{" + ", ".join(items) + "}"
        case ast.List() | ast.Tuple():  # strings that lack a comma between them
            yield 1.5, re.sub(r"""(\w["'])(\s*["']\w)""", r"\1,\2", source(node))
        case ast.Call(func=function, args=[first, _, *_] as arguments):  # a tuple lacks brackets
            texts = list(map(source, arguments))
            yield 2.8, f"{source(function)}(({', '.join(texts)}))"
            yield 3, f"{source(function)}({source(first)}, ({', '.join(texts[1:])},))"


def _with_less(scope: Scope, node: ast.expr) -> Options:
    """Leave out a call, an operand or an index. No test is left out, or cut in half."""
    source, callee = scope.file.source, getattr(node, "func", None)
    for child in () if isinstance(node, ast.Compare | ast.BoolOp) else ast.iter_child_nodes(node):
        inner = getattr(child, "value", None) if child is callee else child
        if isinstance(inner, ast.expr) and not isinstance(inner, ast.Slice):
            is_test = is_condition(scope, node) and not isinstance(node, ast.UnaryOp)
            if not is_test:
                yield 2.8, source(inner)
    match node:
        case ast.BinOp(left=rest, op=ast.Add() | ast.Sub(), right=ast.Constant(value=1)):
            yield 1.9, source(rest)
        case ast.Subscript(value=whole, slice=ast.Slice()):
            yield from ((2.4, f"{source(whole)}[{part}]") for part in ("::-1", "1:", ":-1", ":"))
            bounds = [source(b) for b in ast.iter_child_nodes(node.slice)]
            yield from ((2.8, f"{source(whole)}[{f % b}]") for b in bounds for f in ("%s:", ":%s"))
        case ast.Subscript(value=whole, slice=ast.Constant() | ast.UnaryOp() as key):
            yield 2.3, f"{source(whole)}.pop({source(key)})"
