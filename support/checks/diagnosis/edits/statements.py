"""What a student might have meant in place of a statement, and what they might have left out."""

from __future__ import annotations

import ast

from support.checks.diagnosis.edits.expressions import Options, mismatch, other_operators
from support.checks.diagnosis.edits.lines import SIMPLE, indent_of, is_protected, reindented
from support.checks.diagnosis.edits.scope import CONTAINERS, MAPPINGS, Scope, names_in, renamed

LONGEST_COPY = 6  # lines


def rewordings(scope: Scope, node: ast.stmt) -> Options:
    """Yield other statements to stand in place of a simple one."""
    source = scope.file.source
    yield 3.1, "pass"
    match node:
        case ast.Break() | ast.Continue() | ast.Pass():
            yield from ((1.8, word) for word in ("break", "continue"))
        case ast.Expr(value=ast.Compare(left=target, ops=[ast.Eq()], comparators=[value])):
            yield 0.5, f"{source(target)} = {source(value)}"
        case ast.Assign(targets=[target], value=value):
            yield from ((2.1, f"{source(target)} {sign}= {source(value)}") for sign in "+-|")
            yield 2.2, source(value)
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
            yield from ((3, source(value)), (3.4, "continue"), (3.6, "break"))
            yield 2.6, f"if _found := {source(value)}: return _found"
    if isinstance(node, ast.Expr):
        yield from _using_the_value(scope, node.value)
    if isinstance(node, ast.Break | ast.Return):
        returns = (each for each in scope.nodes if isinstance(each, ast.Return))
        yield from ((3, source(each)) for each in returns)
        yield from _empty_handed(scope)
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
        yield from (
            (cost, f"if not ({test}): {source(node)}") for cost, test in _skips(scope, node)
        )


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


def _skips(scope: Scope, within: ast.AST) -> Options:
    """Yield reasons to pass something over, about the values that `within` mentions."""
    mentioned = names_in(within)
    for item in (name for name in scope.items if name in mentioned):
        if scope.variables[item] == "number":
            yield 3.9, f"{item} == 0"
        yield from ((4.1, f"{item} in {name}") for name in scope.of_kind((*MAPPINGS, "set")))
    for text, phrase in scope.phrases.items():
        if isinstance(phrase, ast.Subscript) and set(names_in(phrase)) <= set(mentioned):
            yield 4.2, f"{text} == 0"
            yield from ((4.7, f"{name} > {text}") for name in scope.of_kind(["number"]))


def _using_the_value(scope: Scope, value: ast.expr) -> Options:
    source = scope.file.source
    yield from ((2, f"return {source(value)}"), (3, f"if _found := {source(value)}: return _found"))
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


def missing_statements(scope: Scope) -> Options:
    file, kinds = scope.file, scope.variables
    yield from ((3.5, "break"), (3.7, "continue"))
    for name, kind in kinds.items():
        if kind == "number":
            yield from ((3.4, f"{name} += 1"), (3.6, f"{name} -= 1"), (4.4, f"{name} = 0"))
            for other in scope.of_kind(CONTAINERS):
                yield 4.4, f"{name} = max({name}, len({other}))"
        if kind == "bool":
            yield from ((3.6, f"{name} = True"), (3.9, f"{name} = False"))
        if kind in ("list", "deque"):
            yield from ((3.3, f"{name}.reverse()"), (3.7, f"{name}.pop()"))
        yield from ((2.5, f"global {name}"), (2.5, f"nonlocal {name}"), (3.4, f"return {name}"))
        offered = file.observed.attributes.get(kind or "", ())
        for item in scope.items:
            for method in (m for m in ("add", "append", "put", "push", "discard") if m in offered):
                yield 3.8 + 0.4 * (method == "discard"), f"{name}.{method}({item})"
            if kind in MAPPINGS:
                values = dict.fromkeys(("None", "0", "True", *scope.items))
                far = 0.7 * (kinds[item] == "number")
                yield from ((4.3 + far, f"{name}[{item}] = {value}") for value in values)
            if kind == kinds[item] and name != item:
                yield 4.7, f"{name} = {item}"
    for text in scope.phrases:
        yield from ((5, f"{name} = {text}") for name in scope.items if name in text)
    yield from ((cost, f"if {test}: continue") for cost, test in _skips(scope, scope.node))
    yield from _empty_handed(scope)
    yield from _copies(scope)


def _copies(scope: Scope) -> Options:
    """Yield the student's own statements, as they are and with one name or number changed."""
    file = scope.file
    for node in scope.nodes:
        if not isinstance(node, (*SIMPLE, ast.If)) or is_protected(node):
            continue
        text = reindented(file, node, node, "")
        if text.count("\n") > LONGEST_COPY or not indent_of(file, node).isspace():
            continue
        yield 3.6, text
        if isinstance(node, ast.Assign) and not isinstance(node.targets[0], ast.Name):
            yield from ((4.4, f"{file.source(node.targets[0])} = {n}") for n in (0, 1))
        for old in (name for name in names_in(node) if name in scope.items):
            for new in scope.items:
                if new != old and not mismatch(scope.variables[old], scope.variables[new]) > 0.5:
                    yield 4.3, renamed(text, old, new)
