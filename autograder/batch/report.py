"""The page for the staff: who needs a look, everyone's marks, the mistakes, and what changed."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from autograder.batch import mistakes
from autograder.batch.changes import Change, from_export
from autograder.batch.marks import Concern
from autograder.batch.pages import render
from autograder.batch.people import Person
from autograder.batch.rows import Row
from autograder.batch.totals import Student
from autograder.course import Course
from autograder.grading.policy import show_time
from support.checks.points import total

BINS = 10
# The kinds of concern, with those that leave a student without the right mark first.
URGENCY = (
    *("our failure", "unreadable", "missing", "old", "unmatched", "questions", "kept"),
    *("newer Python", "changed work", "empty", "too large", "missing file", "hanging"),
    *("unexplained", "old handout"),
)


def page(
    students: Sequence[Student],
    config: Course,
    *,
    unplaced: Sequence[str],
    warnings: Sequence[str],
    links: Mapping[str, str],
    oral: Mapping[str, str],
    history: Sequence[Change],
) -> str:
    """`links` has the feedback page of each submission, and `oral` its sheet for an oral check."""
    rows = list(dict.fromkeys(student.row for student in students))
    counted = _one_for_each_submission(students)
    graded = [student.row for student in counted]
    by_part = {name: [student.parts[name] for student in counted] for name in config.enabled}
    to_mark = [name for name in config.marked_by_staff if None in by_part[name]]
    totals, most = [s.final for s in counted if s.final is not None], config.whole_points
    if to_mark:  # so those who have a final mark are no fair sample: they may have left it blank
        totals, most = _sums_of_graded_parts(counted, config), config.total_points
    bins = Counter(min(int(BINS * points / (most or 1)), BINS - 1) for points in totals)
    faults = [
        (row, each) for row in graded for each in row.mark.faults if mistakes.is_mistake(each)
    ]
    unnamed = [(row, fault) for row, fault in faults if not mistakes.is_named(fault)]
    export = from_export(rows)
    return render(
        "report.html",
        config=config,
        students=students,
        graded=graded,
        links=links,
        oral=oral,
        id_of=_one_kind_of_id([student.person for student in students]),
        show_time=partial(show_time, zone=config.zone),
        to_look_at=_to_look_at(students),
        unmarked=[s for s in students if "unmarked" in dict(s.flags) and not s.is_set_apart],
        absent=[s for s in students if not (s.row.name or s.is_set_apart or s.adjustments)],
        set_apart=[student for student in students if student.is_set_apart],
        unplaced=unplaced,
        warnings=warnings,
        any_late=any(row.lateness.late or row.lateness.extension for row in rows),
        any_commit=any(row.record.committed for row in rows),
        any_adjusted=any(student.adjustments for student in students),
        to_mark=to_mark,
        totals=totals,
        most=most,
        median=statistics.median(totals or [0]),
        bins=[(round(most * index / BINS, 1), bins[index]) for index in range(BINS)],
        by_part=by_part,
        mistakes=mistakes.named(graded),
        unnamed=sorted(unnamed, key=lambda pair: -pair[1].points),
        other_losses=mistakes.other_losses(graded),
        faults=faults,
        suites=sum(bool(row.mark.caught) for row in graded),
        mutants=mistakes.mutants(graded, config),
        history=history,
        export=export,
    )


def _sums_of_graded_parts(students: Sequence[Student], config: Course) -> list[float]:
    names = [name for name in config.enabled if name not in config.marked_by_staff]
    marks = ([student.parts[name] for name in names] for student in students)
    return [total(filter(None, each)) for each in marks if each and None not in each]


def _one_for_each_submission(students: Sequence[Student]) -> list[Student]:
    """Choose whose marks stand for a group in the figures: a member with a final mark, if any."""
    chosen: dict[Row, Student] = {}
    for student in sorted(students, key=lambda each: each.final is None):
        if not (student.row.mark.error or student.is_set_apart):
            chosen.setdefault(student.row, student)
    return sorted(chosen.values(), key=lambda each: each.row.name)


def _to_look_at(students: Sequence[Student]) -> list[tuple[Student, list[Concern]]]:
    """Give each submission's concerns once. Unmarked work has a list of its own."""
    found: dict[Row, tuple[Student, list[Concern]]] = {}
    for student in students:
        is_group = len(student.row.people) > 1
        for concern in (each for each in student.concerns if each.kind != "unmarked"):
            if is_group and concern in student.flags:
                concern = concern._replace(why=f"{student.who}: {concern.why}")
            concerns = found.setdefault(student.row, (student, []))[1]
            concerns += [concern] * (concern not in concerns)
    return sorted(found.values(), key=lambda pair: _urgency(pair[1]))


def _urgency(concerns: Sequence[Concern]) -> int:
    kinds = {concern.kind for concern in concerns}
    return next((index for index, kind in enumerate(URGENCY) if kind in kinds), len(URGENCY))


def _one_kind_of_id(people: Sequence[Person]) -> Callable[[Person], str]:
    """Choose the kind that the most people have."""
    kinds: list[Callable[[Person], str]] = [
        lambda person: person.sid,
        lambda person: person.email,
        lambda person: person.key("account"),
    ]
    return max(kinds, key=lambda kind: sum(bool(kind(person)) for person in people))
