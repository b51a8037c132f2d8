"""The student's code with some repairs. Each line remembers which of theirs it came from."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from support.checks.diagnosis.edits.scope import Edit
from support.checks.text import printable


class SourceLine(NamedTuple):
    id: tuple[int, ...]  # stays the same when its text is changed
    origin: int  # its number in the student's file
    text: str


class Hunk(NamedTuple):
    after: tuple[int, ...] | None  # the id of the line above it
    old: list[SourceLine]
    new: list[SourceLine]


@dataclass(frozen=True, eq=False)
class Repair:
    """An edit as a change of lines, so that it can be made with or without the earlier ones."""

    edit: Edit
    line: int  # the one to name, in the student's file
    hunks: list[Hunk]

    def __str__(self) -> str:
        changes = (("-", hunk.old) for hunk in self.hunks), (("+", hunk.new) for hunk in self.hunks)
        return "\n".join(
            f"{sign} {printable(line.text.rstrip(), 200)}"
            for side in changes
            for sign, lines in side
            for line in lines
        )


@dataclass(frozen=True, eq=False)
class Version:
    files: Mapping[str, list[SourceLine]]
    repairs: tuple[Repair, ...] = ()

    @classmethod
    def of(cls, texts: Mapping[str, str]) -> Version:
        numbered = {file: enumerate(text.split("\n"), 1) for file, text in texts.items()}
        return cls({f: [SourceLine((n,), n, text) for n, text in numbered[f]] for f in numbered})

    def text(self, file: str) -> str:
        return "\n".join(line.text for line in self.files.get(file, ()))

    @cached_property
    def changed(self) -> dict[str, str]:
        """The text of each file that has a repair."""
        return {repair.edit.file: self.text(repair.edit.file) for repair in self.repairs}

    def origin(self, file: str, line: int) -> int:
        """Return the number that a line has in the student's own file."""
        lines = self.files.get(file, [])
        return lines[line - 1].origin if 0 < line <= len(lines) else line

    def number(self, file: str, origin: int) -> int:
        """Return the number that one of the student's lines has here."""
        numbers = (n for n, line in enumerate(self.files.get(file, ()), 1) if line.id == (origin,))
        return next(numbers, origin)

    def edited(self, edit: Edit) -> Version:
        named = self.origin(edit.file, edit.line)
        version = self.with_repair(Repair(edit, named, list(self._hunks(edit, named))))
        assert version
        return version

    def with_repair(self, repair: Repair) -> Version | None:
        """Return None if the repair changes a line that another one, which is not here, wrote."""
        lines = list(self.files[repair.edit.file])
        for after, old, new in reversed(repair.hunks):
            ids = [None, *(line.id for line in lines)]
            anchor = old[0].id if old else after
            at = ids.index(anchor) - bool(old) if anchor in ids else None
            if at is None or lines[at : at + len(old)] != old:
                return None
            lines[at : at + len(old)] = new
        return Version({**self.files, repair.edit.file: lines}, (*self.repairs, repair))

    def _hunks(self, edit: Edit, named: int) -> Iterator[Hunk]:
        before, after = self.files[edit.file], edit.apply(self.text(edit.file)).split("\n")
        matcher = SequenceMatcher(None, [line.text for line in before], after, autojunk=False)
        changes = [change[1:] for change in matcher.get_opcodes() if change[0] != "equal"]
        moved = {line.text.strip(): line.origin for a, b, _, _ in changes for line in before[a:b]}
        for start, end, new_start, new_end in changes:
            old, texts = before[start:end], after[new_start:new_end]
            if len(old) == len(texts):
                new = [line._replace(text=text) for line, text in zip(old, texts, strict=True)]
            else:
                new = [
                    SourceLine((len(self.repairs), n), moved.get(text.strip(), named), text)
                    for n, text in enumerate(texts, new_start)
                ]
            yield Hunk(before[start - 1].id if start else None, old, new)
