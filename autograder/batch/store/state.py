"""What one run leaves for the next in the folder state/: the class, its roster and its history."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from autograder.batch.common.rows import StoredRow
from autograder.batch.marks.changes import History
from support.checks.files import write_atomically

CLASS, ROSTER, EXTENSIONS = "state/class.json", "state/roster.csv", "state/extensions.csv"


@dataclass(frozen=True)
class Homework:
    """Which homework a folder holds. A field is None if it was not recorded."""

    title: str | None
    parts: list[str]
    course: str | None = None
    config_file: str | None = None

    def difference(self, new: Homework) -> str:
        """Say what shows `new` to be another homework. One config may gain or lose a part."""
        if self.title not in (None, new.title):
            return f'the title "{self.title}"'
        if self.course not in (None, new.course):
            return f'the course "{self.course}"'
        elsewhere = self.config_file not in (None, new.config_file)
        before, now = set(self.parts), set(new.parts)
        if before.isdisjoint(now) or (elsewhere and before != now):
            return f"the parts {', '.join(self.parts)}"
        return ""


@dataclass
class State:
    format: Literal[1, 2] = 2
    homework: Homework | None = None
    rows: list[StoredRow] = field(default_factory=list)
    histories: list[History] = field(default_factory=list)
    column: str | None = None  # of the roster
    #: For each adjustment, the hashes of the work that it was made to.
    adjusted_work: dict[str, list[str]] = field(default_factory=dict)
    points: dict[str, float] = field(default_factory=dict)  # of each part, and of the total
    #: For each student, part and column of adjustments.csv: its numbers, and what each is out of.
    out_of: dict[str, dict[str, float]] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        write_atomically(folder / CLASS, json.dumps(msgspec.to_builtins(self)))
