"""Tells a test that checks something from one that merely calls the code under test."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from support.checks.parsing import statements
from support.checks.source import read_source

CHECKING = re.compile(r"assert.*|raises|warns|fail.*")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# What a condition may be made of, for us to work it out.
CONSTANT = (
    *(ast.Constant, ast.Compare, ast.cmpop, ast.UnaryOp, ast.unaryop, ast.BoolOp, ast.boolop),
    *(ast.Tuple, ast.List, ast.Load),
)


def idle_functions(folder: Path, other_than: Iterable[str] = ()) -> set[str]:
    """Name the functions with no assertion that can fail, in them or in anything they use."""
    uses: dict[str, set[str]] = {}
    checking, skipped = set(), {"informed_search.py", *other_than}
    for path in folder.rglob("*.py"):
        if path.name in skipped or not path.is_file():
            continue
        for function in inner_statements(statements(read_source(path))):
            if isinstance(function, FUNCTIONS):
                inner = list(ast.walk(function))
                uses.setdefault(function.name, set()).update(map(_name, inner))
                if any(map(_can_fail, inner)):
                    checking.add(function.name)
    while more := {name for name, used in uses.items() if used & checking} - checking:
        checking |= more
    return uses.keys() - checking


def inner_statements(body: Iterable[ast.AST]) -> list[ast.AST]:
    """List statements at every depth. This is much quicker than walking their expressions too."""
    found = list(body)
    for statement in found:
        for block in ("body", "orelse", "handlers", "finalbody", "cases"):
            found += getattr(statement, block, ())
    return found


def is_assertion(detail: str) -> bool:
    """Say whether a test failed by a check of its own, whatever its source looks like."""
    misuse = detail.startswith("Failed: Marks cannot")
    return detail.partition(":")[0] in ("AssertionError", "Failed") and not misuse


def _name(node: ast.AST) -> str:
    return (
        getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "arg", None) or ""
    )


def _can_fail(node: ast.AST) -> bool:
    if isinstance(node, ast.Assert):
        return _constant(node.test) != [True]
    if isinstance(node, ast.Call) and CHECKING.fullmatch(name := _name(node.func)):
        given = [*node.args, *(keyword.value for keyword in node.keywords)]
        if name in ("assertTrue", "assertFalse") and given:
            return _constant(given[0]) != [name == "assertTrue"]
        return name.startswith("fail") or not all(map(_constant, given))
    return isinstance(node, ast.Raise)


def _constant(condition: ast.expr) -> list[bool]:
    """Return the truth of a condition such as `True` or `1 == 2`, or nothing if it can vary."""
    if all(isinstance(node, CONSTANT) for node in ast.walk(condition)):
        with suppress(Exception):
            return [bool(eval(ast.unparse(condition), {}))]
    return []
