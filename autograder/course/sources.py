"""Finds the master copy of each file that students start from."""

from __future__ import annotations

import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograder import ROOT, StaffError
from autograder.course.files import decode, files_under, plain_path
from autograder.course.parts import SOLUTION, CoursePart, Parts, homework, part_names

OURS = ROOT / "solution"
LAUNCHER = "lab.py"  # in every handout
STAND_ALONE = "given.py"  # in no handout: it holds the version of each search that is given
TEXT_SUFFIXES = (".py", ".md", ".txt")
MARKER = re.compile(rb"(?i)(BEGIN|END)[ _-]*(SOLUTION|HIDDEN|PART)|STENCIL:|[-#/*%] SOLUTION")

#: The files of handout.files, each with its name in the handout.
Added = Sequence[tuple[str, Path]]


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


def find_sources(parts: Parts, added: Added = ()) -> dict[str, Source]:
    """Map each name in the handout to its source. A course's file takes the place of ours."""
    needed = needed_files(parts)
    ours = [LAUNCHER, *needed, *(_examples() if uses_homework(parts) else ())]
    found = {name: OURS / name for name in ours if (OURS / name).is_file()}
    solutions = [
        (file, part.own_folder / SOLUTION / file)
        for part in parts.values()
        if part.enabled and part.own_folder
        for file in part.files
    ]
    theirs: dict[str, Path] = {}
    for name, path in (*solutions, *added):
        if path.is_file() and theirs.setdefault(name, path).read_bytes() != path.read_bytes():
            raise StaffError(f"{theirs[name]} and {path} would both be the handout's {name}")
    found |= theirs
    for file, part in needed.items():
        if file not in found:
            wanted = (part.own_folder or ROOT) / SOLUTION / file
            raise ValueError(f"parts.{part.name}: there is no file {wanted}")
    return {name: Source(path) for name, path in sorted(found.items())}


def needed_files(parts: Parts) -> dict[str, CoursePart]:
    """Map each file of the parts that are on to one of those parts."""
    return {file: part for part in parts.values() if part.enabled for file in part.files}


def uses_homework(parts: Parts) -> bool:
    """Say whether the handout needs our homework's background text and examples."""
    on = (part for part in parts.values() if part.enabled)
    return any(not part.own_folder or homework().is_search(part.public) for part in on)


def name_in_handout(entry: str, file: str, parts: Parts) -> str:
    """Name a file of one entry of handout.files.

    It keeps its path, less any that leads out of the course's folder or into a solution.
    """
    top, name = (PurePosixPath(os.path.normpath(plain_path(each))) for each in (entry, file))
    if name.name in needed_files(parts):
        return name.name
    if SOLUTION in name.parts[:-1]:
        return "/".join(name.parts[name.parts.index(SOLUTION) + 1 :])
    if top.is_absolute() or ".." in top.parts:
        return str(name.relative_to(top if top.name == ".." else top.parent))
    return str(name)


def unnamed_files(parts: Parts) -> list[Path]:
    """List the files in solution folders that are no example, and that no part names."""
    unnamed = [OURS / name for name in files_under(OURS) if not _is_named(name)]
    unnamed = [path for path in unnamed if not homework().is_example(path)]
    for part in parts.values():
        if part.own_folder:
            folder = part.own_folder / SOLUTION
            unnamed += [folder / file for file in files_under(folder) if file not in part.files]
    return unnamed


def _is_named(file: str) -> bool:
    named = (file in CoursePart(name=name).files for name in part_names())
    return file in (LAUNCHER, STAND_ALONE) or any(named)


def _examples() -> list[str]:
    """Grading calls this too, so it trusts the examples' folder. A build reads each file."""
    return [
        name
        for name in files_under(OURS)
        if name.startswith(f"{homework().EXAMPLES}/")
        or (
            not name.endswith((".py", ".md"))
            and not _is_named(name)
            and homework().is_example(OURS / name)
        )
    ]
