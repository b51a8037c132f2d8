"""A part as a course has it: its keys, its own cases and mutants, and its two modules."""

from __future__ import annotations

import difflib
import json
import pkgutil
import sys
import traceback
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Protocol, cast

import support.checks.parts
from autograder import StaffError
from autograder.course.config import PartPolicy
from support.checks.part import Check, Context, Part, Table, part_of
from support.checks.parts import own

# In the folder of a course's own part.
PUBLIC_FILE, SECRET_FILE, TEXT_FILE, SOLUTION = "checks.py", "unseen.py", "text.md", "solution"
OWN_FOLDER = own.__name__.replace(".", "/")  # where a handout has what the course adds
HOMEWORK = "autograder.parts.homework"


class CoursePart(PartPolicy, frozen=True, dict=True, kw_only=True):
    """Its modules are imported on first use, so a part that is off costs no time."""

    name: str
    own_folder: Path | None = None  # if it is the course's own
    term_file: Path | None = None  # keeps what was drawn for the term, if the part is on
    own_cases: tuple[Table, ...] = ()  # each with the text of the files that it names
    own_mutants: Mapping[str, Table] = {}  # by name
    mutated: Mapping[str, str] = {}  # the name of a mutant -> the course's own part that it edits
    written: tuple[str, ...] = ()  # all of the course's parts that students write

    @property
    def module(self) -> str:
        """The name under which the handout and the worker import it."""
        return f"{(own if self.own_folder else support.checks.parts).__name__}.{self.name}"

    @property
    def tested(self) -> list[str]:
        """The course's own parts that this part's mutants edit, in the order of their file."""
        return list(dict.fromkeys(self.mutated.values()))

    @cached_property
    def public(self) -> Part:
        """The part as students get it."""
        folder = self.own_folder
        return self._testing(_own_part(self.name, folder)[0] if folder else public_part(self.name))

    @cached_property
    def staff(self) -> Part:
        """The part as it is graded."""
        folder = self.own_folder
        part = self._testing(_own_part(self.name, folder)[1] if folder else staff_part(self.name))
        more = [Check(f"catch faults in {name}", 4, id=name) for name in self.tested]
        return replace(part, checks=(*part.checks, *more)) if more else part

    @property
    def files(self) -> list[str]:
        """Those of the solution that its handout needs."""
        part = self.public
        return [name for name in (part.file, *part.extra_files, *part.complete_files) if name]

    @cached_property
    def drawn(self) -> Table:
        try:
            return dict(json.loads(self.term_file.read_bytes())) if self.term_file else {}
        except (ValueError, TypeError):
            raise StaffError(f"{self.term_file} is damaged: restore it, or delete it") from None

    def _testing(self, part: Part) -> Part:
        """Let it test the course's own parts. Our example tests ship only if ours are written."""
        if not self.tested:
            return part
        examples = part.extra_files if set(part.needs_one_of) & set(self.written) else ()
        return replace(part, needs_one_of=(*part.needs_one_of, *self.tested), extra_files=examples)


Parts = Mapping[str, CoursePart]


class Homework(Protocol):
    """What the engine must know about our homework as a whole, beyond what its parts declare."""

    EXAMPLES: str  # the folder of solution/ whose files ship without being named

    def is_example(self, path: Path) -> bool: ...
    def is_search(self, part: Part) -> bool: ...
    def find_searches(self, code: Mapping[str, str], given: Collection[str]) -> list[str]: ...
    def breaks_a_rule(self, context: Context, part: Part, cases: Sequence[Table]) -> bool: ...


def homework() -> Homework:
    """Look it up by name, as a part is, because the engine imports none of the homework."""
    return cast(Homework, import_module(HOMEWORK))


def part_names() -> list[str]:
    """List our parts, whether or not they are configured."""
    modules = pkgutil.iter_modules(support.checks.parts.__path__)
    return [module.name for module in modules if module.name not in support.checks.parts.SHARED]


def no_such_part(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
    return f"there is no part {name!r}; {advice}"


def public_part(name: str) -> Part:
    """Return one of our parts as students get it."""
    return part_of(import_module(f"{support.checks.parts.__name__}.{name}"))


def staff_part(name: str) -> Part:
    """Return one of our parts as it is graded."""
    secret, public = f"autograder.parts.{name}", public_part(name)
    return part_of(import_module(secret), public) if find_spec(secret) else public


@cache
def _own_part(name: str, folder: Path) -> tuple[Part, Part]:
    """Return it as students get it, and as it is graded."""
    public = _run(folder / PUBLIC_FILE, name)
    if not (folder / SECRET_FILE).exists():
        return public, public
    return public, _run(folder / SECRET_FILE, f"{name}_unseen", public)


def _run(file: Path, name: str, public: Part | None = None) -> Part:
    """Import `file` as a module of the package `own`, and leave no bytecode in its folder."""
    module = sys.modules[f"{own.__name__}.{name}"] = ModuleType(f"{own.__name__}.{name}")
    module.__file__ = str(file)
    setattr(own, name, module)
    try:
        exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
        if not vars(module).keys() & {"PART", "CHECKS"}:
            raise NameError("it must define PART")
        return part_of(module, public)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
        where, kind = f"{file}{''.join(lines[-1:])}", type(error).__name__
        raise StaffError(f"cannot load a part from {where}: {kind}: {error}") from error
