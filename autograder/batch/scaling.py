"""Scales the staff's marks when a part's points change, by remembering what each was out of."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from autograder.batch.adjustments import FILE, TOTAL, Adjustment, points_of
from autograder.batch.fingerprints import digest
from autograder.batch.state import State
from autograder.course import Course
from support.checks.uploads.names import listed


class Scales:
    """Takes what it knows from `state`, before this run has changed that."""

    def __init__(self, state: State, config: Course, file: Path) -> None:
        self.points, self.last_points = points_of(config), dict(state.points)
        self.out_of, self.seen_rows = dict(state.out_of), set(state.adjusted_work)
        self.file_is_older = file.exists() and file.stat().st_mtime < config.file.stat().st_mtime
        self.in_file: dict[str, dict[str, float]] = defaultdict(dict)
        self.notes: dict[str, set[int]] = defaultdict(set)  # each with the rows that it is about

    def scaled(self, row: Adjustment) -> Adjustment:
        """Bring a row to today's points. Raise ValueError if a number is out of range."""
        mark = None if row.mark is None else self._scaled(row, "mark", row.mark)
        change = None if row.change is None else self._scaled(row, "change", row.change)
        return replace(row, mark=mark, change=change)

    def save_in(self, state: State) -> None:
        """A row that is missing from the file is not forgotten, since it may be put back."""
        state.points, state.out_of = self.points, self.out_of | self.in_file

    def warnings(self) -> list[str]:
        advice = f"A column out_of in {FILE} can say otherwise."
        return [
            f"{FILE}, row{'s' * (len(rows) > 1)} {listed(map(str, sorted(rows)))}: {note} {advice}"
            for note, rows in self.notes.items()
        ]

    def _scaled(self, row: Adjustment, column: str, number: float) -> float:
        points = self.points[row.part]
        is_share = (row.part, column) != (TOTAL, "change")  # 5 off the total stays 5
        out_of = self._out_of(row, column, number) if is_share else points
        least = 0 if column == "mark" else -out_of
        if not least <= number <= out_of:
            raise ValueError(
                f"the {column} {number:g} is out of range: it must be from {least:g} to {out_of:g}"
            )
        if out_of == points or not number:
            return number
        if not row.out_of:
            self.notes[
                f"scaled from {out_of:g} to the {points:g} points that {row.part or 'the total'} "
                f"now has. A number that you type now is out of {points:g}."
            ].add(row.row)
        return points if number == out_of else round(number * points / out_of, 2)

    def _out_of(self, row: Adjustment, column: str, number: float) -> float:
        """Editing a row's comment, or its other number, does not make this number a new one."""
        cell = digest(row.who, row.part, column)
        out_of = row.out_of or self.out_of.get(cell, {}).get(repr(number))
        out_of = out_of or self._points_when_typed(row, number)
        self.in_file[cell][repr(number)] = out_of
        return out_of

    def _points_when_typed(self, row: Adjustment, number: float) -> float:
        """If the points have changed since the last run too, go by which file was saved first."""
        now = self.points[row.part]
        before = self.last_points.get(row.part, now)
        was_typed_before = row.key in self.seen_rows or self.file_is_older
        if was_typed_before and abs(number) <= before:
            return before
        if before != now:
            self.notes[
                f"taken as out of {now:g}, although {row.part or 'the total'} had {before:g} "
                "points in the last run."
            ].add(row.row)
        return now
