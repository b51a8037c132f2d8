"""Looks through a finished handout, and its git history, for what students must not get.

`find_leaks` reads the text. `find_answers` runs the code, to find an answer that no marker hides.
"""

from __future__ import annotations

import ast
import io
import keyword
import re
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from autograder import StaffError
from autograder.course import Course, markers
from autograder.course.config import Slips
from autograder.course.files import Files, write_files
from autograder.course.given import given_away
from autograder.course.parts import homework, part_names
from autograder.grading import grade
from support.checks.grading.report import Report

IN_HISTORY = "in git's history"
TOKEN = re.compile(r"\w+|[^\w\s]")
NAME = re.compile(r"[A-Za-z_]\w*")
VERBATIM = 16  # this many tokens of hidden code in a row are a leak
RENAMED = 60  # so are this many, even if the names in them are changed
VARIED = 11  # with fewer different tokens, they are a list of data and not code
LARGEST_MEMBER = 2**20  # of a zip, in bytes; anything larger is data

Tokens = tuple[str, ...]
FENCED = re.compile(r"^ *```.*\n((?:.*\n)*?) *```", re.MULTILINE)


def find_leaks(handout: Files, course: Course) -> list[str]:
    hidden: dict[Tokens, str] = {}
    for source in course.every_source:
        if isinstance(text := source.read(), str):
            lines = markers.parse(text, source.label, (*part_names(), *course.parts))
            shown = {line.text for line in lines if not line.secret}
            code = "\n".join(line.text for line in lines if line.text not in shown)
            varied = (tokens for tokens in _stretches(code) if len(set(tokens)) >= VARIED)
            hidden |= dict.fromkeys(varied, f"code that {source.label} hides")
    secrets, leaks, stencil = dict(_secret_texts(course)), [], course.stencil
    if course.given:
        leaks += given_away(stencil.marked, stencil.with_given)
        blank, complete = (
            {tokens for _, text in readable(files) for tokens in _stretches(text)}
            for files in (stencil.blank, stencil.starter)
        )
        for tokens in complete - blank:  # what the given parts add is no secret any more
            hidden.pop(tokens, None)
    for name, text in readable(handout):
        found = [what for pattern, what in secrets.items() if re.search(pattern, text)]
        found += [hidden[tokens] for tokens in _stretches(text) if tokens in hidden]
        leaks += [f"{name} holds {what}" for what in list(dict.fromkeys(found))[:3]]
    return leaks


def readable(files: Files) -> Iterator[tuple[str, str]]:
    """Yield whatever can be read in each file, however it was saved, and in the files of a zip."""
    for name, data in files.items():
        if not data.startswith(b"PK\3\4"):
            yield name, data.replace(b"\0", b"").decode("utf-8-sig", errors="ignore")
            continue
        with suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(io.BytesIO(data)) as pack:
            members = [each for each in pack.infolist() if each.file_size <= LARGEST_MEMBER]
            for member in members:
                yield from readable({f"{name}/{member.filename}": pack.read(member)})


def _secret_texts(course: Course) -> Iterator[tuple[str, str]]:
    """Yield (pattern, what it is)."""
    seed = str(abs(course.unseen.seed))
    # A short seed could be any number, so it counts only where it is called a seed.
    before = r"(?<![\d.])" if len(seed) >= 7 else r"(?im)^\W*seed\W{1,4}"
    yield rf"{before}{seed}(?!\d)", "the seed, and with it the unseen cases"
    yield markers.ANY_BLOCK.pattern, "a solution marker"
    yield r"(?m)^\s*(from|import) autograder\b", "an import of the staff's code"
    for sample in course.samples():
        for text in sample.telltales:
            yield re.escape(text), f"the name or the code of the mutant {sample.name}"


def _stretches(text: str) -> Iterator[Tokens]:
    """Yield each stretch of tokens that is long enough to be a leak, as it is or without names."""
    unnamed = NAME.sub(lambda word: word[0] if keyword.iskeyword(word[0]) else "x", text)
    for tokens, length in ((TOKEN.findall(text), VERBATIM), (TOKEN.findall(unnamed), RENAMED)):
        yield from zip(*(tokens[offset:] for offset in range(length)), strict=False)


def past_files(repository: Path) -> Files:
    """Return each version of each file that is committed on any branch, or is staged."""
    if repository.is_dir() and not (repository / "objects").exists():
        return {}
    objects = _git(repository, "rev-list", "--objects", "--all", "--indexed-objects")
    heading = "--batch=%(objecttype) %(objectname) %(objectsize) %(rest)"
    stream, files = io.BytesIO(_git(repository, "cat-file", heading, given=objects)), {}
    while line := stream.readline():
        kind, digest, size, name = line.decode(errors="replace").rstrip("\n").split(" ", 3)
        content = stream.read(int(size) + 1)[:-1]
        if kind == "blob":
            files[f"{name} ({digest[:8]} {IN_HISTORY})"] = content
    return files


def _git(repository: Path, *arguments: str, given: bytes = b"") -> bytes:
    command = ["git", f"--git-dir={repository}", *arguments]
    try:
        return subprocess.run(command, input=given, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        why = getattr(error, "stderr", b"").decode(errors="replace").strip() or error
        raise StaffError(
            f"cannot search {repository} for answers ({why}): install git, or move that folder"
        ) from None


def find_answers(handout: Files, course: Course) -> list[str]:
    # A waived check gives points to any code, so it says nothing about a leak.
    unwaived = {name: replace(part, waive=()) for name, part in course.parts.items()}
    course = replace(course, parts=unwaived, slips=Slips(keep=0, show_line=False))
    if earned := [each.part for each in _graded(course.stencil.starter, course) if each.score]:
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
                most = len(function.args.args)
                fits = most - len(function.args.defaults) <= len(blank.args.args) <= most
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
    return any(ast.unparse(statement) == markers.BLANK for statement in function.body)
