"""Imports a student's file one statement at a time, so that a failure keeps what came before."""

import __future__

import ast
import os
import sys
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import Any

from support.checks.worker import errors

DEFINITIONS = (
    *(ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom),
    *(ast.Assign, ast.AnnAssign),
)


def load(
    file: str, others: list[str], fatal: list[int], announce: Callable[[int], None]
) -> errors.Report | None:
    """Import `file`, and return its first trouble.

    An error ends the import, unless it came from one of the `others`: those files are graded on
    their own, and must cost nothing here. `fatal` lists the lines that killed earlier attempts.
    They are left out, and from the first of them on only definitions are run.
    """
    name = os.path.basename(file).removesuffix(".py")
    if name in sys.modules:
        return None
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path = os.path.abspath(file)
    try:
        with open(path, "rb") as source:
            tree = ast.parse(source.read(), path)
        futures = compile(tree, path, "exec").co_flags & __future__.annotations.compiler_flag
    except Exception as error:
        return errors.describe(error)
    first = None
    for statement in tree.body:
        late = bool(fatal) and statement.lineno > min(fatal)
        if statement.lineno in fatal or (late and not isinstance(statement, DEFINITIONS)):
            continue
        if not isinstance(statement, ast.FunctionDef):
            announce(statement.lineno)
        try:
            exec(compile(ast.Module([statement], []), path, "exec", futures), vars(module))
        except BaseException as error:
            go_on = first or late or _came_from(error, others)
            first = first or errors.describe(error)
            if not go_on:
                break
    return first


def _came_from(error: BaseException, files: list[str]) -> bool:
    paths = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        paths.append(error.filename or "")
    if isinstance(error, ImportError):
        paths.append(f"{error.name}.py")
    return any(os.path.basename(path) in files for path in paths)


def need(module: str, name: str) -> Any:
    """Return something that the student was to define, or stop the task."""
    defined = vars(sys.modules[module])
    if name not in defined:
        theirs = [key for key, item in defined.items() if getattr(item, "__module__", "") == module]
        found = f"It defines: {', '.join(theirs[:12])}." if theirs else "It defines nothing."
        raise errors.Stop("missing", f"{module}.py has no {name}, spelt exactly so. {found}")
    return defined[name]
