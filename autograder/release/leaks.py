"""Looks through a finished handout, and its git history, for text that students must not get."""

from __future__ import annotations

import io
import keyword
import re
import subprocess
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from autograder import StaffError
from autograder.course import Course, markers
from autograder.course.files import Files
from autograder.course.given import given_away
from autograder.course.parts import part_names
from autograder.release.samples import samples

IN_HISTORY = "in git's history"
TOKEN = re.compile(r"\w+|[^\w\s]")
VERBATIM = 16  # this many tokens of hidden code in a row are a leak
RENAMED = 60  # so are this many, even if the names in them are changed
LARGEST_MEMBER = 2**20  # of a zip, in bytes; anything larger is data

Run = tuple[str, ...]


def find_leaks(handout: Files, course: Course) -> list[str]:
    hidden = {run: where for where, code in _hidden_code(course) for run in _all_runs(code)}
    secrets, leaks = dict(_secret_texts(course)), []
    if course.given:
        leaks += given_away(course.stencil.marked, course.stencil.with_given)
        for run in _given_runs(course):
            hidden.pop(run, None)
    for name, text in readable(handout):
        found = [what for pattern, what in secrets.items() if re.search(pattern, text)]
        found += [hidden[run] for run in _all_runs(text) if run in hidden]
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


def _hidden_code(course: Course) -> Iterator[tuple[str, str]]:
    """Yield what the markers take out of each solution file."""
    for source in course.every_source:
        if isinstance(text := source.read(), str):
            lines = markers.parse(text, source.label, [*part_names(), *course.parts])
            shown = {line.text for line in lines if not line.secret}
            code = "\n".join(line.text for line in lines if line.text not in shown)
            yield f"code that {source.label} hides", code


def _given_runs(course: Course) -> set[Run]:
    """Return what the given parts add to the handout, which is no secret any more."""
    blank, complete = (
        {run for _, text in readable(files) for run in _all_runs(text)}
        for files in (course.stencil.blank, course.stencil.starter)
    )
    return complete - blank


def _secret_texts(course: Course) -> Iterator[tuple[str, str]]:
    """Yield (pattern, what it is)."""
    seed = str(abs(course.unseen.seed))
    # A short seed could be any number, so it counts only where it is called a seed.
    before = r"(?<![\d.])" if len(seed) >= 7 else r"(?im)^\W*seed\W{1,4}"
    yield rf"{before}{seed}(?!\d)", "the seed, and with it the unseen cases"
    yield markers.ANY_BLOCK.pattern, "a solution marker"
    yield r"(?m)^\s*(from|import) autograder\b", "an import of the staff's code"
    for sample in samples(course):
        for text in sample.telltales:
            yield re.escape(text), f"the name or the code of the mutant {sample.name}"


def _all_runs(text: str) -> Iterator[Run]:
    yield from _runs(text, VERBATIM)
    yield from _runs(_unnamed(text), RENAMED)


def _runs(text: str, length: int) -> Iterator[Run]:
    """Yield each stretch of tokens that is varied enough to be code and not a list of data."""
    tokens = TOKEN.findall(text)
    runs = zip(*(tokens[offset:] for offset in range(length)), strict=False)
    return (run for run in runs if len(set(run)) >= 11)


def _unnamed(code: str) -> str:
    return re.sub(
        r"[A-Za-z_]\w*", lambda word: word[0] if keyword.iskeyword(word[0]) else "x", code
    )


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
