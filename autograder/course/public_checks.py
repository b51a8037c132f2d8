"""Fingerprints a part's public checks, so that a handout can be compared with the grader."""

from __future__ import annotations

import ast
import hashlib
import json
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from autograder import ROOT
from autograder.course import Course
from autograder.course.files import unix_lines
from autograder.course.outline import outline
from autograder.course.parts import OWN_FOLDER


def check_prints(course: Course) -> dict[str, str]:
    """Return a hash for each part that students write, of its rules and its public cases."""
    prints = {}
    for name in course.enabled:
        settings = course.settings(name, secret_cases=False)
        cases = sorted(json.dumps(case | {"name": ""}, sort_keys=True) for case in settings.cases)
        files = _files_used(course.parts[name].module, course.own_files)
        rules = [_rules_in(file, files[file].read_bytes()) for file in sorted(files)]
        everything = json.dumps([cases, settings.drawn, rules], sort_keys=True)
        prints[name] = hashlib.sha256(everything.encode()).hexdigest()[:12]
    return prints


def _files_used(module: str, own: Mapping[str, Path]) -> dict[str, Path]:
    """Follow a part's imports through the homework, and add the data that lies in its packages."""
    used: dict[str, Path] = {}
    waiting = [module]
    for name in waiting:
        stem = name.replace(".", "/")
        for file in (f"{stem}.py", f"{stem}/__init__.py"):
            path = own.get(file, ROOT / file)
            if file in used or not _is_homework(file) or not path.is_file():
                continue
            used[file] = path
            for imported in imports_of(file, path.read_bytes()):
                waiting += [imported, imported.rpartition(".")[0]]
            if path.name == "__init__.py":
                used |= {f"{stem}/{data.name}": data for data in path.parent.glob("*.json")}
    return used


def _is_homework(file: str) -> bool:
    """Say whether it is a problem class or a part. The rest of support/ is the engine."""
    folder = file.rpartition("/")[0]
    if folder == "support":
        return file != "support/course.py"
    return folder.startswith("support/checks/parts") and "/viewer" not in folder


@cache
def _rules_in(file: str, content: bytes) -> str:
    if file.endswith(".py"):
        return " ".join(outline(content, is_own=file.startswith(OWN_FOLDER)))
    return unix_lines(content).decode()


def module_of(file: str) -> str:
    return file.removesuffix(".py").replace("/", ".")


@cache
def imports_of(file: str, code: bytes) -> list[str]:
    """List dotted names. `from a import b` gives a.b, whether or not b is a module."""
    try:
        return list(_imported(ast.parse(code), file)) if file.endswith(".py") else []
    except (SyntaxError, ValueError, ImportError):
        return []  # a course may hand out a file that is yet to be mended


def _imported(tree: ast.Module, file: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = module_of(file).rpartition(".")[0]
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
