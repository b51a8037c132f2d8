"""What one run leaves for the next in the folder state/: the class, its roster and its history."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import msgspec

from autograder import StaffError
from autograder.batch.adjustments import TOTAL
from autograder.batch.changes import History
from autograder.batch.graded_uploads import GradedUpload
from autograder.batch.lateness import Lateness
from autograder.batch.marks import Mark
from autograder.batch.out_folder import REPORT, UNFINISHED, stored_result
from autograder.batch.rows import Row
from autograder.course import Course
from autograder.outputs import OutputFolder
from support.checks.files import write_atomically

CLASS, ROSTER, EXTENSIONS = "state/class.json", "state/roster.csv", "state/extensions.csv"
TOTAL_IN_REPORT = re.compile(r"<p>.* graded\.\s+The median of .*? out of ([\d.]+)\. ")
PART_IN_REPORT = re.compile(r'<tr><td>([^<]+)</td><td class="number">[\d.]+ / ([\d.]+)</td>')


@dataclass(frozen=True)
class Homework:
    """What is None was not recorded."""

    title: str | None
    parts: list[str]
    course: str | None = None
    config_file: str | None = None

    @classmethod
    def of(cls, config: Course) -> Homework:
        return cls(config.title, config.enabled, config.course, str(config.file.resolve()))

    def unlike(self, new: Homework) -> str:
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
    rows: list[Row] = field(default_factory=list)
    histories: list[History] = field(default_factory=list)
    column: str | None = None  # of the roster
    #: For each adjustment, the hashes of the work that it was made to.
    adjusted_work: dict[str, list[str]] = field(default_factory=dict)
    points: dict[str, float] = field(default_factory=dict)  # of each part, and of the total
    #: For each student, part and column of adjustments.csv: its numbers, and what each is out of.
    out_of: dict[str, dict[str, float]] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        rows = [replace(row, flags=[], lateness=Lateness(), withheld=[]) for row in self.rows]
        write_atomically(folder / CLASS, json.dumps(msgspec.to_builtins(replace(self, rows=rows))))


def load(out: OutputFolder) -> State | None:
    path = out.folder / CLASS
    if not path.exists():
        return None
    try:
        state = msgspec.convert(json.loads(path.read_bytes()), State)
    except (ValueError, msgspec.ValidationError) as error:
        raise StaffError(
            f"{path} is damaged, or from a later version ({error}). Restore it, or delete it to go "
            "on from gradebook.csv, without the earlier marks"
        ) from None
    if state.format == 1:
        _bring_to_format_2(state, out)
    if (out.folder / UNFINISHED).exists():  # so a result may be newer than what we know of it
        for row in (row for row in state.rows if not row.mark.error):
            if newer := stored_result(out, row.name).get("extra_data", {}).get("mark"):
                row.mark = msgspec.convert(newer, Mark)
    return state


def _bring_to_format_2(state: State, out: OutputFolder) -> None:
    """Format 1 did not say what any mark was out of, but the report and the results show it."""
    with suppress(OSError, ValueError):
        page = (out.folder / REPORT).read_text("utf-8")
        state.points = {part: float(points) for part, points in PART_IN_REPORT.findall(page)}
        if total := TOTAL_IN_REPORT.search(page):
            state.points[TOTAL] = float(total[1])
    for row in (row for row in state.rows if row.mark.work):
        points: dict[str, float] = defaultdict(float)
        for test in stored_result(out, row.name).get("tests", ()):
            points[test["tags"][0]] += test.get("max_score", 0)
        row.uploads = [GradedUpload.of(row.record, row.mark, points or state.points)]
    state.format = 2
