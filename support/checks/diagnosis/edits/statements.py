"""What a student might have meant in place of a statement."""

from __future__ import annotations

import ast

from support.checks.diagnosis.edits.expressions import Options, other_operators
from support.checks.diagnosis.edits.scope import Scope, names_in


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
            yield from _using_the_value(scope, value)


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
