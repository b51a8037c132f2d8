"""What a student might have meant in place of a statement."""

from __future__ import annotations

import ast

from support.checks.diagnosis.edits.expressions import Options, other_operators
from support.checks.diagnosis.edits.scope import MAPPINGS, Scope, names_in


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
                yield 3.4, f"{table}.setdefault({key}, {source(value)})"
        case ast.Assign(targets=targets, value=value):
            yield from ((2, f"{source(target)} = {source(value)}") for target in targets)
            yield 2, "; ".join(f"{source(target)} = {source(value)}" for target in targets)
        case ast.AugAssign(target=target, op=operator, value=value):
            yield 2.2, f"{source(target)} = {source(value)}"
            yield 2.4, f"{source(target)} = {source(target)} + {source(value)}"
            for cost, sign in other_operators(operator):
                yield cost, f"{source(target)} {sign}= {source(value)}"
        case ast.Return(value=ast.expr() as value):
            yield from ((3.4, "continue"), (3.6, "break"))
    if isinstance(node, ast.Expr):
        yield from _using_the_value(scope, node.value)
    if isinstance(node, ast.Break | ast.Return):
        returns = (each for each in scope.nodes if isinstance(each, ast.Return))
        yield from ((3, source(each)) for each in returns)
        yield from _empty_handed(scope)


def _empty_handed(scope: Scope) -> Options:
    """Yield the function's own returns, with nothing in place of one of the things returned."""
    source = scope.file.source
    for node in scope.nodes:
        if isinstance(node, ast.Return):
            value = node.value
            items = value.args if isinstance(value, ast.Call) else getattr(value, "elts", [])
            for item in map(source, items[:4]):
                without = source(node).replace(f"len({item})", "0")
                yield from ((3.4, without.replace(item, no, 1)) for no in ("None", "[]"))
    yield from ((3.3, f"return None, {name}") for name in scope.of_kind(MAPPINGS))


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
        case ast.Call(func=ast.Attribute(value=whole, attr="append"), args=[item]):
            yield 2.9, f"{source(whole)}.insert(0, {source(item)})"
            yield 2.4, f'__import__("heapq").heappush({source(whole)}, {source(item)})'
