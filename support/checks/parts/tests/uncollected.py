"""Finds the functions that look like tests, but that pytest will not run."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from support.checks.parsing import statements
from support.checks.source import read_source
from support.checks.text import paragraph, printable

MOST_SHOWN = 8
LARGEST_FILE = 200_000  # characters
CALLED_BY_PYTEST = re.compile(r"(?i)_|set_?up|tear_?down|pytest_|runTest")

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def uncollected(folder: Path, files: Iterable[str]) -> str:
    """Name each with its line and the reason, or return nothing if there is none."""
    texts = {file: read_source(folder / file) for file in files}
    trees = {file: statements(text) for file, text in texts.items() if len(text) <= LARGEST_FILE}
    used = {name for tree in trees.values() for name in _names_used(tree)}
    found = [
        f"{printable(file, 100)}, line {node.lineno}: {printable(node.name, 100)} {why}."
        for file, tree in trees.items()
        for node, why in sorted(_left_out(tree, used), key=lambda pair: pair[0].lineno)
    ]
    if not found:
        return ""
    lines = [paragraph(line).replace("\n", "\n    ") for line in found[:MOST_SHOWN]]
    more = [f"and {len(found) - MOST_SHOWN} more"] * (len(found) > MOST_SHOWN)
    return "\n  ".join(["pytest does not run these, so they catch nothing:", *lines, *more])


def _names_used(tree: Sequence[ast.stmt]) -> set[str]:
    """A use under `if __name__ == "__main__"` does not count, since pytest skips that."""
    run = (each for each in tree if not _is_for_main(each))
    nodes = (node for each in run for node in ast.walk(each))
    return {getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes}


def _is_for_main(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()])):
            return True
    return False


def _left_out(body: Sequence[ast.stmt], used: set[str]) -> Iterator[tuple[Definition, str]]:
    """Yield the definitions of a module or a class, with why. What is used may be a helper."""
    definitions = [each for each in body if isinstance(each, Definition)]
    last = {each.name: each for each in definitions}
    for node in (each for each in definitions if each.name not in used):
        has_tests = isinstance(node, ast.ClassDef) and any(map(_is_test, node.body))
        if (has_tests or _is_test(node)) and (later := last[node.name]) is not node:
            yield node, f"is replaced by the one with the same name on line {later.lineno}"
        elif isinstance(node, ast.ClassDef):
            if has_tests and (why := _class_fault(node)):
                yield node, why
            elif has_tests or node.name.startswith("Test"):
                yield from _left_out(node.body, used)
        elif not _is_test(node) and _is_meant_as_test(node):
            yield node, "needs test_ at the start of its name"
        else:
            for inner in (each for statement in node.body for each in ast.walk(statement)):
                if isinstance(inner, Definition) and _is_test(inner) and inner.name not in used:
                    yield inner, f"is inside the function {printable(node.name, 100)}"


def _class_fault(node: ast.ClassDef) -> str:
    has_a_base = any(getattr(base, "id", "") != "object" for base in node.bases)
    if has_a_base or "__test__" in _names_used(node.body):
        return ""  # it may be a TestCase, which needs no such name
    if not node.name.startswith("Test"):
        return "is a class, and needs Test at the start of its name"
    if any(getattr(each, "name", "") == "__init__" for each in node.body):
        return "is a class with an __init__. Use setup_method in its place"
    return ""


def _is_test(node: ast.AST) -> bool:
    is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    return is_function and getattr(node, "name", "").startswith("test")


def _is_meant_as_test(node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """It asserts something, and is neither a fixture nor a helper that waits for arguments."""
    decorators = _names_used([ast.Expr(each) for each in node.decorator_list])
    if "fixture" in decorators or CALLED_BY_PYTEST.match(node.name):
        return False
    asserts = any(isinstance(each, ast.Assert) for each in ast.walk(node)) or any(
        name.startswith("assert") for name in _names_used([node])
    )
    takes_nothing = all(each.arg == "self" for each in node.args.args)
    return asserts and (takes_nothing or "mark" in decorators or "test" in node.name.lower())
