"""Finds the master copy of each file that students start from."""

from __future__ import annotations

import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograder import ROOT, StaffError
from autograder.course.config import Config, plain_path
from autograder.course.homework import homework
from autograder.course.named import Files, files_under, handout_files
from autograder.course.parts import SOLUTION, part_names, public_part
from support.checks.part import Part

OURS = ROOT / "solution"
LAUNCHER = "lab.py"  # in every handout
STAND_ALONE = "given.py"  # in none: see given.py in this package
TEXT_SUFFIXES = (".py", ".md", ".txt")
MARKER = re.compile(rb"(?i)(BEGIN|END)[ _-]*(SOLUTION|HIDDEN|PART)|STENCIL:|[-#/*%] SOLUTION")


@dataclass(frozen=True)
class Source:
    path: Path

    @property
    def is_ours(self) -> bool:
        return self.path.is_relative_to(OURS)

    @property
    def label(self) -> str:
        return str(self.path.relative_to(ROOT) if self.is_ours else self.path)

    def read(self) -> str | bytes:
        """Return its text, or its bytes if it is some other kind of file that has no markers."""
        data = self.path.read_bytes()
        if self.path.suffix.lower() in TEXT_SUFFIXES:
            return decode(data, self.label)
        is_text = b"\0" not in data or data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        marked = is_text and MARKER.search(data.replace(b"\0", b""))
        return decode(data, self.label) if marked else data


def decode(data: bytes, label: str) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise StaffError(f"{label}, line {line}: not UTF-8 text: save it again as UTF-8") from None
    if "\0" in text:
        raise StaffError(f"{label} is not UTF-8 text: save it again as UTF-8")
    return text


def read_folder(folder: Path) -> Files:
    """Read a folder with Unix line ends, without what tools and editors leave in it."""
    return {name: unix_lines((folder / name).read_bytes()) for name in files_under(folder)}


def unix_lines(data: bytes) -> bytes:
    return data if b"\0" in data else data.replace(b"\r\n", b"\n")


def files_of(part: Part) -> list[str]:
    return [name for name in (part.file, *part.extra_files, *part.complete_files) if name]


def sources(config: Config) -> dict[str, Source]:
    """Map each name in the handout to its source. A course's file takes the place of ours."""
    needed = _needed(config)
    found = {name: OURS / name for name in (LAUNCHER, *needed) if (OURS / name).is_file()}
    if homework().is_used(config):
        found |= {name: OURS / name for name in _examples()}
    theirs: dict[str, Path] = {}
    for name, path in (*_own_solutions(config), *_extra_files(config)):
        if theirs.setdefault(name, path).read_bytes() != path.read_bytes():
            raise StaffError(f"{theirs[name]} and {path} would both be the handout's {name}")
    found |= theirs
    for file, name in needed.items():
        if file not in found:
            wanted = (config.own_folder(name) or ROOT) / SOLUTION / file
            raise StaffError(f"{config.file}: parts.{name}: there is no file {wanted}")
    return {name: Source(path) for name, path in sorted(found.items())}


def every_source(config: Config) -> list[Source]:
    """Those of parts that are off as well, whose answers are no less secret."""
    folders = [OURS, *(f / SOLUTION for name in config.parts if (f := config.own_folder(name)))]
    inside = (Source(folder / name) for folder in folders for name in files_under(folder))
    return list(dict.fromkeys([*inside, *sources(config).values()]))


def extra_files(config: Config) -> list[str]:
    """Name the files that a course adds to the handout, and that belong to no part."""
    return sorted(dict(_extra_files(config)).keys() - _needed(config).keys())


def refuse_strays(config: Config) -> None:
    """Stop at a file in a solution folder that nothing names, which may be the staff's notes."""
    ours = {LAUNCHER, STAND_ALONE, *_named_by_our_parts()}
    unnamed = [OURS / name for name in files_under(OURS) if name not in ours]
    unnamed = [path for path in unnamed if not homework().is_example(str(path))]
    for name in config.parts:
        if folder := config.own_folder(name):
            inside = {*files_under(folder / SOLUTION)} - {*files_of(config.public_part(name))}
            unnamed += [folder / SOLUTION / file for file in sorted(inside)]
    named = {path.resolve() for _, path in _extra_files(config)}
    for path in unnamed:
        if path.resolve() not in named:
            entry = Path(os.path.relpath(path, config.file.parent)).as_posix()
            raise StaffError(
                f"no part names {Source(path).label}. Move it out of {SOLUTION}/, or give it to "
                f'students with handout.files: under [handout], files = ["{entry}"]'
            )


def _needed(config: Config) -> dict[str, str]:
    """Map each file of the parts that are on to one of those parts."""
    return {file: name for name in config.on for file in files_of(config.public_part(name))}


def _named_by_our_parts() -> set[str]:
    return {file for name in part_names() for file in files_of(public_part(name))}


def _examples() -> Iterator[str]:
    """Grading calls this too, so it trusts the folder; `refuse_strays` reads each file."""
    for name in files_under(OURS):
        if name.startswith(f"{homework().examples}/") or (
            not name.endswith((".py", ".md"))
            and name not in _named_by_our_parts()
            and homework().is_example(str(OURS / name))
        ):
            yield name


def _own_solutions(config: Config) -> Iterator[tuple[str, Path]]:
    for name in config.on:
        if folder := config.own_folder(name):
            for file in files_of(config.public_part(name)):
                if (folder / SOLUTION / file).is_file():
                    yield file, folder / SOLUTION / file


def _extra_files(config: Config) -> Iterator[tuple[str, Path]]:
    """Each keeps its path, less any that leads out of the course's folder or into a solution."""
    needed = _needed(config)
    for entry in config.handout.files:
        top = PurePosixPath(os.path.normpath(plain_path(entry)))
        for file in handout_files(config, entry):
            name = PurePosixPath(os.path.normpath(plain_path(file)))
            if name.name in needed:
                name = PurePosixPath(name.name)
            elif SOLUTION in name.parts[:-1]:
                name = PurePosixPath(*name.parts[name.parts.index(SOLUTION) + 1 :])
            elif top.is_absolute() or ".." in top.parts:
                name = name.relative_to(top.parent) if top.name != ".." else name.relative_to(top)
            yield str(name), config.path(file)
