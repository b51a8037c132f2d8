"""Reads which modules a file imports, without running it."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name


def module_of(file: str) -> str:
    return file.removesuffix(".py").replace("/", ".")


@cache
def imports_of(file: str, code: bytes) -> list[str]:
    """List dotted names. `from a import b` gives a.b, whether or not b is a module."""
    try:
        return list(_imported(ast.parse(code), file)) if file.endswith(".py") else []
    except (SyntaxError, ValueError, ImportError):
        return []  # a course may hand out a file that is yet to be mended


def _imported(tree: ast.Module, file: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = module_of(file).rpartition(".")[0]
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
