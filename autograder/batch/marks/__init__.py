"""Works out each student's mark, from the grader's scores, the late rule and the staff's rows.

It also flags work that may be somebody else's: identical files, and another student's questions.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from autograder.batch.folders import ADJUSTMENTS
from autograder.batch.marks.adjustments import TOTAL, Adjustment, AdjustmentsFile
from autograder.batch.marks.scheme import Scheme
from autograder.batch.match import members_of
from autograder.batch.read.sources import SOURCES
from autograder.batch.rows import Concern, GradedUpload, Key, Person, Row
from autograder.grading.policy import after_penalty
from support.checks.points import total
from support.checks.uploads.names import listed

QUESTIONS = "questions"
CHANGED_WORK = (
    f"The work has changed since row {{}} of {ADJUSTMENTS} was written. The row still applies. "
    "Once you have looked, edit its mark or comment to clear this."
)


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


def work_out(
    rows: Sequence[Row], just_graded: Collection[str], file: AdjustmentsFile, scheme: Scheme
) -> list[Student]:
    _flag_identical(rows)
    _withhold_borrowed_questions(rows)
    for row in (row for row in rows if row.name in just_graded):
        _remember_upload(row, scheme)
    adjusted = file.read(rows, marked=rows)
    members = [member for row in rows for member in members_of(row)]
    students = [add_up(*member, adjusted.get(member, []), scheme) for member in members]
    for student in students:
        for each in student.adjustments:
            work = student.row.mark.work.get(each.part)
            if work and work not in file.seen_work.get(each.key, [work]):
                student.flags.append(Concern("changed work", CHANGED_WORK.format(each.row)))
    return students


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


def _earlier_scores(student: Student, scheme: Scheme) -> Iterator[float]:
    """For a late upload, yield what each earlier upload that we graded would score today."""
    row, scratch = student.row, replace(student, flags=[])  # so that no flag reaches the student
    for upload in row.uploads[:-1] if scheme.is_under_late_rule(row) else ():
        parts = (
            _adjusted(scratch, name, upload.shares.get(name, 0) * most, most) or 0
            for name, most in scheme.graded_points.items()
        )
        record = replace(row.record, submitted=upload.submitted, date_only=upload.date_only)
        yield after_penalty(total(parts), scheme.lateness(record).kept)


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


def _remember_upload(row: Row, scheme: Scheme) -> None:
    """Add the upload that was just graded to the row's. A new score for it replaces its old one."""
    points = {name: most for name, most in scheme.graded_points.items() if name not in row.withheld}
    latest, earlier = GradedUpload.of(row.record, row.mark, points), []
    for upload in row.uploads:
        if not upload.is_same_work_as(latest):
            earlier.append(upload)
        elif upload.submitted not in (None, latest.submitted):  # it was handed in twice
            earlier.append(replace(upload, shares=latest.shares))
    row.uploads = [*(each for at, each in enumerate(earlier) if each not in earlier[:at]), latest]


def _flag_identical(rows: Sequence[Row]) -> None:
    holders: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        for content in set(row.mark.written.values()):
            holders[content].append(row)
    ids = {row: _ids(row) for row in rows}
    for row in rows:
        files: dict[str, list[str]] = defaultdict(list)
        for name, content in row.mark.written.items():
            if others := [each.who for each in holders[content] if ids[row].isdisjoint(ids[each])]:
                files[listed(others)].append(name)
        row.flags += [
            Concern("identical", f"It has the same {' and '.join(names)} as {others}.")
            for others, names in files.items()
        ]


def _withhold_borrowed_questions(rows: Sequence[Row]) -> None:
    """Without a verified address, the grader marks the questions of whichever one a file names."""
    users: dict[str, list[Row]] = defaultdict(list)
    owners: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        users[row.mark.address].append(row)
        for person in row.people:
            owners[person.email.casefold()].append(row)
    for row in (row for row in rows if row.mark.address and not row.record.verified):
        address, ids = row.mark.address, _ids(row)
        is_own = any(not ids.isdisjoint(_ids(each)) for each in owners[address])
        sharers = [each.who for each in users[address] if ids.isdisjoint(_ids(each))]
        if owners[address] and not is_own:
            why = f"It answers the questions of {address}, who is {owners[address][0].who}."
        elif sharers:
            why = f"It answers the questions of {address}, and so does {listed(sharers)}."
        else:
            continue
        if not is_own:
            row.withheld = [QUESTIONS]
            why += (
                f" Its {row.mark.parts[QUESTIONS]:g} points for {QUESTIONS} count only if "
                f"{ADJUSTMENTS} has a row for that part. A change of 0 accepts them."
            )
        row.flags.append(Concern(QUESTIONS, why))


def _ids(row: Row) -> set[Key]:
    """Two rows with one of these ids in common are the same student's, or the same group's."""
    return {("submission", row.name), *(key for person in row.people for key in person.keys)}
