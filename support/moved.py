"""Keeps the released names of modules working, for programs and parts that import them."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class Moved:
    """An import hook. `names` maps each released module or package to its present name."""

    def __init__(self, names: dict[str, str]) -> None:
        self.names = names

    def install(self) -> None:
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        for old, new in self.names.items():
            if name == old or name.startswith(old + "."):
                return ModuleSpec(name, self, loader_state=new + name[len(old) :])  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = import_module(module.__spec__.loader_state)
