"""Parses a file in spite of its syntax errors, so that each costs only the statement it is in."""

from __future__ import annotations

import ast
import warnings
from typing import Any, NamedTuple


class Broken(NamedTuple):
    """A statement that Python cannot read."""

    text: str
    line: int  # its first
    error: SyntaxError
    name: str | None = None  # of the function or class that it was to define


class Parsed(NamedTuple):
    statements: list[ast.stmt]
    broken: list[Broken]  # methods included
    methods: list[Broken]


def parse(text: str, file: str = "<unknown>") -> Parsed:
    try:
        compile_quietly(text, file)  # a stray `break` or `return` would not show in the tree
        return Parsed(compile_quietly(text, file, ast.PyCF_ONLY_AST).body, [], [])
    except SyntaxError:
        from support.checks.mending import Mender

    mender = Mender(text + "\n", file)
    mended = mender.mend(0, len(mender.text), indent="")
    try:
        tree = compile_quietly(mended, file, ast.PyCF_ONLY_AST)
    except SyntaxError as error:  # a literal or a nesting beyond what Python can hold
        return Parsed([], [Broken(text, 1, error)], [])
    return Parsed(tree.body, mender.broken, mender.methods)


def compile_quietly(text: str, file: str, flags: int = 0) -> Any:
    """Compile `text`, or raise SyntaxError whatever is wrong with it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return compile(text, file, "exec", flags, dont_inherit=True)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "it is nested too deeply") from None
