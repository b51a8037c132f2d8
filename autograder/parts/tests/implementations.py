"""Makes correct and faulty implementations by editing the solution, so that none can drift."""

from __future__ import annotations

import ast
import marshal
from dataclasses import dataclass
from functools import cache

from autograder import ROOT, StaffError

FILES = {"bfs": "search.py", "dfs": "search.py", "astar": "search.py", "puzzle": "eight_puzzle.py"}
SEARCHES = ("bfs", "dfs", "astar")

Edit = tuple[str, str]  # text that stands exactly once in the solution, and its replacement


@dataclass(frozen=True)
class Implementation:
    name: str
    parts: tuple[str, ...]  # which of FILES' keys get the edited file; the rest get the solution
    edits: tuple[Edit, ...]
    about: str  # the freedom that a correct one uses, or what a faulty one does wrong
    hint: str | None = None  # for a faulty one that no test caught
    group: str = ""  # the check that a faulty one counts towards

    def source(self, part: str) -> str:
        text = _solution(FILES[part])
        for old, new in self.edits if part in self.parts else ():
            if text.count(old) != 1:
                raise StaffError(
                    f"the implementation {self.name!r} in autograder/parts/tests no longer applies: "
                    f"solution/{FILES[part]} has {old!r} {text.count(old)} times, not once"
                )
            text = text.replace(old, new)
        return text

    def bytecode(self) -> dict[str, str]:
        return {part: _compiled(self.source(part)) for part in FILES}


@cache
def _solution(file: str) -> str:
    return (ROOT / "solution" / file).read_text(encoding="utf-8-sig")


@cache
def _compiled(source: str) -> str:
    """Compile without docstrings or annotations, with a step counter in each while loop."""
    tree = ast.parse(source)
    blocks: list[ast.AST] = [tree]
    for block in blocks:  # statements only: walking every expression takes longer than compiling
        blocks += [
            inner for name in ("body", "orelse", "handlers") for inner in getattr(block, name, ())
        ]
        if isinstance(block, ast.While):
            step = ast.Call(ast.Name("_step", ast.Load()), [], [])
            counted = ast.copy_location(ast.BoolOp(ast.And(), [step, block.test]), block.test)
            block.test = ast.fix_missing_locations(counted)
    # This module's `from __future__ import annotations` carries over to the compiled code.
    return marshal.dumps(compile(tree, "<implementation>", "exec", optimize=2)).hex()
