"""What a student might have meant in place of an expression. It knows Python, and no answer.

Each function here yields (cost, text). `Edit.cost` explains the scale.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import combinations

from support.checks.diagnosis.edits.scope import (
    CONTAINERS,
    MAPPINGS,
    SEQUENCES,
    Scope,
    is_read,
    names_in,
)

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


def alternatives(scope: Scope, node: ast.expr) -> Options:
    if isinstance(node, ast.Name):
        yield from _other_names(scope, node)
    if isinstance(node, ast.Attribute):
        yield from _other_attributes(scope, node)
    yield from _reordered(scope, node)
    if not is_read(node) or scope.file.is_called(node):
        return
    for family in (_other_operators, _regrouped, _other_calls, _with_less, _wrapped, _looped_over):
        yield from family(scope, node)
    if is_condition(scope, node):
        yield from _other_conditions(scope, node)
    else:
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
    if scope.file.is_called(node):
        yield from ((2.2, name) for name in related(node.id))
        yield from ((2.6, name) for name in scope.globals if node.id in scope.globals)
        return
    base = 2 if is_read(node) or node.id in scope.unused else 3.5
    filled = (n.value for n in scope.nodes if isinstance(n, ast.Subscript) and not is_read(n))
    if [each for each in filled if getattr(each, "id", "") == node.id] == [node]:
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
    operators: Sequence[ast.AST]
    match node:
        case ast.BinOp(left=left, op=operator, right=right):
            operands, operators = [left, right], [operator]
        case ast.BoolOp(op=operator, values=operands):
            operators = [operator] * (len(operands) - 1)
        case ast.Compare(left=left, ops=operators, comparators=others):
            operands = [left, *others]
        case _:
            return
    words = [scope.file.source(operands[0])]
    for each, operand in zip(operators, operands[1:], strict=True):
        words += [OPERATORS.get(type(each), "?"), scope.file.source(operand)]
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


def _parts(node: ast.expr) -> Sequence[ast.expr]:
    """The pieces of an expression whose order matters."""
    match node:
        case ast.Call(args=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts):
            return parts
        case ast.BinOp(left=one, right=other) | ast.IfExp(body=one, orelse=other):
            return one, other
        case ast.Compare(one, _, [other]) | ast.Subscript(ast.Subscript(_, one), other):
            return one, other
        case ast.DictComp(one, ast.expr() as other) | ast.Dict([ast.expr() as one], [other]):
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
        case ast.Call(func=ast.Name(id="min" | "max" as name), args=[values], keywords=[]):
            yield 2.2, f"{name}({source(values)}, default=0)"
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
    is_test = is_condition(scope, node) and not isinstance(node, ast.UnaryOp)
    for child in () if is_test or isinstance(node, ast.BoolOp) else ast.iter_child_nodes(node):
        inner = getattr(child, "value", None) if child is callee else child
        if isinstance(inner, ast.expr) and not isinstance(inner, ast.Slice):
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


def _looped_over(scope: Scope, node: ast.expr) -> Options:
    if getattr(scope.file.parents[node], "iter", None) is node:
        yield from ((cost, form % scope.file.source(node)) for form, cost in LOOPED_OVER.items())
    match node:
        case ast.Call(func=ast.Name(id="range"), args=[stop]):
            yield 2.8, f"range(1, {scope.file.source(stop)})"


def _wrapped(scope: Scope, node: ast.expr) -> Options:
    """Add what may have been left out: a call, a copy, an index or an attribute."""
    file = scope.file
    text, kind = file.source(node), file.kind(node)
    is_constant = isinstance(node, ast.Constant) and node.value is not None
    if is_constant or isinstance(node, ast.Compare | ast.BoolOp):
        return
    if isinstance(node, ast.Attribute) or kind in ("function", "method", "type"):
        yield (1 if kind is None else 2), f"{text}()"
    if isinstance(node, ast.Attribute) and kind is None and is_condition(scope, node):
        yield from ((1.8, f"{text}({item})") for item in scope.items)
    callee = getattr(getattr(node, "func", None), "id", None)
    if [type(each) for each in file.ancestors(node)][:3] == [ast.Attribute, ast.Call, ast.Expr]:
        return  # a method that changes a copy does nothing, so its line would be switched off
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
