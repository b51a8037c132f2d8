"""Works out each student's mark, from the grader's scores, the late rule and the staff's rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograder.batch.common.out_folder import ADJUSTMENTS
from autograder.batch.common.people import Person
from autograder.batch.common.rows import Concern, GradedUpload, Row
from autograder.batch.marks.adjustments import TOTAL, Adjustment
from autograder.batch.marks.lateness import is_under_late_rule, lateness
from autograder.batch.marks.scheme import Scheme
from autograder.batch.read.sources import SOURCES
from autograder.grading.policy import after_penalty
from support.checks.points import total


@dataclass(eq=False)
class Student:
    """A line of the gradebook."""

    row: Row
    person: Person
    adjustments: Sequence[Adjustment] = ()
    parts: dict[str, float | None] = field(default_factory=dict)  # None while there is no mark
    late_change: float | None = None  # minus the penalty, or a gain if `floor` stands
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
        """Return how much the staff's adjustments of the total have added."""
        if self.final is None or not _with_points(self.adjustments, TOTAL):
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
        return self.excused or any(source.is_test_student(self.person) for source in SOURCES)


def add_up(row: Row, person: Person, adjustments: Sequence[Adjustment], scheme: Scheme) -> Student:
    student, by_staff = Student(row, person, adjustments), scheme.marked_by_staff
    for name, most in scheme.points.items():
        points = row.mark.parts.get(name)
        undecided = name in row.withheld and not _with_points(adjustments, name)
        if undecided or name in row.mark.to_mark:
            points = None
        student.parts[name] = _adjusted(student, name, points, most)

    final = None
    if student.score is not None:
        automatic = total(p or 0 for name, p in student.parts.items() if name not in by_staff)
        stands = row.lateness.applied_to(automatic, *_earlier_scores(student, scheme))
        if stands > after_penalty(automatic, row.lateness.kept):
            student.floor = stands
            why = f"An earlier upload's {stands:g} stands, since a late one never lowers a score."
            if stands > row.lateness.applied_to(automatic):  # it is not one that the download lists
                why += " To forget that upload, add --remove with this submission's name."
            student.flags.append(Concern("late", why))
        student.late_change = total((stands, -automatic))
        if None not in student.parts.values():
            final = total((student.score, student.late_change))
    student.final = _adjusted(student, TOTAL, final, scheme.whole_points)

    if student.final is None and (adjustments or not row.mark.error):
        unmarked = ", ".join(name for name, points in student.parts.items() if points is None)
        why = f"There is no final mark until {ADJUSTMENTS} has a mark for {unmarked}."
        student.flags.append(Concern("unmarked", why))
    return student


def flag_changed_work(student: Student, seen: Mapping[str, Sequence[str]]) -> None:
    """Flag each adjustment whose work has changed. `seen` has the hashes of the work then."""
    for each in student.adjustments:
        work = student.row.mark.work.get(each.part)
        if work and work not in seen.get(each.key, [work]):
            why = (
                f"The work has changed since row {each.row} of {ADJUSTMENTS} was written. The row "
                "still applies. Once you have looked, edit its mark or comment to clear this."
            )
            student.flags.append(Concern("changed work", why))


def _earlier_scores(student: Student, scheme: Scheme) -> Iterator[float]:
    """For a late upload, yield what each earlier upload that we graded would score today."""
    row, scratch = student.row, replace(student, flags=[])  # so that no flag reaches the student
    for upload in row.uploads[:-1] if is_under_late_rule(row, scheme) else ():
        parts = (
            _adjusted(scratch, name, upload.shares.get(name, 0) * most, most) or 0
            for name, most in scheme.graded_points.items()
        )
        record = replace(row.record, submitted=upload.submitted, date_only=upload.date_only)
        yield after_penalty(total(parts), lateness(record, scheme).kept)


def _adjusted(student: Student, part: str, points: float | None, most: float) -> float | None:
    rows = _with_points(student.adjustments, part)
    for each in rows:
        points = points if each.mark is None else each.mark
    if points is None or not rows:
        return points
    wanted = total((points, *(each.change or 0 for each in rows)))
    if (points := min(max(wanted, 0), most)) != wanted:
        why = f"{ADJUSTMENTS} would bring {part or 'the total'} to {wanted:g}, so it is {points:g}."
        student.flags.append(Concern("out of range", why))
    return points


def _with_points(adjustments: Sequence[Adjustment], part: str) -> list[Adjustment]:
    return [each for each in adjustments if each.part == part and each.has_points]


def remember_upload(row: Row, scheme: Scheme) -> None:
    """Add the upload that was just graded to the row's. A new score for it replaces its old one."""
    points = {name: most for name, most in scheme.graded_points.items() if name not in row.withheld}
    latest, earlier = GradedUpload.of(row.record, row.mark, points), []
    for upload in row.uploads:
        if not upload.is_same_work_as(latest):
            earlier.append(upload)
        elif upload.submitted not in (None, latest.submitted):  # it was handed in twice
            earlier.append(replace(upload, shares=latest.shares))
    row.uploads = [*(each for at, each in enumerate(earlier) if each not in earlier[:at]), latest]
