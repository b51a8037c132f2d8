"""Chooses the files of support/ that students get: a part ships if it is on, or is imported."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name

from autograder import ROOT
from autograder.course.config import Config
from autograder.course.named import Files
from autograder.course.parts import PUBLIC_FILE, module_name, part_names
from autograder.course.sources import read_folder, unix_lines


def support_files(config: Config, starters: Files) -> Files:
    files = {f"support/{name}": data for name, data in read_folder(ROOT / "support").items()}
    optional = {module_name(name) for name in (*part_names(), "searches")}
    for name in config.parts:
        if folder := config.own_folder(name):
            optional.add(module := module_name(name, folder))
            files[f"{module.replace('.', '/')}.py"] = unix_lines(
                (folder / PUBLIC_FILE).read_bytes()
            )
    part_in = {name: _within(_module(name), optional) for name in files}
    wanted = {None, *(module_name(name, config.own_folder(name)) for name in config.on)}
    shipped: Files = {}
    while more := {n: files[n] for n in files if part_in[n] in wanted and n not in shipped}:
        for name, data in (more if shipped else more | starters).items():
            wanted |= {_within(module, optional) for module in _imports(name, data)}
        shipped |= more
    return shipped


def _module(file: str) -> str:
    return file.removesuffix(".py").replace("/", ".")


def _within(module: str, packages: set[str]) -> str | None:
    return next((each for each in packages if f"{module}.".startswith(f"{each}.")), None)


@cache
def _imports(file: str, code: bytes) -> list[str]:
    try:
        return list(_imported(ast.parse(code), file)) if file.endswith(".py") else []
    except (SyntaxError, ValueError, ImportError):
        return []  # a course may hand out a file that is yet to be mended


def _imported(tree: ast.Module, file: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = _module(file).rpartition(".")[0]
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
