"""Finds what a file's functions can do without: its demonstrations, and its unused imports."""

import ast
import re
from collections.abc import Iterator, Sequence

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
OWN_SCOPES = (*DEFINITIONS, ast.Lambda, ast.comprehension)


def demos(statements: Sequence[ast.stmt]) -> set[ast.stmt]:
    """Return those that may take long, and change nothing that a function or class reads."""
    needed: set[str] = set()
    for statement in statements:
        if isinstance(statement, DEFINITIONS):
            needed |= (
                _names(statement, ast.Load) - _names(statement, ast.Store) - _arguments(statement)
            )
    found = set[ast.stmt]()
    for statement in reversed(statements):
        may_take_long = any(
            isinstance(n, ast.Call | ast.While | ast.For) for n in _outer(statement)
        )
        if needed & (bound_names(statement) | _changed(statement)) or _is_setting(statement):
            needed |= set() if isinstance(statement, DEFINITIONS) else _names(statement, ast.Load)
        elif may_take_long:
            found.add(statement)
    return found


class SpareImports(ast.NodeTransformer):
    """Lets an import inside a function fail, if the file never uses what it imports."""

    def __init__(self, text: str) -> None:
        code = re.sub(r"(?m)^[ \t]*(?:import|from) [^;\n]*", "", text)
        self._mentions = set(re.findall(r"\w+", code))

    def visit_Try(self, node: ast.Try) -> ast.stmt:
        return node  # which may be there to find out whether the import works

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> ast.stmt:
        if any(name == "*" or name in self._mentions for name in bound_names(node)):
            return node
        handler = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [ast.Pass()])
        return ast.fix_missing_locations(
            ast.copy_location(ast.Try([node], [handler], [], []), node)
        )

    visit_ImportFrom = visit_Import


def bound_names(statement: ast.stmt) -> set[str]:
    """List the module's names that `statement` gives a value to, with "*" for a star import."""
    names = set()
    for node in _outer(statement):
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def _outer(node: ast.AST) -> Iterator[ast.AST]:
    """Walk what runs in the module's own scope."""
    waiting = [node]
    for each in waiting:
        yield each
        if not isinstance(each, OWN_SCOPES):
            waiting += ast.iter_child_nodes(each)


def _changed(statement: ast.stmt) -> set[str]:
    """List each x of `x[...] = `, `x.a = ` and `x.method(...)`."""
    names = set()
    for node in _outer(statement):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            target = node.value.func
        elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            target = node
        else:
            continue
        if not isinstance(target, ast.Name):
            while isinstance(target, ast.Attribute | ast.Subscript):
                target = target.value
            names.add(getattr(target, "id", ""))
    return names


def _is_setting(statement: ast.stmt) -> bool:
    return "sys" in _changed(statement)  # sys.path, and the limit on recursion


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def _arguments(node: ast.AST) -> set[str]:
    return {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
