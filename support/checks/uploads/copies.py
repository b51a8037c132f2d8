"""Finds the functions of our checking code in a student's files, and takes out their bodies."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path

from support.checks.parsing import statements
from support.checks.source import source_text

SUPPORT = Path(__file__).parents[2]
STUB = 'raise RuntimeError("this function is a copy of our checking code, and is not run")'
LONG_LINE = 20  # characters, without spaces
SHARED_LINES = 3  # long ones, before two files are worth parsing
LARGE_FUNCTION = 60  # nodes of its syntax tree: too many to be the same by chance
WHOLE_FILE = 0.8  # of the long lines of our file, above which small functions count too


def without_copies(contents: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the new content of each file that holds a copy. Every line keeps its number."""
    changed = {}
    for path in (path for path in contents if path.endswith(".py")):
        text = source_text(contents[path], path)
        if copies := _copies(text):
            lines = text.split("\n")
            for function in copies:
                first, last = function.body[0], function.end_lineno or 0
                indent = lines[first.lineno - 1][: first.col_offset]
                lines[first.lineno - 1 : last] = [indent + STUB, *[""] * (last - first.lineno)]
            changed[path] = "\n".join(lines).encode()
    return changed


@lru_cache(maxsize=64)  # many uploads hold the same files
def _copies(text: str) -> list[ast.FunctionDef]:
    lines, ours = _long_lines(text), set[str]()
    for content, all_lines in _our_files().items():
        if (shared := len(lines & all_lines)) >= SHARED_LINES:
            original = source_text(content, "")
            whole = shared >= max(WHOLE_FILE * len(_long_lines(original)), 2 * SHARED_LINES)
            least = 0 if whole else LARGE_FUNCTION
            ours |= {_body(each) for each in _functions(original) if _size(each) >= least}
    return [each for each in _functions(text) if _body(each) in ours] if ours else []


@cache
def _our_files() -> dict[bytes, set[bytes]]:
    """Return each with its lines, less their spaces. This is on the path of every local check."""
    paths = [SUPPORT / "distances.py", *(SUPPORT / "checks").rglob("*.py")]
    contents = (path.read_bytes() for path in paths if path.parent.name != "own")
    return {content: set(content.translate(None, b" ").splitlines()) for content in contents}


def _long_lines(text: str) -> set[bytes]:
    lines = (line for line in text.split("\n") if not line.startswith(("import ", "from ")))
    packed = (line.replace(" ", "").encode(errors="replace") for line in lines)
    return {line for line in packed if len(line) >= LONG_LINE}


def _functions(text: str) -> Iterator[ast.FunctionDef]:
    """Yield the functions and methods, but none that is inside another function."""
    nodes: list[ast.AST] = [*statements(text)]
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            yield node
        else:
            nodes += ast.iter_child_nodes(node)


def _statements(function: ast.FunctionDef) -> list[ast.stmt]:
    return function.body[ast.get_docstring(function) is not None :]


def _body(function: ast.FunctionDef) -> str:
    try:
        return "".join(map(ast.dump, _statements(function)))
    except RecursionError:
        return "deeper than any of ours"


def _size(function: ast.FunctionDef) -> int:
    return sum(1 for statement in _statements(function) for _ in ast.walk(statement))
