"""Reads a student's Python file."""

from __future__ import annotations

import ast
import tokenize
from pathlib import Path


def read_source(path: Path | str) -> str:
    with tokenize.open(path) as file:
        return file.read()


def statements(text: str) -> list[ast.stmt]:
    """Return the top-level statements that Python can read, with their true line numbers."""
    try:
        return ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
