"""Finds the line of a mistake in the puzzle, by tracing the board on which it shows."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from itertools import islice
from types import UnionType
from typing import TYPE_CHECKING, Any

from support.checks.parts.puzzle.task import MOVES, VALUES
from support.checks.task import Task
from support.checks.trouble import Place

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import TracedLine, Tracing


def works_out(
    function: str, task: Task, given: Any, tracing: Tracing, in_helpers: bool
) -> list[Place]:
    """Name the line that adds up the function's answer, or else the one that returns it."""
    lines = tracing.run(task, [given])
    calls = [line for line in lines if line.function == function and not line.caller]
    if not calls:
        return []
    own = [line for line in lines if [*line.outwards()][-1].call == calls[0].call]
    last = [line for line in own if line.call == calls[0].call][-1]
    adding = [line for line in own if _adds_up(line) and (in_helpers or line.function == function)]
    line = adding[-1] if adding else last.source_of(getattr(last.statement, "value", None))
    return [line.place(f"{function} is computed here")]


def _adds_up(line: TracedLine) -> bool:
    match line.statement:
        case ast.AugAssign(value=ast.Constant()) if isinstance(
            line.after and line.after.statement, ast.While
        ):
            return False  # the step of a loop
        case ast.AugAssign():
            return True
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.BinOp(left=left)):
            return name in {getattr(node, "id", "") for node in ast.walk(left)}
    return any(getattr(node, "id", "") == "sum" for node in line.nodes())


def allows(result: str, given: Any, tracing: Tracing) -> list[Place]:
    """Name the last test of a number that was passed before the board `result` was made."""
    lines = _moving(tracing.run(MOVES, [given]))
    for index, line in enumerate(lines):
        if any("".join(values).endswith(result) for _, values in line.calls):
            tests = [
                ln for ln in lines[: index + 1] if _has(ln, ast.Compare) and _has(ln, ast.Constant)
            ]
            if tests:
                return [tests[-1].place("this test allows the move")]
    bounds = [line for line in lines if _has(line, ast.Lt | ast.LtE | ast.Gt | ast.GtE)]
    return [line.place("a move's square is tested here") for line in bounds[-1:]]


def divides(given: Any, tracing: Tracing) -> list[Place]:
    lines = (line for line in tracing.run(VALUES, [given]) if _has(line, ast.Div))
    return [line.place("this divides with /") for line in islice(lines, 1)]


def changes_tiles(task: Task, given: Any, tracing: Tracing) -> list[Place]:
    """Name the line that gives the board's own list a second name, or else changes it."""
    lines = [line for line in tracing.run(task, [given]) if line.function != "__init__"]
    for index, line in enumerate(lines):
        for changed in filter(None, map(_changed_by, line.nodes())):
            if getattr(changed, "attr", "") == "tiles" or ast.unparse(changed).startswith("self."):
                return [line.place("the board's own list is changed here")]
            naming = [ln for ln in lines[:index] if _assigns(ln, getattr(changed, "id", "?"))]
            if naming and isinstance(getattr(naming[-1].statement, "value", None), ast.Attribute):
                return [naming[-1].place("this is the board's own list, not a copy")]
    return []


def _changed_by(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Subscript(value, ctx=ast.Store() | ast.Del()):
            return value
        case ast.Call(ast.Attribute(value, "remove" | "pop" | "sort")):
            return value
    return None


def in_method(method: str, task: Task, given: Any, tracing: Tracing) -> list[Place]:
    """Name the line at which one of the class's methods returns."""
    ends = [
        ln for ln in tracing.run(task, [given]) if ln.function == method and ln.returned is not None
    ]
    if ends and not isinstance(last := ends[0].statement, ast.Return):
        return [Place(ends[0].file, last.end_lineno or 0, role=f"{method} ends with no return")]
    return [line.place(f"{method} returns here") for line in ends[:1]]


def _moving(lines: Sequence[TracedLine]) -> list[TracedLine]:
    return [line for line in lines if [*line.outwards()][-1].function == "applyOperators"]


def _assigns(line: TracedLine, name: str) -> bool:
    return any(
        getattr(target, "id", "") == name for target in getattr(line.statement, "targets", ())
    )


def _has(line: TracedLine, kind: type | UnionType) -> bool:
    return any(isinstance(node, kind) for node in line.nodes())
