"""Edits of whole statements: one that is reworded, dropped, moved, indented or missing."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from support.checks.slips.expressions import Options, mismatch, other_operators
from support.checks.slips.scope import CONTAINERS, MAPPINGS, Edit, File, Scope, names_in

SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)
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
                yield 3.4, f"{table}.setdefault({key}, {source(value)})"
        case ast.AugAssign(target=target, op=operator, value=value):
            yield 2.2, f"{source(target)} = {source(value)}"
            for cost, sign in other_operators(operator):
                yield cost, f"{source(target)} {sign}= {source(value)}"
        case ast.Return(value=ast.expr() as value):
            yield from ((3, source(value)), (3.4, "continue"), (3.6, "break"))
            yield 2.6, f"if _found := {source(value)}: return _found"
    if isinstance(node, ast.Expr):
        yield from _using_the_value(scope, node.value)
    if isinstance(node, ast.Break):
        returns = (each for each in scope.nodes if isinstance(each, ast.Return))
        yield from ((3, source(each)) for each in returns)


def _using_the_value(scope: Scope, value: ast.expr) -> Options:
    source = scope.file.source
    yield from ((2, f"return {source(value)}"), (3, f"if _found := {source(value)}: return _found"))
    for name in scope.variables:
        yield (2 if name in names_in(value) else 4.2), f"{name} = {source(value)}"
    match value:
        case ast.Call(func=ast.Name(id="print"), args=arguments):
            yield 2, f"return {', '.join(map(source, arguments))}"
        case ast.Call(func=ast.Attribute(value=table, attr="setdefault"), args=[key, item]):
            yield 2.2, f"{source(table)}[{source(key)}] = {source(item)}"
        case ast.Call(func=ast.Attribute(value=whole, attr="append"), args=[item]):
            yield 2.9, f"{source(whole)}.insert(0, {source(item)})"
            yield 2.4, f'__import__("heapq").heappush({source(whole)}, {source(item)})'


def other_keywords(file: File, node: ast.stmt) -> Iterator[Edit]:
    start = file.span(node)[0]
    if word := re.match(r"if|elif|while", file.text[start : start + 5]):
        for other in {"if": ("elif", "while"), "elif": ("if",), "while": ("if",)}[word[0]]:
            line = node.lineno
            yield Edit(2.3, file.name, start, start + len(word[0]), other, line, _near(file, node))


class Gap(NamedTuple):
    """A place for a statement."""

    after: int  # the line before it
    indent: str
    reaches: tuple[int, ...]
    block: list[ast.stmt]
    position: int  # in the block


def gaps(scope: Scope) -> list[Gap]:
    found, file = [], scope.file
    for block in _blocks(scope):
        indent = _indent(file, block[0])
        for index, node in enumerate(block):
            if not index and not isinstance(getattr(node, "value", None), ast.Constant):
                found.append(Gap(node.lineno - 1, indent, (node.lineno,), block, 0))
            if not isinstance(node, ast.Return | ast.Break | ast.Continue | ast.Raise):
                end = node.end_lineno or node.lineno
                found.append(Gap(end, indent, _near(file, node), block, index + 1))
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


def _indent(file: File, node: ast.stmt) -> str:
    return file.lines[node.lineno - 1][: node.col_offset]


def _near(file: File, node: ast.stmt) -> tuple[int, ...]:
    """The first line of a statement, and of the one that holds it."""
    return node.lineno, getattr(file.parents[node], "lineno", node.lineno)


def _reindented(file: File, first: ast.stmt, last: ast.stmt, indent: str) -> str:
    lines = file.lines[first.lineno - 1 : last.end_lineno]
    return "".join(indent + line.removeprefix(_indent(file, first)) + "\n" for line in lines)


def moves(scope: Scope, places: list[Gap]) -> Iterator[Edit]:
    """Put a statement elsewhere, or indent it, alone or with the rest of its block."""
    file = scope.file
    for block in _blocks(scope):
        for index, node in enumerate(block):
            for last in dict.fromkeys((node, block[-1])):
                if not is_protected(node) and not is_protected(last):
                    whole_block = index == 0 and last is block[-1]
                    left = _indent(file, node) + "pass\n" if whole_block else ""
                    yield from _moves_of(file, node, last, left, places)


def _moves_of(
    file: File, first: ast.stmt, last: ast.stmt, left: str, places: list[Gap]
) -> Iterator[Edit]:
    end_line = last.end_lineno or last.lineno
    start, end = file.starts[first.lineno - 1], file.starts[end_line]
    for gap in places:
        if first.lineno <= gap.after <= end_line and len(gap.indent) >= first.col_offset:
            continue
        at, text = file.starts[gap.after], _reindented(file, first, last, gap.indent)
        between = file.text[at:start] if at <= start else file.text[end:at]
        distance = sum(bool(line.partition("#")[0].strip()) for line in between.splitlines())
        if distance and last is not first:
            continue
        cost = 2.6 + 0.15 * min(distance, 10) if distance else 2 + 0.5 * (last is not first)
        cost += 0.4 * bool(distance and not isinstance(first, SIMPLE))
        new = text + between + left if at <= start else left + between + text
        reaches = (first.lineno, *gap.reaches)
        yield Edit(cost, file.name, min(at, start), max(at, end), new, first.lineno, reaches)


def insertions(scope: Scope, places: list[Gap]) -> Iterator[Edit]:
    file = scope.file
    first_bound = {name: getattr(scope.node, "lineno", 0) for name in scope.names}
    for node in reversed(scope.nodes):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            first_bound[node.id] = node.lineno
    first_bound |= {n.arg: 0 for n in scope.nodes if isinstance(n, ast.arg)}
    for cost, text in _missing_statements(scope):
        words = set(re.findall(r"\w+", re.sub(r"^\w+ = |^(global|nonlocal) \w+", "", text)))
        ready = max((first_bound.get(word, 0) for word in words), default=0)
        for gap in places:
            if gap.after < ready or (text.startswith(("global", "nonlocal")) and gap != places[0]):
                continue
            # A line is likeliest to be missing beside those that use the same names.
            neighbours = gap.block[max(gap.position - 1, 0) : gap.position + 1]
            shared = sum(bool(words & set(names_in(each))) for each in neighbours)
            lines = "".join(f"{gap.indent}{line}\n" for line in text.splitlines())
            at, line = file.starts[gap.after], _last_code_line(file, gap.after)
            # The change takes in the line end before it, so that it lies within its function.
            yield Edit(
                cost + 0.3 - 0.15 * shared,
                file.name,
                at - 1,
                at,
                "\n" + lines,
                line,
                gap.reaches,
                True,
            )


def _last_code_line(file: File, line: int) -> int:
    while line > 1 and not file.lines[line - 1].partition("#")[0].strip():
        line -= 1
    return line


def _missing_statements(scope: Scope) -> Options:
    file, kinds = scope.file, scope.variables
    yield from ((3.5, "break"), (3.7, "continue"))
    for name, kind in kinds.items():
        if kind == "number":
            yield from ((3.5, f"{name} += 1"), (4.4, f"{name} = 0"))
            for other in scope.of_kind(CONTAINERS):
                yield 4.4, f"{name} = max({name}, len({other}))"
        if kind == "bool":
            yield from ((3.6, f"{name} = True"), (3.9, f"{name} = False"))
        if kind in ("list", "deque"):
            yield from ((3.3, f"{name}.reverse()"), (3.7, f"{name}.pop()"))
        yield from ((2.5, f"global {name}"), (2.5, f"nonlocal {name}"), (3.4, f"return {name}"))
        offered = file.observed.attributes.get(kind or "", ())
        for item in scope.items:
            for method in {"add", "append", "put", "push", "discard"}.intersection(offered):
                yield 3.8 + 0.4 * (method == "discard"), f"{name}.{method}({item})"
            if kind in (*MAPPINGS, "set"):
                yield 4.4, f"if {item} in {name}: continue"
            if kind in MAPPINGS:
                values = dict.fromkeys(("None", "0", "True", *scope.items))
                far = 0.7 * (kinds[item] == "number")
                yield from ((4.3 + far, f"{name}[{item}] = {value}") for value in values)
            if kind == kinds[item] and name != item:
                yield 4.7, f"{name} = {item}"
    for text in scope.phrases:
        yield from ((5, f"{name} = {text}") for name in scope.items if name in text)
    yield from _copies(scope)


def _copies(scope: Scope) -> Options:
    """Yield the student's own statements, as they are and with one name or number changed."""
    file = scope.file
    for node in scope.nodes:
        if not isinstance(node, (*SIMPLE, ast.If)) or is_protected(node):
            continue
        text = _reindented(file, node, node, "")
        if text.count("\n") > LONGEST_COPY or (
            not file.lines[node.lineno - 1].startswith(" " * node.col_offset)
            and not _indent(file, node).isspace()
        ):
            continue
        yield 3.6, text
        if isinstance(node, ast.Assign) and not isinstance(node.targets[0], ast.Name):
            yield from ((4.4, f"{file.source(node.targets[0])} = {n}") for n in (0, 1))
        for old in (name for name in names_in(node) if name in scope.items):
            for new in scope.items:
                if new != old and not mismatch(scope.variables[old], scope.variables[new]) > 0.5:
                    yield 4.3, re.sub(rf"(?<![\w.]){old}\b", new, text)


def is_protected(node: ast.AST) -> bool:
    """Say whether a statement is one that no slip is in: a docstring, or work still to be done."""
    if isinstance(node, ast.Raise):
        return "NotImplementedError" in names_in(node)
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)
