"""Puts an implementation behind the modules that a student's tests import.

It arrives as bytecode, without source, docstrings or a name.
"""

from __future__ import annotations

import marshal
import sys
from typing import Any

from support.checks.parts.tests.facade import (
    METHODS,
    PUZZLE_FUNCTIONS,
    SEARCHES,
    VARIANTS,
    Current,
    step,
)


def install(bytecode: dict[str, str]) -> None:
    """Take a compiled module for each search, and under the keys "puzzle" and "variants"."""
    spaces = {key: {"__name__": "implementation", "_step": step} for key in bytecode}
    spaces["variants"]["_step"] = lambda: True  # none of them is ever faulty
    for key, space in spaces.items():
        for code in marshal.loads(bytes.fromhex(bytecode[key])):
            exec(code, space)
    puzzle: dict[str, Any] = spaces["puzzle"]
    functions: dict[str, Any] = {name: spaces[name][name] for name in SEARCHES}
    functions |= {name: spaces["variants"][name] for name in VARIANTS}
    functions |= {name: puzzle[name] for name in PUZZLE_FUNCTIONS}
    functions |= {name: getattr(puzzle["EightPuzzle"], name) for name in METHODS}
    puzzle["EightPuzzle"] = vars(sys.modules["eight_puzzle"])["EightPuzzle"]
    Current.functions = functions
