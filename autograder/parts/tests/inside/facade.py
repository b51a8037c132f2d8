"""Puts an implementation behind the modules that a student's tests import.

It arrives as bytecode, without source, docstrings or a name.
"""

from __future__ import annotations

import marshal
import sys
from functools import partial
from types import ModuleType
from typing import Any

from support.checks.parts.tests.facade import (
    METHODS,
    PUZZLE_FUNCTIONS,
    SEARCHES,
    VARIANTS,
    Current,
    need_implementation,
    step,
)


def install(bytecode: dict[str, str]) -> None:
    """Take a compiled module for each search, and under the keys "puzzle" and "variants"."""
    own = {key: bytecode.pop(key) for key in list(bytecode) if key.endswith(".py")}
    spaces = {key: {"__name__": "implementation", "_step": step} for key in bytecode}
    spaces["variants"]["_step"] = lambda: True  # none of them is ever faulty
    for key, space in spaces.items():
        _run(bytecode[key], space)
    puzzle: dict[str, Any] = spaces["puzzle"]
    functions: dict[str, Any] = {name: spaces[name][name] for name in SEARCHES}
    functions |= {name: spaces["variants"][name] for name in VARIANTS}
    functions |= {name: puzzle[name] for name in PUZZLE_FUNCTIONS}
    functions |= {name: getattr(puzzle["EightPuzzle"], name) for name in METHODS}
    puzzle["EightPuzzle"] = vars(sys.modules["eight_puzzle"])["EightPuzzle"]
    Current.functions = functions
    for file, compiled in own.items():
        name = f"our {file.removesuffix('.py')}"
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name])["_step"] = lambda: True  # only the clock ends their loops
        _run(compiled, vars(sys.modules[name]))


def _run(compiled: str, space: dict[str, Any]) -> None:
    for code in marshal.loads(bytes.fromhex(compiled)):
        exec(code, space)


def create_own(modules: dict[str, list[str]]) -> None:
    """Make a module with just these names for each of the course's own parts."""
    for module, names in modules.items():
        sys.modules[module] = ModuleType(module)
        vars(sys.modules[module]).update(__all__=names, __getattr__=partial(_own, module, names))


def _own(module: str, names: list[str], name: str) -> Any:
    if name not in names:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    need_implementation()
    return getattr(sys.modules[f"our {module}"], name)
