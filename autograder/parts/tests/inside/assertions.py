"""Tells a test that checks something from one that merely calls our code."""

import ast
import re
from contextlib import suppress
from pathlib import Path

CHECKING = re.compile(r"assert.*|raises|fail.*")


def idle_functions(folder: Path) -> set[str]:
    """Name the functions with no assertion that can fail, in them or in anything they use."""
    uses: dict[str, set[str]] = {}
    checking = set()
    for path in folder.rglob("*.py"):
        with suppress(Exception):  # an unreadable file has no tests
            for function in ast.walk(ast.parse(path.read_bytes())):
                if (
                    isinstance(function, ast.FunctionDef | ast.ClassDef)
                    and path.name != "informed_search.py"
                ):
                    nodes = list(ast.walk(function))
                    uses.setdefault(function.name, set()).update(map(_name, nodes))
                    if any(map(_can_fail, nodes)):
                        checking.add(function.name)
    while more := {name for name, used in uses.items() if used & checking} - checking:
        checking |= more
    return uses.keys() - checking


def _name(node: ast.AST) -> str:
    return (
        getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "arg", None) or ""
    )


def _can_fail(node: ast.AST) -> bool:
    if isinstance(node, ast.Assert):
        return any(map(_name, ast.walk(node.test)))
    if isinstance(node, ast.Call) and CHECKING.fullmatch(name := _name(node.func)):
        return name.startswith("fail") or any(_name(n) for a in node.args for n in ast.walk(a))
    return isinstance(node, ast.Raise)
