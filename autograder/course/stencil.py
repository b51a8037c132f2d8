"""The files that students start from, and the master copy of each.

Grading reads these too, so this imports no template.
"""

from __future__ import annotations

import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from autograder import ROOT, StaffError
from autograder.course.files import OURS, STAND_ALONE, Files, decode, files_under, plain_path
from autograder.course.given import hand_out
from autograder.course.markers import Line, Masters, join, parse
from autograder.course.parts import SOLUTION, CoursePart, Parts, homework, part_names
from support.checks.source import source_text

LAUNCHER = "lab.py"  # in every handout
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
    examples = filter(_is_example, files_under(OURS)) if uses_homework(parts) else ()
    ours = [LAUNCHER, *needed, *examples]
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


def _is_example(file: str) -> bool:
    """Grading asks this too, so it trusts the examples' folder. A build reads each file."""
    if file.startswith(f"{homework().EXAMPLES}/"):
        return True
    is_unnamed_data = not (file.endswith((".py", ".md")) or _is_named(file))
    return is_unnamed_data and homework().is_example(OURS / file)


def _is_named(file: str) -> bool:
    named = (file in CoursePart(name=name).files for name in part_names())
    return file in (LAUNCHER, STAND_ALONE) or any(named)


@dataclass(frozen=True)
class Stencil:
    marked: Masters  # the lines of each marked file that belong in this course
    with_given: Masters  # the same, with the answers of the given parts shown
    unmarked: Files

    @classmethod
    def of(cls, sources: Mapping[str, Source], parts: Parts) -> Stencil:
        marked: Masters = {}
        unmarked: Files = {}
        known = (*part_names(), *parts)
        for name, source in sources.items():
            content = source.read()
            lines = parse(content, source.label, known) if isinstance(content, str) else []
            has_markers = any(line.kind != "both" or line.part for line in lines)
            if lines and (has_markers or source.is_ours or name.endswith(".py")):
                kept = _assigned(lines, name, source, parts)
                if len(kept) == len(lines) or any(line.text.strip() for line in kept):
                    marked[name] = kept
            else:
                unmarked[name] = source.path.read_bytes()
        given = [name for name, part in parts.items() if part.enabled and part.given]
        ours = [name for name in marked if sources[name].is_ours]
        return cls(marked, hand_out(marked, given, ours) if given else marked, unmarked)

    @cached_property
    def starter(self) -> Files:
        """The code, examples and other files, as they are handed out."""
        return self._without(self.with_given, "solution", "hidden")

    @cached_property
    def blank(self) -> Files:
        """The same files, if the given parts were left blank too."""
        return self._without(self.marked, "solution", "hidden")

    @cached_property
    def solved(self) -> Files:
        """The same files with their blanks filled in. A part that is off stays out of them."""
        return self._without(self.with_given, "stencil")

    def cut_at_answers(self, file: str) -> list[str]:
        """Return each question of `file` as students get it, and then whatever follows the last."""
        if file not in self.marked:
            return [source_text(self.unmarked.get(file, b""), file)]
        pieces, answered = [""], False
        for line in self.marked[file]:
            if answered and line.kind == "both" and line.text.strip():
                pieces, answered = [*pieces, ""], False
            answered = answered or line.kind == "solution"
            if not line.secret:
                pieces[-1] += f"{line.text}\n"
        return [*pieces, ""] if answered else pieces

    def _without(self, texts: Masters, *kinds: str) -> Files:
        return self.unmarked | {
            name: join((line for line in lines if line.kind not in kinds), name).encode()
            for name, lines in texts.items()
        }


def stencil(parts_on: Collection[str]) -> Files:
    """Return the starter files of our own homework, if students write `parts_on`."""
    parts = {name: CoursePart(name=name) for name in parts_on}
    return Stencil.of(find_sources(parts), parts).starter


def _assigned(lines: list[Line], file: str, source: Source, parts: Parts) -> list[Line]:
    """Drop the blocks of parts that are off, and note whose answer each of the other lines is."""
    # A course's own part may have the name of one of ours, which is then off.
    on = [
        n for n, part in parts.items() if part.enabled and not (source.is_ours and part.own_folder)
    ]
    # A part with no graded file, such as the tests, is written in all of its files.
    authors = [n for n in on if file in parts[n].files and parts[n].public.file in (file, None)]
    with_blocks = {line.part for line in lines}
    # The rest of the file is the answer of a part without a block: a graded one, if there is any.
    rest = sorted((n for n in authors if n not in with_blocks), key=lambda n: parts[n].given)
    if rest and not parts[rest[0]].public.file:
        on = [name for name in on if not parts[name].given]  # nobody tests what is given
    return [
        line._replace(answers=line.part if line.part in authors else next(iter(rest), None))
        for line in lines
        if line.part is None or line.part in on
    ]
