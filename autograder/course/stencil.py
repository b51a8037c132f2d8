"""The files that students start from. Grading reads these too, so it imports no template."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from autograder.course.files import Files
from autograder.course.given import hand_out
from autograder.course.markers import Line, Masters, join, parse
from autograder.course.parts import CoursePart, Parts, part_names
from autograder.course.sources import Source, find_sources
from support.checks.source import source_text


@dataclass(frozen=True)
class Stencil:
    marked: Masters  # the lines of each marked file that belong in this course
    with_given: Masters  # the same, with the answers of the given parts shown
    unmarked: Files

    @classmethod
    def of(cls, sources: Mapping[str, Source], parts: Parts) -> Stencil:
        marked: Masters = {}
        unmarked: Files = {}
        known = [*part_names(), *parts]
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
    authors = [name for name in on if _is_written_in(parts[name], file)]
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


def _is_written_in(part: CoursePart, file: str) -> bool:
    return file == part.public.file if part.public.file else file in part.files
