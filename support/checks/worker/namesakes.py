"""A student's file that is named like a library's module, such as queue.py.

The student's own `import queue` gets that file, as it does on their machine. Our code, numpy and
Python itself get the library's, which therefore keeps its place in `sys.modules`.
"""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

PACKAGE = "__student__"  # their queue.py is imported as __student__.queue
INSTALLED = {"numpy", "pytest", "iniconfig", "packaging", "pluggy", "py", "pygments"}
# Python has these before it looks at any folder, so no file can stand in for them.
PRELOADED = {*sys.builtin_module_names, "abc", "codecs", "encodings", "io", "os", "site", "stat"}


class Namesakes:
    def __init__(self) -> None:
        self.names: set[str] = set()
        self._folders: list[str] = []
        self._packages: set[str] = set()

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

    def complete(self, module: ModuleType) -> None:
        """Take missing names from the library's module, so that a stray typing.py does no harm."""
        package, _, name = module.__name__.partition(".")

        def from_library(attribute: str) -> Any:
            if attribute.startswith("__"):
                raise AttributeError(attribute)
            return getattr(import_module(name), attribute)

        if package == PACKAGE and name in self.names:
            vars(module)["__getattr__"] = from_library

    def package_for(self, name: str) -> str | None:
        """Return the package that holds the student's own module of this name, if there is one."""
        top, dot, _ = name.partition(".")
        return PACKAGE if top in self.names and (not dot or top in self._packages) else None
