"""Scales the staff's marks when a part's points change, by remembering what each was out of."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from autograder.batch.common.out_folder import ADJUSTMENTS
from autograder.batch.common.rows import digest
from autograder.batch.marks.adjustments import TOTAL, Adjustment
from support.checks.uploads.names import listed


@dataclass
class Scales:
    points: dict[str, float]  # of each part and of the total, now
    last_points: Mapping[str, float]  # and in the last run
    out_of: dict[str, dict[str, float]]  # by cell, what its earlier numbers were out of
    seen_rows: Collection[str]  # the keys of the rows that earlier runs read
    file_is_older: bool  # whether adjustments.csv was saved before the config
    in_file: dict[str, dict[str, float]] = field(default_factory=dict)  # like `out_of`, but now
    notes: dict[str, set[int]] = field(default_factory=dict)  # each with the rows that it is about

    def scaled(self, row: Adjustment) -> Adjustment:
        """Bring a row to today's points. Raise ValueError if a number is out of range."""
        mark = None if row.mark is None else self._scaled(row, "mark", row.mark)
        change = None if row.change is None else self._scaled(row, "change", row.change)
        return replace(row, mark=mark, change=change)

    def warnings(self) -> list[str]:
        advice = f"A column out_of in {ADJUSTMENTS} can say otherwise."
        return [
            f"{ADJUSTMENTS}, row{'s' * (len(rows) > 1)} {listed(map(str, sorted(rows)))}: "
            f"{note} {advice}"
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
            note = (
                f"scaled from {out_of:g} to the {points:g} points that {row.part or 'the total'} "
                f"now has. A number that you type now is out of {points:g}."
            )
            self.notes.setdefault(note, set()).add(row.row)
        return points if number == out_of else round(number * points / out_of, 2)

    def _out_of(self, row: Adjustment, column: str, number: float) -> float:
        """Each cell is remembered apart, so that editing the rest of its row rescales nothing."""
        cell = digest(row.who, row.part, column)
        out_of = row.out_of or self.out_of.get(cell, {}).get(repr(number))
        out_of = out_of or self._points_when_typed(row, number)
        self.in_file.setdefault(cell, {})[repr(number)] = out_of
        return out_of

    def _points_when_typed(self, row: Adjustment, number: float) -> float:
        """If the points have changed since the last run too, go by which file was saved first."""
        now = self.points[row.part]
        before = self.last_points.get(row.part, now)
        was_typed_before = row.key in self.seen_rows or self.file_is_older
        if was_typed_before and abs(number) <= before:
            return before
        if before != now:
            had = f"{row.part or 'the total'} had {before:g} points in the last run"
            self.notes.setdefault(f"taken as out of {now:g}, although {had}.", set()).add(row.row)
        return now
