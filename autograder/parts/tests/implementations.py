"""Makes correct and faulty implementations by editing the frozen code in base/."""

from __future__ import annotations

import ast
import marshal
import re
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from autograder import StaffError

BASE = Path(__file__).with_name("base")
FILES = {"bfs": "search.py", "dfs": "search.py", "astar": "search.py", "puzzle": "eight_puzzle.py"}


class Implementation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of correct.toml or faulty.toml, which say what the fields mean."""

    name: str
    parts: tuple[Literal["bfs", "dfs", "astar", "puzzle"], ...]
    about: str
    edits: tuple[tuple[str, str], ...] = ()
    hint: str = ""
    diagnosis: str | None = None
    test: str = ""
    builds_on: tuple[str, ...] = ()

    @property
    def group(self) -> str:
        return self.name.partition("-")[0]

    def layers(self) -> list[Implementation]:
        """List the entries whose edits it has, in order, with itself last."""
        known = {each.name: each for each in CORRECT}
        if unknown := set(self.builds_on) - known.keys():
            raise StaffError(f"{self.name} builds on {min(unknown)}, which is not in correct.toml")
        return [*(layer for name in self.builds_on for layer in known[name].layers()), self]

    def source(self, part: str) -> str:
        text = _base(FILES[part])
        edits = [edit for each in self.layers() if part in each.parts for edit in each.edits]
        for old, new in edits if part in self.parts else ():
            if text.count(old) != 1:
                raise StaffError(
                    f"{self.name} no longer applies, because {BASE / FILES[part]} has {old!r} "
                    f"{text.count(old)} times, not once"
                )
            text = text.replace(old, new)
        return text

    def bytecode(self) -> dict[str, str]:
        return {part: _compiled(self.source(part)) for part in FILES}

    def only_in(self, parts: Collection[str]) -> Implementation:
        """Return a copy whose other parts are not edited."""
        return replace(self, parts=tuple(part for part in self.parts if part in parts))

    def telltales(self) -> tuple[str, ...]:
        """Its name, and whatever it adds that is too long to stand anywhere by chance."""
        added = [new for _, new in self.edits if len(re.findall(r"\w+|\S", new)) >= 11]
        return (self.name, *(new for new in added if new not in _base(FILES[self.parts[0]])))


def from_table(name: str, table: Mapping[str, Any]) -> Implementation:
    return msgspec.convert({**table, "name": name}, Implementation)


def _read(file: str) -> tuple[Implementation, ...]:
    path = Path(__file__).with_name(file)
    try:
        tables = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
        return tuple(from_table(name, table) for name, table in tables.items())
    except msgspec.MsgspecError as error:
        raise StaffError(f"{path}: {error}") from None


REFERENCE = Implementation("reference", (), "", ())
CORRECT = (REFERENCE, *_read("correct.toml"))
FAULTY = _read("faulty.toml")


@cache
def _base(file: str) -> str:
    return (BASE / file).read_text(encoding="utf-8")


def _compiled(source: str) -> str:
    """Compile each definition apart, since most are the same in every implementation."""
    pieces = re.split(r"\n\n\n(?=def |class )", source)
    return marshal.dumps([_compiled_piece(piece) for piece in pieces]).hex()


@cache
def _compiled_piece(source: str) -> CodeType:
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
    return compile(tree, "<implementation>", "exec", optimize=2)
