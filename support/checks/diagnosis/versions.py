"""The student's code with some edits. Each line remembers which of theirs it came from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from support.checks.diagnosis.edits.scope import Edit


class SourceLine(NamedTuple):
    origin: int  # its number in the student's file
    text: str


@dataclass(frozen=True, eq=False)
class Version:
    files: Mapping[str, list[SourceLine]]
    changed: Mapping[str, str] = field(default_factory=dict)  # the text of each edited file

    @classmethod
    def of(cls, texts: Mapping[str, str]) -> Version:
        numbered = {file: enumerate(text.split("\n"), 1) for file, text in texts.items()}
        return cls({file: list(map(SourceLine._make, numbered[file])) for file in numbered})

    def text(self, file: str) -> str:
        return "\n".join(line.text for line in self.files.get(file, ()))

    def origin(self, file: str, line: int) -> int:
        """Return the number that a line has in the student's own file."""
        lines = self.files.get(file, [])
        return lines[line - 1].origin if 0 < line <= len(lines) else line

    def number(self, file: str, origin: int) -> int:
        """Return the number that one of the student's lines has here."""
        lines = enumerate(self.files.get(file, ()), 1)
        return max((n for n, line in lines if line.origin == origin), default=origin)

    def edited(self, edit: Edit) -> Version:
        text = edit.apply(self.text(edit.file))
        before, after = self.files[edit.file], text.split("\n")
        lines, named = list[SourceLine](), self.origin(edit.file, edit.line)
        matcher = SequenceMatcher(None, [line.text for line in before], after, autojunk=False)
        blocks = matcher.get_opcodes()
        altered = (line for tag, a, b, _, _ in blocks if tag != "equal" for line in before[a:b])
        moved = {line.text.strip(): line.origin for line in altered}
        for _, start, end, new_start, new_end in blocks:
            texts = after[new_start:new_end]
            origins = [line.origin for line in before[start:end]]
            if len(origins) != len(texts):
                origins = [moved.get(each.strip(), named) for each in texts]
            lines += map(SourceLine, origins, texts)
        return Version({**self.files, edit.file: lines}, {**self.changed, edit.file: text})
