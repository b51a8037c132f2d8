"""Runs a handout's code, to find an answer that no marker hides."""

from __future__ import annotations

import ast
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from autograder.course import Course
from autograder.course.config import Slips
from autograder.course.files import Files, write_files
from autograder.course.markers import BLANK
from autograder.course.parts import homework
from autograder.grading import grade
from autograder.release.leaks import readable
from support.checks.grading.report import Report

FENCED = re.compile(r"^ *```.*\n((?:.*\n)*?) *```", re.MULTILINE)


def find_answers(handout: Files, course: Course) -> list[str]:
    # A waived check gives points to any code, so it says nothing about a leak.
    unwaived = {name: replace(part, waive=()) for name, part in course.parts.items()}
    course = replace(course, parts=unwaived, slips=Slips(keep=0, show_line=False))
    if earned := [
        report.part for report in _graded(course.stencil.starter, course) if report.score
    ]:
        return [f"the untouched handout earns points for {name}" for name in earned[:3]]
    # From here on a given part counts as blank, since its code is meant to be there.
    code = dict(_python(handout | course.stencil.blank))
    searches = homework().find_searches(code, course.given) if course.searches else []
    return searches or list(_answers_to_blanks(code, course))


def _python(files: Files) -> Iterator[tuple[str, str]]:
    """Yield each text that is Python, whatever the file's name, and the code blocks of others."""
    for name, text in readable(files):
        if "def " in text:
            blocks = [text] if _parsed(text) else filter(_parsed, FENCED.findall(text))
            if joined := "\n".join(blocks):
                yield name, joined


def _answers_to_blanks(code: dict[str, str], course: Course) -> Iterator[str]:
    """Try each finished function in place of each blank one: does the solution still pass?"""
    graded = {course.public_part(name).file for name in course.enabled}
    ours = {file for name in course.on for file in course.public_part(name).complete_files}
    starters = course.stencil.starter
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
    for file in sorted(code.keys() & graded):
        for blank in filter(_is_blank, _functions(code[file])):
            for name, function in finished:
                fits = _takes(function, len(blank.args.args))
                if fits and _can_replace(course, file, blank.name, code[name], function.name):
                    yield (
                        f"{name} holds {function.name}, which is an answer to {blank.name}: "
                        "hide it with markers, or set `given = true` for its part"
                    )


def _can_replace(course: Course, file: str, blank: str, text: str, function: str) -> bool:
    """Say whether the solution passes with that function of `text`, and fails without it."""
    solved = course.stencil.solved
    parts = [name for name in course.enabled if course.public_part(name).file == file]

    def passes(ending: str) -> bool:
        upload = solved | {file: solved[file] + ending.encode()}
        return all(report.passed for report in _graded(upload, course, parts))

    load = f"{blank} = None\n_other = {{'__name__': 'other'}}\nexec({text!r}, _other)\n"
    return passes(f"{load}{blank} = _other[{function!r}]\n") and not passes(f"{blank} = None\n")


def _graded(files: Files, course: Course, only: Sequence[str] = ()) -> list[Report]:
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), files)
        return grade(Path(folder), course, only).reports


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
