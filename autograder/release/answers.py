"""Runs a handout's code, to find an answer that no marker hides."""

from __future__ import annotations

import ast
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from autograder.course.config import Config, Slips
from autograder.course.homework import homework
from autograder.course.markers import BLANK
from autograder.course.named import Files, write_files
from autograder.course.stencil import solved_files, starter_files
from autograder.grading import grade
from autograder.release.leaks import readable
from support.checks.grading.report import Report

FENCED = re.compile(r"^ *```.*\n((?:.*\n)*?) *```", re.MULTILINE)


def find_answers(handout: Files, config: Config) -> list[str]:
    config = replace(config, slips=Slips(keep=0, show_line=False))
    starters, blank = starter_files(config), starter_files(config, with_given=False)
    if earned := [report.part for report in _graded(starters, config) if report.score]:
        return [f"the untouched handout earns points for {name}" for name in earned[:3]]
    # From here on a given part counts as blank, since its code is meant to be there.
    code = dict(_python(handout | blank))
    return homework().find_answers(code, config) or list(_stand_ins(code, config))


def _python(files: Files) -> Iterator[tuple[str, str]]:
    """Yield each text that is Python, whatever the file's name, and the code blocks of others."""
    for name, text in readable(files):
        if "def " in text:
            blocks = [text] if _parsed(text) else filter(_parsed, FENCED.findall(text))
            if joined := "\n".join(blocks):
                yield name, joined


def _stand_ins(code: dict[str, str], config: Config) -> Iterator[str]:
    """Try each finished function in place of each blank one: does the solution still pass?"""
    parts = {name: config.public_part(name) for name in config.enabled}
    ours = {file for name in config.on for file in config.public_part(name).complete_files}
    starters = starter_files(config)
    # An older copy of a file repeats most of its functions, and each takes seconds to try.
    current = {ast.dump(each) for _, text in _python(starters) for each in _functions(text)}
    finished = [
        (name, function)
        for name, text in code.items()
        if not name.startswith("support/") and name not in ours
        for function in _functions(text)
        if not _is_blank(function) and not function.name.startswith("test")
        if name in starters or ast.dump(function) not in current
    ]
    for file in sorted({part.file for part in parts.values() if part.file} & code.keys()):
        for blank in filter(_is_blank, _functions(code[file])):
            for name, function in finished:
                fits = _takes(function, len(blank.args.args))
                if fits and _can_replace(config, file, blank.name, code[name], function.name):
                    yield (
                        f"{name} holds {function.name}, which is an answer to {blank.name}: "
                        "hide it with markers, or set `given = true` for its part"
                    )


def _can_replace(config: Config, file: str, blank: str, text: str, function: str) -> bool:
    """Say whether the solution passes with that function of `text`, and not with just anything."""
    solved = solved_files(config)
    parts = [name for name in config.enabled if config.public_part(name).file == file]

    def passes(ending: str) -> bool:
        upload = solved | {file: solved[file] + ending.encode()}
        return all(report.passed for report in _graded(upload, config, parts))

    load = f"{blank} = None\n_other = {{'__name__': 'other'}}\nexec({text!r}, _other)\n"
    return passes(f"{load}{blank} = _other[{function!r}]\n") and not passes(f"{blank} = None\n")


def _graded(files: Files, config: Config, only: Sequence[str] = ()) -> list[Report]:
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), files)
        return grade(Path(folder), config, only).reports


def _parsed(text: str) -> list[ast.stmt]:
    with suppress(SyntaxError, ValueError, RecursionError):
        return ast.parse(text).body
    return []


def _functions(text: str) -> list[ast.FunctionDef]:
    return [node for node in _parsed(text) if isinstance(node, ast.FunctionDef)]


def _is_blank(function: ast.FunctionDef) -> bool:
    return any(ast.unparse(statement) == BLANK for statement in function.body)


def _takes(function: ast.FunctionDef, count: int) -> bool:
    most = len(function.args.args)
    return most - len(function.args.defaults) <= count <= most
