"""A student's file that is named like a library's module, such as queue.py.

The student's own `import queue` gets that file, as it does on their machine. Our code, numpy and
Python itself get the library's, which therefore keeps its place in `sys.modules`.
"""

from __future__ import annotations

import builtins
import os
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

PACKAGE = "__student__"  # their queue.py is imported as __student__.queue
INSTALLED = {"numpy", "pytest", "iniconfig", "packaging", "pluggy", "py", "pygments"}
# Python has these before it looks at any folder, so no file can stand in for them.
PRELOADED = {*sys.builtin_module_names, "abc", "codecs", "encodings", "io", "os", "site", "stat"}


class Namesakes:
    def __init__(self, is_theirs: Callable[[str], bool]) -> None:
        self.names: set[str] = set()
        self._is_theirs = is_theirs
        self._folders: list[str] = []
        self._packages: set[str] = set()
        self._usual_import = builtins.__import__

    def add(self, folder: str) -> None:
        for entry in os.listdir(folder):
            name = entry.removesuffix(".py")
            if name in PRELOADED or not (name in sys.stdlib_module_names or name in INSTALLED):
                continue
            if os.path.isfile(os.path.join(folder, entry, "__init__.py")):
                self._packages.add(name)
            elif name == entry:
                continue
            self.names.add(name)
        self._folders.insert(0, folder)
        if self.names and PACKAGE not in sys.modules:
            package = sys.modules[PACKAGE] = ModuleType(PACKAGE)
            package.__path__, package.__spec__ = self._folders, ModuleSpec(PACKAGE, None)
            builtins.__import__ = self._import

    def complete(self, module: ModuleType) -> None:
        """Let the library supply what a namesake lacks: a stray typing.py then harms nobody."""
        package, _, name = module.__name__.partition(".")

        def from_library(attribute: str) -> Any:
            if attribute.startswith("__"):
                raise AttributeError(attribute)
            return getattr(import_module(name), attribute)

        if package == PACKAGE and name in self.names:
            vars(module)["__getattr__"] = from_library

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top, dot, _ = name.partition(".")
        theirs = (
            top in self.names
            and not level
            and (not dot or top in self._packages)
            and fromlist != []  # as it is when C code imports, in the student's frame
            and self._is_theirs(os.path.abspath((globals or {}).get("__file__") or ""))
        )
        if theirs:
            globals, level = {"__package__": PACKAGE}, 1
        return self._usual_import(name, globals, locals, fromlist, level)
