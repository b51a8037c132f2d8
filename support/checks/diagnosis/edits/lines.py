"""Edits of the layout: a statement moved or indented."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from support.checks.diagnosis.edits.scope import Edit, File, Scope, names_in

FARTHEST = 40  # lines by which a statement is moved
SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)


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
    is_last: bool = False  # in its block, where a `return` cuts nothing off


def gaps(scope: Scope) -> list[Gap]:
    found, file = [], scope.file
    for block in _blocks(scope):
        indent = indent_of(file, block[0])
        for index, node in enumerate(block):
            if not index and not isinstance(getattr(node, "value", None), ast.Constant):
                found.append(Gap(node.lineno - 1, indent, (node.lineno,)))
            if not isinstance(node, ast.Return | ast.Break | ast.Continue | ast.Raise):
                end = node.end_lineno or node.lineno
                found.append(Gap(end, indent, _near(file, node), node is block[-1]))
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


def reindented(file: File, first: ast.stmt, last: ast.stmt, indent: str) -> str:
    lines = file.lines[first.lineno - 1 : last.end_lineno]
    return "".join(indent + line.removeprefix(indent_of(file, first)) + "\n" for line in lines)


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
    for gap in places:
        if not first.lineno - FARTHEST <= gap.after <= end_line + FARTHEST:
            continue
        if first.lineno <= gap.after <= end_line and len(gap.indent) >= first.col_offset:
            continue
        at, text = file.starts[gap.after], reindented(file, first, last, gap.indent)
        between = file.text[at:start] if at <= start else file.text[end:at]
        distance = sum(bool(line.partition("#")[0].strip()) for line in between.splitlines())
        ends_its_block = isinstance(last, ast.Return | ast.Break | ast.Continue)
        if (distance and last is not first) or (ends_its_block and not gap.is_last):
            continue
        cost = 2.6 + 0.15 * min(distance, 10) if distance else 2 + 0.5 * (last is not first)
        cost += 0.4 * bool(distance and not isinstance(first, SIMPLE))
        new = text + between if at <= start else between + text
        reaches = (first.lineno, *gap.reaches)
        yield Edit(cost, file.name, min(at, start), max(at, end), new, first.lineno, reaches)


def is_protected(node: ast.AST) -> bool:
    """Say whether a statement is one that no slip is in: a docstring, or work still to be done."""
    if isinstance(node, ast.Raise):
        return "NotImplementedError" in names_in(node)
    if isinstance(node, ast.Expr):  # an edit of clear() would only switch it off
        return isinstance(node.value, ast.Constant) or ast.unparse(node).endswith(".clear()")
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)
