"""Makes correct and faulty implementations by editing the frozen code in base/."""

from __future__ import annotations

import ast
import marshal
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import CodeType

import msgspec
from msgspec.structs import replace

from autograder import StaffError
from support.checks.parts.tests.reading import inner_statements
from support.checks.worker.demos import bound_names

BASE = Path(__file__).with_name("base")
DISGUISE = Path(__file__).with_name("disguise.py").read_text(encoding="utf-8")
FILES = {"bfs": "search.py", "dfs": "search.py", "astar": "search.py", "puzzle": "eight_puzzle.py"}


class OwnCode(msgspec.Struct, frozen=True):
    """The file of a course's own part, which stands where base/ does for ours."""

    part: str
    file: str
    solution: str
    stencil: str

    @property
    def module(self) -> str:
        return self.file.removesuffix(".py")

    @property
    def names(self) -> list[str]:
        """Those that students were given, and so may use in a test."""
        return sorted(name for each in ast.parse(self.stencil).body for name in bound_names(each))


class Implementation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of correct.toml or faulty.toml, which say what the fields mean."""

    name: str
    parts: tuple[str, ...]
    about: str
    edits: tuple[tuple[str, str], ...] = ()
    hint: str = ""
    diagnosis: str | None = None
    test: str = ""
    builds_on: tuple[str, ...] = ()
    disguise: int = 0  # with each number, it has other code and makes other free choices
    correct: bool = False  # only a course's file says so, since it may hold both kinds
    own: OwnCode | None = None

    @property
    def group(self) -> str:
        return self.own.part if self.own else self.name.partition("-")[0]

    def file(self, part: str) -> str:
        return self.own.file if self.own else FILES[part]

    def base(self, part: str) -> str:
        return self.own.solution if self.own and part == self.own.part else _base(FILES[part])

    def layers(self) -> list[Implementation]:
        """List the entries whose edits it has, in order, with itself last."""
        known = {each.name: each for each in CORRECT}
        if unknown := set(self.builds_on) - known.keys():
            raise StaffError(f"{self.name} builds on {min(unknown)}, which is not in correct.toml")
        return [*(layer for name in self.builds_on for layer in known[name].layers()), self]

    def source(self, part: str) -> str:
        text = self.base(part)
        edits = [edit for each in self.layers() if part in each.parts for edit in each.edits]
        for old, new in edits if part in self.parts else ():
            if text.count(old) != 1:
                where = f"the solved {self.own.file}" if self.own else BASE / FILES[part]
                raise StaffError(
                    f"{self.name} no longer applies, because {where} has {old!r} "
                    f"{text.count(old)} times, not once"
                )
            text = text.replace(old, new)
        return text

    def bytecode(self, own: Iterable[OwnCode] = ()) -> str:
        """Compile each of our parts under its name, and each of `own` under its file's."""
        sources, disguise = {part: self.source(part) for part in FILES}, self.disguise
        for part in FILES if disguise else ():
            name, kind = ("EightPuzzle", part) if part == "puzzle" else (part, "search")
            sources[part] += f"\n\n{DISGUISE}\n{name} = disguise_{kind}({name}, {disguise})"
        for each in own:
            is_edited = self.own and self.own.file == each.file and self.parts
            sources[each.file] = self.source(self.parts[0]) if is_edited else each.solution
        compiled = {part: _compiled(source, disguise) for part, source in sources.items()}
        compiled["variants"] = _compiled(_base("more_search.py"), 0)
        return marshal.dumps(compiled).hex()  # which writes a piece that parts share only once

    def disguised(self, disguise: int) -> Implementation:
        return replace(self, disguise=disguise)

    def telltales(self) -> tuple[str, ...]:
        """Its name, and whatever it adds that is too long to stand anywhere by chance."""
        added = [new for _, new in self.edits if len(re.findall(r"\w+|\S", new)) >= 11]
        return (self.name, *(new for new in added if new not in self.base(self.parts[0])))


def _read(file: str, **more: bool) -> tuple[Implementation, ...]:
    path = Path(__file__).with_name(file)
    try:
        tables = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
        entries = ({**table, **more, "name": name} for name, table in tables.items())
        return tuple(msgspec.convert(entry, Implementation) for entry in entries)
    except msgspec.MsgspecError as error:
        raise StaffError(f"{path}: {error}") from None


REFERENCE = Implementation("reference", (), "", correct=True)
CORRECT = (REFERENCE, *_read("correct.toml", correct=True))
# Correct too, but no test is invalid for failing on one: they measure false alarms.
DECOYS = tuple(REFERENCE.disguised(number) for number in range(1, 13))
FAULTY = _read("faulty.toml")


@cache
def _base(file: str) -> str:
    return (BASE / file).read_text(encoding="utf-8")


@cache
def _compiled(source: str, padding: int) -> list[CodeType]:
    """Compile each definition apart, since most are the same in every implementation."""
    return [_compiled_piece(piece, padding) for piece in re.split(r"\n\n\n(?=def |class )", source)]


@cache
def _compiled_piece(source: str, padding: int) -> CodeType:
    """Compile without docstrings or annotations, and add `padding` idle lines to each function."""
    tree, bodies = _parsed(source)
    idle = _parsed(f"_ = {padding}\n" * padding)[0].body
    for function, (*others, last) in bodies.items():
        function.body = [*others, *idle, last]
    # This module's `from __future__ import annotations` carries over to the compiled code.
    return compile(tree, "<implementation>", "exec", optimize=2)


@cache
def _parsed(source: str) -> tuple[ast.Module, dict[ast.FunctionDef, list[ast.stmt]]]:
    """Return the tree, with a step counter in each while loop, and each function's own body."""
    tree = ast.parse(source)
    inner = inner_statements(tree.body)
    for loop in inner:
        if isinstance(loop, ast.While):
            step = ast.Call(ast.Name("_step", ast.Load()), [], [])
            counted = ast.copy_location(ast.BoolOp(ast.And(), [step, loop.test]), loop.test)
            loop.test = ast.fix_missing_locations(counted)
    return tree, {each: each.body for each in inner if isinstance(each, ast.FunctionDef)}
