"""What a student might have meant in place of an expression. It knows Python, and no answer.

Each function here yields (cost, text). `Edit.cost` explains the scale.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from support.checks.diagnosis.edits.scope import Scope, is_read, names_in

Options = Iterator[tuple[float, str]]

# Words and operators that get mixed up with each other.
FAMILIES = (
    *("min max", "any all", "len sum", "list set tuple dict sorted reversed", "int float abs"),
    *("pop popleft", "append appendleft extend", "append add", "add update union remove discard"),
    *("keys values items", "copy deepcopy", "get setdefault pop", "sort reverse", "index count"),
    "heappush heappop",
    "put put_nowait",
    "Queue LifoQueue PriorityQueue",
    "sum max",
    "zip enumerate",
)
OPERATORS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.BitOr: "|", ast.BitAnd: "&", ast.BitXor: "^", ast.And: "and"},
    **{ast.Or: "or", ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">"},
    **{ast.GtE: ">=", ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"},
}
NEAR_OPERATORS = (
    *("+,-", "/,//,%", "|,&", "and,or", "<,<=", ">,>=", "<,>", "<=,>=", "==,!=", "==,is"),
    *("!=,is not", "is,is not", "in,not in"),
)
FAR_OPERATORS = (
    "+,-,*,/,//,%,|",
    "and,or,==,!=",
    "==,!=,<,<=,>,>=",
    "==,in",
    "-,<,>",
    "**,*",
    "^,&,|",
)
EMPTY = ("None", "[]", "{}", "set()")
INFINITY = 'float("inf")'


def alternatives(scope: Scope, node: ast.expr) -> Options:
    if isinstance(node, ast.Name):
        yield from _other_names(scope, node)
    if isinstance(node, ast.Attribute):
        yield from _other_attributes(scope, node)
    if is_read(node) and getattr(scope.file.parents[node], "func", None) is not node:
        yield from _other_operators(scope, node)
        if not is_condition(scope, node):
            yield from _other_constants(scope, node)
            yield from _other_phrases(scope, node)


def is_condition(scope: Scope, node: ast.expr) -> bool:
    parent = scope.file.parents[node]
    return (
        getattr(parent, "test", None) is node
        or node in getattr(parent, "ifs", ())
        or isinstance(parent, ast.BoolOp)
        or isinstance(getattr(parent, "op", None), ast.Not)
        or isinstance(node, ast.Compare)
    )


def related(word: str, families: Sequence[str] = FAMILIES, separator: str = " ") -> list[str]:
    members = (family.split(separator) for family in families)
    return [other for family in members if word in family for other in family if other != word]


def other_operators(operator: ast.AST) -> Options:
    symbol = OPERATORS.get(type(operator), "")
    yield from ((1.6, other) for other in related(symbol, NEAR_OPERATORS, ","))
    yield from ((3, other) for other in related(symbol, FAR_OPERATORS, ","))


def mismatch(one: str | None, other: str | None) -> float:
    """What it costs to put one kind of value in place of another."""
    return 0.5 if None in (one, other) else 0 if one == other else 1.2


def _other_names(scope: Scope, node: ast.Name) -> Options:
    if getattr(scope.file.parents[node], "func", None) is node:
        yield from ((2.2, name) for name in related(node.id))
        yield from ((2.6, name) for name in scope.globals if node.id in scope.globals)
        return
    base = 2 if is_read(node) or node.id in scope.unused else 3.5
    if scope.filled_at.get(node.id) == [node]:
        base += 1.5  # nothing would be put in it any more
    for name, kind in scope.variables.items():
        yield base + mismatch(scope.file.kind(node), kind) - (name in scope.unused), name


def _other_attributes(scope: Scope, node: ast.Attribute) -> Options:
    file, owner = scope.file, scope.file.source(node.value)
    offered = file.observed.attributes.get(file.kind(node.value) or "", ())
    for name in get_close_matches(node.attr, [*offered, *file.attributes], 4, 0.75):
        yield 1.5, f"{owner}.{name}"
    yield from ((2, f"{owner}.{name}") for name in related(node.attr))
    for name in offered or file.attributes:
        yield (2.6 if name in file.attributes else 4.5) + 0.8 * (not offered), f"{owner}.{name}"


def _other_constants(scope: Scope, node: ast.expr) -> Options:
    text = ast.unparse(node) if isinstance(node, ast.Constant | ast.UnaryOp | ast.Call) else ""
    match node:
        case ast.Constant(value=bool(value)):
            yield 1.8, str(not value)
        case ast.Constant(value=str(value)) if value.isidentifier():
            close = get_close_matches(value, scope.file.strings)
            yield from ((1.5 if w in close else 2.6, repr(w)) for w in scope.file.strings)
        case ast.Constant(value=int(n) | float(n)) | ast.UnaryOp(operand=ast.Constant(int(n))):
            n = -n if text.startswith("-") else n
            yield from ((2.2, str(other)) for other in (n + 1, n - 1, -n))
            yield from ((3, str(other)) for other in (0, 1, -1, 2, 3, 9, INFINITY, None))
    is_empty = getattr(node, "elts", getattr(node, "keys", None)) == [] or text in EMPTY
    if is_empty:
        yield 2.4, "None"
        for item in scope.items:
            yield from ((3, form % item) for form in ("[%s]", "{%s}", "{%s: None}", "{%s: 0}"))


def _other_operators(scope: Scope, node: ast.expr) -> Options:
    source = scope.file.source
    match node:
        case ast.BinOp(left=left, op=operator, right=right):
            operands, operators = [left, right], list[ast.AST]([operator])
        case ast.BoolOp(op=operator, values=operands):
            operators = [operator] * (len(operands) - 1)
        case ast.Compare(left=left, comparators=others):
            operands, operators = [left, *others], [*node.ops]
        case _:
            return
    words = [source(operands[0])]
    for each, operand in zip(operators, operands[1:], strict=True):
        words += [OPERATORS.get(type(each), "?"), source(operand)]
    for index, each in enumerate(operators):
        for cost, symbol in other_operators(each):
            yield cost, " ".join([*words[: 2 * index + 1], symbol, *words[2 * index + 2 :]])


def _other_phrases(scope: Scope, node: ast.expr) -> Options:
    """Use something else that the student has at hand."""
    kind, used = scope.file.kind(node), names_in(node)
    if not isinstance(node, ast.Name):
        for name, other in scope.variables.items():
            yield 3.2 + mismatch(kind, other) - (name in scope.unused), name
    for text, phrase in scope.phrases.items():
        shared = bool(set(used) & set(names_in(phrase)))
        yield 3.3 + mismatch(kind, scope.file.kind(phrase)) - 0.3 * shared, text
