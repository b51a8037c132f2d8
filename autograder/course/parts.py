"""Finds the module of a part, be it one of ours or one in the course's folder."""

from __future__ import annotations

import difflib
import pkgutil
import sys
import traceback
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import support.checks.parts
from autograder import StaffError
from support.checks.part import Part, part_of
from support.checks.parts import own

# In the folder of a course's own part.
PUBLIC_FILE, SECRET_FILE, TEXT_FILE, SOLUTION = "checks.py", "unseen.py", "text.md", "solution"
OWN_FOLDER = own.__name__.replace(".", "/")  # where a handout has what the course adds


def part_names() -> list[str]:
    """List our parts, whether or not they are configured."""
    modules = pkgutil.iter_modules(support.checks.parts.__path__)
    return [module.name for module in modules if module.name not in support.checks.parts.SHARED]


def no_such_part(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
    return f"there is no part {name!r}; {advice}"


def module_name(name: str, folder: Path | None = None) -> str:
    """The name under which the handout and the worker import a part."""
    return f"{own.__name__ if folder else support.checks.parts.__name__}.{name}"


def public_part(name: str, folder: Path | None = None) -> Part:
    """Return a part as students get it. `folder` holds it if it is the course's own."""
    if folder:
        return _own_part(name, folder)[0]
    return part_of(import_module(module_name(name)))


def staff_part(name: str, folder: Path | None = None) -> Part:
    """Return a part as it is graded."""
    if folder:
        return _own_part(name, folder)[1]
    secret, public = f"autograder.parts.{name}", public_part(name)
    return part_of(import_module(secret), public) if find_spec(secret) else public


@cache
def _own_part(name: str, folder: Path) -> tuple[Part, Part]:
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
