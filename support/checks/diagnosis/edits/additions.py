"""What a student might have left out of an expression: a call, a copy, a wrapper or a `not`."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from support.checks.diagnosis.edits.expressions import Options, is_condition
from support.checks.diagnosis.edits.scope import (
    CONTAINERS,
    MAPPINGS,
    SEQUENCES,
    Scope,
    is_read,
    names_in,
)

DEEP_COPY = '__import__("copy").deepcopy(%s)'
# By the kind of the value. One of unknown kind gets them all, at a higher cost.
FORMS: dict[tuple[str, ...], dict[str, float]] = {
    ("number",): {"%s + 1": 2.7, "%s - 1": 2.7, "abs(%s)": 2.7, "%s %% 2": 3.2},
    (*CONTAINERS, "ndarray"): {DEEP_COPY: 2.1, "len(%s)": 3, "list(%s)": 2.9, "set(%s)": 3.4},
    SEQUENCES: {"%s[::-1]": 2.8, "%s[0]": 3, "%s[-1]": 3, "%s[1]": 3.4, "%s or None": 3.2},
    ("list", "ndarray"): {"tuple(%s)": 3, "%s[1:]": 3.6, "%s[:-1]": 3.6, "%s or []": 3.2},
    MAPPINGS: {"%s.values()": 3.6},
}
LOOPED_OVER = {"%s.items()": 2, "enumerate(%s)": 2.2, "range(len(%s))": 2.4, "range(%s)": 2.4}
ANY_KIND = {"[%s]": 3.1, "(%s,)": 3.2, "str(%s)": 3.4, "list(%s)": 3.3}


def additions(scope: Scope, node: ast.expr) -> Options:
    parent = scope.file.parents[node]
    if not is_read(node) or getattr(parent, "func", None) is node:
        return
    if is_condition(scope, node):
        yield from _other_conditions(scope, node)
    if not isinstance(node, ast.Compare | ast.BoolOp):
        yield from _wrapped(scope, node)
    if getattr(parent, "iter", None) is node:
        yield from ((cost, form % scope.file.source(node)) for form, cost in LOOPED_OVER.items())
    match node:
        case ast.Call(func=ast.Name(id="range"), args=[stop]):
            yield 2.8, f"range(1, {scope.file.source(stop)})"


def _wrapped(scope: Scope, node: ast.expr) -> Options:
    file = scope.file
    text, kind = file.source(node), file.kind(node)
    if isinstance(node, ast.Constant) and node.value is not None:
        return
    if isinstance(node, ast.Attribute) or kind in ("function", "method", "type"):
        yield (1 if kind is None else 2), f"{text}()"
    if isinstance(node, ast.Attribute) and kind is None and is_condition(scope, node):
        yield from ((1.8, f"{text}({item})") for item in scope.items)
    callee = getattr(getattr(node, "func", None), "id", None)
    if callee in scope.file.functions:
        return  # what a function of theirs returns is wrong in that function, and not here
    extra = 0.4 * (not kind)
    for kinds, forms in FORMS.items():
        if kind is None or kind in kinds:
            yield from ((cost + extra, form % text) for form, cost in forms.items())
    if getattr(getattr(file.parents[node], "func", None), "id", None) != "len":
        yield from ((cost, form % text) for form, cost in ANY_KIND.items())
    offered = file.observed.attributes.get(kind or "", ())
    is_owner = isinstance(file.parents[node], ast.Attribute)
    for name in file.attributes:
        if name in offered and kind not in CONTAINERS:
            yield from ((2.4 + is_owner, f"{text}.{name}"), (3.2 + is_owner, f"{text}.{name}()"))
    match file.parents[node]:
        case ast.Assign() if isinstance(node, ast.Name | ast.Attribute):
            if kind in (*CONTAINERS, "ndarray"):
                yield 1.6, DEEP_COPY % text  # a second name, where a second value was meant
        case ast.Return() if not isinstance(node, ast.Tuple):
            yield from ((3.6, column) for column in _columns(scope))
        case ast.Compare(left=one, comparators=[other]) | ast.BinOp(left=one, right=other):
            match other if node is one else one:  # do to this side what is done to that
                case ast.BinOp(left=inner) | ast.Call(args=[inner]) as side:
                    (start, end), (a, b) = file.span(side), file.span(inner)
                    yield 2.3, f"{file.text[start:a]}{text}{file.text[b:end]}"


def _columns(scope: Scope) -> Iterator[str]:
    """Yield one item of each pair that the student loops over somewhere."""
    for node in scope.file.nodes:
        match node:
            case ast.For(target=ast.Tuple(), iter=pairs) | ast.comprehension(ast.Tuple(), pairs):
                if all(map(scope.defines, names_in(pairs))):
                    text = scope.file.source(pairs)
                    yield from (f"[pair[{index}] for pair in {text}]" for index in (0, 1))


def _other_conditions(scope: Scope, node: ast.expr) -> Options:
    file, text = scope.file, scope.file.source(node)
    yield 2.2, f"not {text}"
    inner = node.operand if isinstance(node, ast.UnaryOp) else node
    if not isinstance(inner, ast.Compare | ast.BoolOp) and file.kind(inner) != "bool":
        value = file.source(inner)
        if not isinstance(inner, ast.Call) or getattr(inner.func, "attr", "") == "get":
            yield 1.7, f"{value} is not None" if inner is node else f"{value} is None"
        if (file.kind(inner) or "").endswith("Queue"):
            yield 2, f"not {value}.empty()" if inner is node else f"{value}.empty()"
    match node:
        case ast.Compare(left=index, ops=[ast.Lt() | ast.LtE()], comparators=[_]):
            yield 3.2, f"0 <= {file.source(index).replace('max(', 'min(')} and {text}"
        case ast.Compare(left=index, ops=[ast.Gt() | ast.GtE()], comparators=[_]):
            yield 3.2, f"{file.source(index).replace('max(', 'min(')} < 0 or {text}"
