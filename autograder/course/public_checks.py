"""Fingerprints a part's public checks, so that a handout can be compared with the grader.

Only an outline of the code is hashed, so editing its wording or points changes no fingerprint.
"""

from __future__ import annotations

import ast
import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from autograder import ROOT
from autograder.course import Course
from autograder.course.files import unix_lines
from autograder.course.parts import OWN_FOLDER

WORDS = re.compile(r"[^\W\d_][a-z]+[,:]?\s|\s[^\W\d_][a-z]+")  # prose, but not "S A, A G"
SENTENCE = re.compile(r"[A-Z].*[a-z][.?!]\s*$|.*\b[Yy]our?\b", re.DOTALL)
#: Arguments that only word or price a result, in any call.
KEYWORDS = {"title", "hint", "summary", "help", "local_note", "text_values", "mistakes", "commands"}
#: More such arguments, by position or keyword, in calls of a function whose name ends like this.
ARGUMENTS: dict[str, set[int | str]] = {
    "Check": {0, 1, "weight"},
    "Part": {"prices"},
    "Verdict": {1, "text"},
    "Verdict.of": {0, 1, "text"},
    "check_function": {4},
    "replace": {"weight", "price", "prices", "question"},
}
TABLES = (ast.Tuple, ast.List, ast.Set, ast.Dict, ast.Compare)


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
        return " ".join(_outline(ast.parse(content), is_own=file.startswith(OWN_FOLDER)))
    return unix_lines(content).decode()


def module_of(file: str) -> str:
    return file.removesuffix(".py").replace("/", ".")


@cache
def imports_of(file: str, code: bytes) -> list[str]:
    """List dotted names. `from a import b` gives a.b, whether or not b is a module."""
    names, package = [], module_of(file).rpartition(".")[0]
    try:
        for node in ast.walk(ast.parse(code)) if file.endswith(".py") else ():
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                names += [f"{module}.{alias.name}" for alias in node.names]
    except (SyntaxError, ValueError, ImportError):
        return []  # a course may hand out a file that is yet to be mended
    return names


def _outline(node: object, is_own: bool, in_table: bool = False) -> Iterator[str]:
    """Yield the same words on every Python. In a course's own part, a table may hold text cases."""
    text = _text_of(node)
    if not isinstance(node, ast.AST):
        yield ascii(node)
    elif SENTENCE.match(text) or (WORDS.search(text) and not in_table):
        yield "words"
    elif isinstance(node, ast.FormattedValue):  # whose format each Python stores in its own way
        yield from _outline(node.value, is_own, in_table)
    else:
        yield type(node).__name__
        for child in _children(node):
            yield from _outline(child, is_own, is_own and isinstance(node, TABLES))
        yield "end"


def _children(node: ast.AST) -> list[object]:
    if isinstance(node, ast.Constant):
        return [node.value]
    if isinstance(node, ast.Call):
        name = ast.unparse(node.func)
        left_out = KEYWORDS.union(*(each for end, each in ARGUMENTS.items() if name.endswith(end)))
        arguments = [*enumerate(node.args), *((each.arg, each) for each in node.keywords)]
        return [node.func, *(value for key, value in arguments if key not in left_out)]
    children: list[object] = []
    for _, value in ast.iter_fields(node):
        children += value if isinstance(value, list) else [value]
    return [child for child in children if child is not None and not _decides_nothing(child)]


def _decides_nothing(node: object) -> bool:
    """Say whether it is an import, a docstring, or a Mistake, which only names a failure."""
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
            return True
        case ast.Call(ast.Name("Mistake") | ast.Attribute(attr="Mistake")):
            return True
    return False


def _text_of(node: object) -> str:
    """Return the text that an expression builds, with an x for each value that it fills in."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(pieces):
            return "".join(_text_of(piece) or "x" for piece in pieces)
        case ast.BinOp(left, ast.Add(), right):
            return (_text_of(left) or "x") + (_text_of(right) or "x")
    return ""
