"""Strips a check's code of its wording and points, so that editing those changes no fingerprint."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

WORDS = re.compile(r"[^\W\d_][a-z]+[,:]?\s|\s[^\W\d_][a-z]+")  # prose, but not "S A, A G"
SENTENCE = re.compile(r"[A-Z].*[a-z][.?!]\s*$|.*\b[Yy]our?\b", re.DOTALL)
#: Arguments that only word or price a result, in any call.
KEYWORDS = {"title", "hint", "summary", "help", "local_note", "text_values", "mistakes", "commands"}
#: More such arguments, by position or keyword, in calls of a function whose name ends like this.
ARGUMENTS: dict[str, set[int | str]] = {
    "Check": {0, 1, "weight"},
    "Part": {"prices"},
    "Verdict": {1, "text"},
    "Verdict.of": {0, 1, "text"},
    "check_function": {4},
    "replace": {"weight", "price", "prices", "question"},
}
TABLES = (ast.Tuple, ast.List, ast.Set, ast.Dict, ast.Compare)


def outline(code: bytes, is_own: bool) -> list[str]:
    """Return a list that is the same on every Python. In a course's own part, cases may be text."""
    return list(_outline(ast.parse(code), is_own, in_table=False))


def _outline(node: object, is_own: bool, in_table: bool) -> Iterator[str]:
    if not isinstance(node, ast.AST):
        yield ascii(node)
    elif _is_wording(node, in_table):
        yield "words"
    elif isinstance(node, ast.FormattedValue):  # whose format each Python stores in its own way
        yield from _outline(node.value, is_own, in_table)
    else:
        yield type(node).__name__
        for child in _children(node):
            yield from _outline(child, is_own, is_own and isinstance(node, TABLES))
        yield "end"


def _children(node: ast.AST) -> list[object]:
    if isinstance(node, ast.Constant):
        return [node.value]
    if isinstance(node, ast.Call):
        name = ast.unparse(node.func)
        left_out = KEYWORDS.union(*(each for end, each in ARGUMENTS.items() if name.endswith(end)))
        arguments = [*enumerate(node.args), *((each.arg, each) for each in node.keywords)]
        return [node.func, *(value for key, value in arguments if key not in left_out)]
    children: list[object] = []
    for _, value in ast.iter_fields(node):
        children += value if isinstance(value, list) else [value]
    return [child for child in children if child is not None and not _decides_nothing(child)]


def _decides_nothing(node: object) -> bool:
    """Say whether it is an import, a docstring, or a Mistake, which only names a failure."""
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
            return True
        case ast.Call(ast.Name("Mistake") | ast.Attribute(attr="Mistake")):
            return True
    return False


def _is_wording(node: ast.AST, in_table: bool) -> bool:
    text = _text_of(node)
    return bool(SENTENCE.match(text) or (WORDS.search(text) and not in_table))


def _text_of(node: ast.AST) -> str:
    """Return the text that an expression builds, with an x for each value that it fills in."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(pieces):
            return "".join(_text_of(piece) or "x" for piece in pieces)
        case ast.BinOp(left, ast.Add(), right):
            return (_text_of(left) or "x") + (_text_of(right) or "x")
    return ""
