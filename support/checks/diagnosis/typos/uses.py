"""Lists where a file defines and reads each name and attribute."""

from __future__ import annotations

import ast
import re
from functools import lru_cache
from typing import NamedTuple

from support.checks.diagnosis.edits.scope import FUNCTIONS, File, is_read


class Use(NamedTuple):
    """A word in the code."""

    word: str
    start: int
    line: int
    defines: bool
    node: ast.AST


def uses_of(file: File, name: str) -> list[Use]:
    return [use for uses in scopes_of(file).values() for use in uses if use.word == name]


@lru_cache(maxsize=8)
def scopes_of(file: File) -> dict[ast.AST, list[Use]]:
    """List the names that each function, and the top level, defines and reads."""
    scopes: dict[ast.AST, list[Use]] = {file.tree: []}
    scopes |= {node: [] for node in file.nodes if isinstance(node, (*FUNCTIONS, ast.ClassDef))}
    for node in file.nodes:
        scope = next((each for each in file.ancestors(node) if each in scopes), file.tree)
        if isinstance(node, ast.Name):
            is_updated = isinstance(file.parents[node], ast.AugAssign)
            scopes[scope].append(use_of(file, node, node.id, not (is_read(node) or is_updated)))
        elif isinstance(node, ast.Global):
            scopes[file.tree] += [use_of(file, node, name, True) for name in node.names]
        elif isinstance(node, ast.alias):
            scopes[scope].append(use_of(file, node, (node.asname or node.name).split(".")[0], True))
        elif not isinstance(node, ast.keyword):
            name = getattr(node, "arg", None) or getattr(node, "name", None)
            scopes[scope] += [use_of(file, node, name, True)] if isinstance(name, str) else []
    return scopes


def attribute_uses(file: File) -> list[Use]:
    uses = []
    for node in file.nodes:
        if isinstance(node, ast.Attribute):
            defines = not (is_read(node) or isinstance(file.parents[node], ast.AugAssign))
            start = file.span(node)[1] - len(node.attr)
            uses.append(Use(node.attr, start, node.end_lineno or 0, defines, node))
    classes = (uses for scope, uses in scopes_of(file).items() if isinstance(scope, ast.ClassDef))
    return uses + [use for each in classes for use in each if use.defines]


def defined_attributes(file: File) -> list[str]:
    return [use.word for use in attribute_uses(file) if use.defines]


def use_of(file: File, node: ast.AST, word: str, defines: bool) -> Use:
    start, end = file.span(node)
    found = re.compile(rf"\b{re.escape(word)}\b").search(file.text, start, end)
    return Use(word, found.start() if found else start, getattr(node, "lineno", 0), defines, node)
