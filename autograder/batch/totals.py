"""Adds up one student's mark, from the grader's scores, the late rule and the staff's rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograder.batch.adjustments import FILE, TOTAL, Adjustment
from autograder.batch.lateness import lateness
from autograder.batch.marks import Concern
from autograder.batch.people import Person
from autograder.batch.rows import Row
from autograder.course import Course
from autograder.grading.policy import after_penalty
from support.checks.points import total


@dataclass(eq=False)
class Student:
    """A line of the gradebook."""

    row: Row
    person: Person
    adjustments: Sequence[Adjustment] = ()
    parts: dict[str, float | None] = field(default_factory=dict)  # None while there is no mark
    late_change: float | None = None  # what the late rule adds; above 0 only through `floor`
    floor: float = 0  # an earlier upload's score, if that stands in place of this late one's
    final: float | None = None
    flags: list[Concern] = field(default_factory=list)
    excused: bool = False

    @property
    def who(self) -> str:
        return self.person.label or self.row.name

    @property
    def score(self) -> float | None:
        """Add up the parts that have a mark."""
        known = [points for points in self.parts.values() if points is not None]
        return total(known) if known else None

    @property
    def penalty(self) -> float | None:
        return None if self.late_change is None else max(0, -self.late_change)

    @property
    def total_adjustment(self) -> float | None:
        """Return what the staff's rows without a part have added."""
        if self.final is None or not any(
            a.part == TOTAL and a.has_points for a in self.adjustments
        ):
            return None
        return total((self.final, -(self.score or 0), -(self.late_change or 0)))

    @property
    def comment(self) -> str:
        commented = (each for each in self.adjustments if each.comment)
        return "\n".join(f"{a.part}: {a.comment}" if a.part else a.comment for a in commented)

    @property
    def concerns(self) -> list[Concern]:
        return [*self.row.mark.concerns, *self.row.remarks, *self.row.flags, *self.flags]

    @property
    def is_set_apart(self) -> bool:
        """Say whether to leave them out of the class's figures."""
        return self.excused or self.person.is_test_student


def add_up(row: Row, person: Person, adjustments: Sequence[Adjustment], config: Course) -> Student:
    student, by_staff = Student(row, person, adjustments), config.marked_by_staff
    for name in config.enabled:
        points = row.mark.parts.get(name)
        undecided = name in row.withheld and not _with_points(adjustments, name)
        if undecided or name in row.mark.to_mark:
            points = None
        student.parts[name] = _adjusted(student, name, points, config.parts[name].points)

    final = None
    if student.score is not None:
        automatic = total(p or 0 for name, p in student.parts.items() if name not in by_staff)
        after_late_rule = after_penalty(automatic, row.lateness.kept)
        if (floor := _best_earlier_score(student, config)) > after_late_rule:
            student.floor = after_late_rule = floor
            why = f"An earlier upload's {floor:g} stands, since a late one never lowers a score."
            if floor > row.lateness.floor:
                why += " To forget that upload, add --remove with this submission's name."
            student.flags.append(Concern("late", why))
        student.late_change = total((after_late_rule, -automatic))
        if None not in student.parts.values():
            final = total((student.score, student.late_change))
    student.final = _adjusted(student, TOTAL, final, config.whole_points)

    if student.final is None and (adjustments or not row.mark.error):
        unmarked = ", ".join(name for name, points in student.parts.items() if points is None)
        why = f"There is no final mark until {FILE} has a mark for {unmarked}."
        student.flags.append(Concern("unmarked", why))
    return student


def flag_changed_work(student: Student, seen: Mapping[str, Sequence[str]]) -> None:
    """`seen` has the hashes of the work that each adjustment was made to."""
    for each in student.adjustments:
        work = student.row.mark.work.get(each.part)
        if work and work not in seen.get(each.key, [work]):
            why = (
                f"The work has changed since row {each.row} of {FILE} was written. The row still "
                "applies. Once you have looked, edit its mark or comment to clear this."
            )
            student.flags.append(Concern("changed work", why))


def _best_earlier_score(student: Student, config: Course) -> float:
    """Return the most that an earlier upload would get today, if the present one is late."""
    row, scores = student.row, [student.row.lateness.floor]
    for upload in row.uploads[:-1] if row.lateness.cannot_lower(config) else ():
        then, parts = replace(student, flags=[]), []  # whose flags are of no interest
        for name in (name for name in config.enabled if name not in config.marked_by_staff):
            most = config.parts[name].points
            parts.append(_adjusted(then, name, upload.shares.get(name, 0) * most, most) or 0)
        record = replace(row.record, submitted=upload.submitted, date_only=upload.date_only)
        scores.append(after_penalty(total(parts), lateness(record, config).kept))
    return max(scores)


def _adjusted(student: Student, part: str, points: float | None, most: float) -> float | None:
    rows = _with_points(student.adjustments, part)
    for each in rows:
        points = points if each.mark is None else each.mark
    if points is None or not rows:
        return points
    wanted = total((points, *(each.change or 0 for each in rows)))
    if (points := min(max(wanted, 0), most)) != wanted:
        why = f"{FILE} would bring {part or 'the total'} to {wanted:g}, so it is {points:g}."
        student.flags.append(Concern("out of range", why))
    return points


def _with_points(adjustments: Sequence[Adjustment], part: str) -> list[Adjustment]:
    return [each for each in adjustments if each.part == part and each.has_points]
