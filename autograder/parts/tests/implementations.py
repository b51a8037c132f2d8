"""Makes correct and faulty implementations by editing the solution, so that none can drift."""

from __future__ import annotations

import ast
import marshal
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from autograder import ROOT, StaffError

FILES = {"bfs": "search.py", "dfs": "search.py", "astar": "search.py", "puzzle": "eight_puzzle.py"}


class Implementation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of correct.toml or faulty.toml, which say what the fields mean."""

    name: str
    parts: tuple[Literal["bfs", "dfs", "astar", "puzzle"], ...]
    about: str
    edits: tuple[tuple[str, str], ...]
    hint: str = ""

    @property
    def group(self) -> str:
        return self.name.partition("-")[0]

    def source(self, part: str) -> str:
        text = _solution(FILES[part])
        for old, new in self.edits if part in self.parts else ():
            if text.count(old) != 1:
                table = "faulty.toml" if self.hint else "correct.toml"
                raise StaffError(
                    f"autograder/parts/tests/{table}: {self.name} no longer applies, because "
                    f"solution/{FILES[part]} has {old!r} {text.count(old)} times, not once"
                )
            text = text.replace(old, new)
        return text

    def bytecode(self) -> dict[str, str]:
        return {part: _compiled(self.source(part)) for part in FILES}


def _read(file: str) -> tuple[Implementation, ...]:
    path = Path(__file__).with_name(file)
    try:
        tables = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
        return tuple(msgspec.convert({"name": n, **tables[n]}, Implementation) for n in tables)
    except msgspec.MsgspecError as error:
        raise StaffError(f"{path}: {error}") from None


REFERENCE = Implementation("reference", (), "", ())
CORRECT = (REFERENCE, *_read("correct.toml"))
FAULTY = _read("faulty.toml")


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
