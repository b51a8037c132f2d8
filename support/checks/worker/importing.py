"""Makes a student's files importable: the graded ones, their helpers and their tests alike."""

import ast
import os
import sys
import traceback
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from support.checks.parsing import statements
from support.checks.source import read_source
from support.checks.worker import errors
from support.checks.worker.allowed_imports import ImportRule
from support.checks.worker.by_statement import ImportLog, run_statements
from support.checks.worker.errors import ANY_NAME, LOST
from support.checks.worker.namesakes import Namesakes


class Finder:
    """Finds what Python would, and has the student's modules run statement by statement."""

    def __init__(self) -> None:
        self.folders: list[str] = []
        self.graded: dict[str, str] = {}  # module -> path
        self.namesakes = Namesakes()

    def is_theirs(self, path: str) -> bool:
        inner = (path[len(top) :] for top in self.folders if path.startswith(top + os.sep))
        return any({"support", "site-packages"}.isdisjoint(each.split(os.sep)) for each in inner)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is None and name in self.graded:
            spec = ModuleSpec(name, Loader(name, self.graded[name]), origin=self.graded[name])
            spec.has_location = True
            return spec
        if path is None and name in self.namesakes.names:  # see namesakes.py
            library = [place for place in sys.path if os.path.abspath(place) not in self.folders]
            return PathFinder.find_spec(name, library)
        found = PathFinder.find_spec(name, path)
        origin = os.path.abspath((found and found.origin) or "")
        if found and origin.endswith(".py") and self.is_theirs(origin):
            found.loader, found.origin = Loader(name, origin), origin
        return found


class Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        FINDER.namesakes.complete(module)
        graded = self.name in FINDER.graded
        run_statements(module, self.path, lambda error: not graded and _is_expected(error))


FINDER = Finder()


def install(folders: Iterable[str], graded: Mapping[str, str] | None = None) -> None:
    """Let the student's modules in `folders` be found. `graded` gives files their proper names."""
    if FINDER not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), FINDER)
        ImportRule(FINDER.is_theirs, FINDER.namesakes).install()
    for name, path in (graded or {}).items():
        if name.endswith(".py"):
            FINDER.graded[os.path.basename(name).removesuffix(".py")] = _absolute(path)
    for folder in reversed(dict.fromkeys(map(_absolute, folders))):
        if folder not in FINDER.folders:
            FINDER.folders.insert(0, folder)
            sys.path.insert(0, folder)
            FINDER.namesakes.add(folder)


def load(file: str) -> None:
    """Import a graded file. What fails in it is noted in the ImportLog."""
    name = os.path.basename(file).removesuffix(".py")
    try:
        import_module(name)
    except BaseException as error:  # the file could not even be read
        report = ImportLog.failures[file, 1] = errors.describe(error)
        vars(sys.modules.setdefault(name, ModuleType(name)))[LOST] = {ANY_NAME: report}


def need(module: str, name: str) -> Any:
    """Return something that the student was to define, or stop the task and say why."""
    defined = vars(sys.modules[module])
    if name in defined:
        return defined[name]
    lost = defined.get(LOST, {})
    if cause := lost.get(name) or lost.get(ANY_NAME):
        raise errors.Stop(cause["kind"], cause["detail"], cause["frames"])
    theirs = [key for key, item in defined.items() if getattr(item, "__module__", "") == module]
    found = f"It defines: {', '.join(theirs[:12])}." if theirs else "It defines nothing."
    raise errors.Stop("missing", f"{module}.py has no {name}, spelt exactly so. {found}")


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.join(errors.FOLDER, path))  # their code may have called chdir


def _is_expected(error: BaseException) -> bool:
    """Is this a missing module, under a `try` that lets the student do without it?"""
    if not isinstance(error, ModuleNotFoundError):
        return False
    return any(
        isinstance(node, ast.Try)
        and node.handlers
        and node.body[0].lineno <= line < node.handlers[0].lineno
        for frame, line in traceback.walk_stack(sys._getframe())
        if FINDER.is_theirs(frame.f_code.co_filename)
        for statement in statements(read_source(frame.f_code.co_filename))
        for node in ast.walk(statement)
    )
