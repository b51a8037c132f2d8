"""Decides what a student's code may import, whatever else is installed on the machine."""

from __future__ import annotations

import builtins
import importlib
import os
import sys
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec, resolve_name
from types import ModuleType
from typing import Any, TypeVar

from support.checks.worker import errors
from support.checks.worker.namesakes import Namesakes

LIBRARIES = {"numpy", "pytest", "_pytest", "__main__", *sys.stdlib_module_names}
# The modules of `support` that its README lists.
DOCUMENTED = {
    "audit",
    "boards",
    "graph",
    "grids",
    "maze",
    "maze_files",
    "problem",
    "roads",
    "states",
}
OWN_PARTS = "support.checks.parts.own."  # a course may keep what its students need in these
EXPERIMENT = "support.checks.parts.questions.experiment."  # which the questions tell them to use

Item = TypeVar("Item")


class ImportRule:
    """Replaces Python's two import functions, and checks the calls that students' code makes."""

    def __init__(self, is_theirs: Callable[[str], bool], namesakes: Namesakes) -> None:
        self._is_theirs, self._namesakes = is_theirs, namesakes
        self._usual_import, self._usual_by_name = builtins.__import__, importlib.import_module

    def install(self) -> None:
        builtins.__import__, importlib.import_module = self._import, self._import_by_name

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        # `fromlist` is [] when C code imports, in the student's frame.
        if level or fromlist == [] or not self._called_by_student():
            return self._usual_import(name, globals, locals, fromlist, level)
        if package := self._namesakes.package_for(name):
            return self._usual_import(name, {"__package__": package}, locals, fromlist, 1)
        self._check(name)
        return _as_shown(self._usual_import(name, globals, locals, fromlist, level))

    def _import_by_name(self, name: str, package: str | None = None) -> ModuleType:
        if not self._called_by_student():
            return self._usual_by_name(name, package)
        self._check(resolve_name(name, package))
        return _as_shown(self._usual_by_name(name, package))

    def _called_by_student(self) -> bool:
        return self._is_theirs(sys._getframe(2).f_code.co_filename)

    def _check(self, name: str) -> None:
        top = name.partition(".")[0]
        if _is_closed(name):
            raise _refusal(name)
        known = top in LIBRARIES or top in ("support", *self._namesakes.names)
        if not known and not self._is_their_module(top):
            raise _refusal(top)

    def _is_their_module(self, name: str) -> bool:
        if name in sys.modules:
            spec = getattr(sys.modules[name], "__spec__", None)
            if spec is None:
                return True  # one that was made on the spot, such as our `search` for their tests
        elif (spec := find_spec(name)) is None:
            return False
        places = spec.submodule_search_locations or [spec.origin or ""]
        paths = map(os.path.abspath, places)
        return any(self._is_theirs(path) or errors.is_theirs(path) for path in paths)


def _is_closed(module: str) -> bool:
    """Say whether this is a module of `support` that is not for students."""
    top, _, inner = module.partition(".")
    on_the_way = any(each.startswith(f"{module}.") for each in (OWN_PARTS, EXPERIMENT))
    own = on_the_way or module.startswith(OWN_PARTS)
    return top == "support" and inner not in DOCUMENTED and not own


def _refusal(name: str) -> ModuleNotFoundError:
    return ModuleNotFoundError(f"No module named {name!r}", name=name)


def _as_shown(item: Item) -> Item | ModuleType:
    if isinstance(item, ModuleType) and item.__name__.partition(".")[0] == "support":
        return _view(item)
    return item


@cache
def _view(module: ModuleType) -> ModuleType:
    """Return a module like this one, without the names that it imports from closed modules."""

    def home(item: Any) -> str:
        is_module = isinstance(item, ModuleType)
        return item.__name__ if is_module else str(getattr(item, "__module__", ""))

    def get(name: str) -> Any:
        if name == "__all__" and name not in vars(module):
            names = vars(module).items()
            return [key for key, item in names if key[0] != "_" and not _is_closed(home(item))]
        item = getattr(module, name)
        if _is_closed(home(item)):
            raise _refusal(home(item))
        return _as_shown(item)

    view = ModuleType(module.__name__, module.__doc__)
    vars(view).update(__getattr__=get)
    return view
