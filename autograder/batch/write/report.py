"""The page for the staff: who needs a look, everyone's marks, the mistakes, and what changed."""

import base64
import hashlib
import statistics
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from autograder.batch.grade import UNNAMED
from autograder.batch.marks import Student
from autograder.batch.marks.scheme import Scheme
from autograder.batch.rows import Concern, Person, PricedFault, Row
from autograder.batch.store import changes_since_export
from autograder.batch.write.feedback import TEMPLATES, template
from autograder.grading.policy import show_time
from support.checks.points import total

BINS = 10
# The kinds of concern, with those that leave a student without the right mark first.
URGENCY = (
    *("our failure", "unreadable", "missing", "old", "unmatched", "questions", "kept"),
    *("newer Python", "changed work", "empty", "too large", "missing file", "hanging"),
    *("unexplained", "old handout"),
)


@dataclass
class CommonMistake:
    id: str
    words: str
    points: float = 0  # what it cost the class in all
    parts: dict[str, None] = field(default_factory=dict)  # in order, without repeats
    rows: dict[Row, PricedFault] = field(default_factory=dict)  # with the first instance in each

    @property
    def typical_line(self) -> str:
        """Return the line of code at which it is most often found."""
        lines = [fault.source.strip() for fault in self.rows.values() if fault.source]
        return max(lines, key=Counter(lines).__getitem__, default="")


def report_page(students: Sequence[Student], scheme: Scheme, **shown: object) -> str:
    """`shown` goes to the template as it is: links, oral, warnings, unplaced and history."""
    rows = list(dict.fromkeys(student.row for student in students))
    counted = _one_for_each_submission(students)
    graded = [student.row for student in counted]
    by_part = {name: [student.parts[name] for student in counted] for name in scheme.points}
    to_mark = [name for name in scheme.marked_by_staff if None in by_part[name]]
    totals, most = [s.final for s in counted if s.final is not None], scheme.whole_points
    if to_mark:  # only those who left that part blank have a final mark, and they are not typical
        marks = ([student.parts[name] for name in scheme.graded_points] for student in counted)
        totals = [total(filter(None, each)) for each in marks if each and None not in each]
        most = total(scheme.graded_points.values())
    bins = Counter(min(int(BINS * points / (most or 1)), BINS - 1) for points in totals)
    faults = [(row, each) for row in graded for each in row.mark.faults if each.is_mistake]
    unnamed = [(row, fault) for row, fault in faults if not _is_named(fault)]
    script = (TEMPLATES / "report.js").read_text(encoding="utf-8")
    return template("report.html").render(
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        scheme=scheme,
        students=students,
        graded=graded,
        id_of=_one_kind_of_id([student.person for student in students]),
        show_time=partial(show_time, zone=scheme.zone),
        to_look_at=_to_look_at(students),
        unmarked=[s for s in students if "unmarked" in dict(s.flags) and not s.is_set_apart],
        absent=[s for s in students if not (s.row.name or s.is_set_apart or s.adjustments)],
        set_apart=[student for student in students if student.is_set_apart],
        any_late=any(row.lateness.late or row.lateness.extension for row in rows),
        any_commit=any(row.record.committed for row in rows),
        any_adjusted=any(student.adjustments for student in students),
        to_mark=to_mark,
        totals=totals,
        most=most,
        median=statistics.median(totals or [0]),
        bins=[(round(most * index / BINS, 1), bins[index]) for index in range(BINS)],
        by_part=by_part,
        mistakes=_ranked(graded, _is_named),
        unnamed=sorted(unnamed, key=lambda pair: -pair[1].points),
        other_losses=_ranked(graded, lambda fault: not fault.is_mistake),
        faults=faults,
        suites=sum(bool(row.mark.caught) for row in graded),
        mutants=_mutants(graded, scheme.mutants),
        export=changes_since_export(rows),
        **shown,
    )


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
    """Choose the kind of id that the most people have, for the report's column."""
    kinds: list[Callable[[Person], str]] = [
        lambda person: person.sid,
        lambda person: person.email,
        lambda person: person.key("account"),
    ]
    return max(kinds, key=lambda kind: sum(bool(kind(person)) for person in people))


def _is_named(fault: PricedFault) -> bool:
    return fault.is_mistake and not fault.unexplained and fault.id not in UNNAMED


def _ranked(rows: Sequence[Row], is_wanted: Callable[[PricedFault], bool]) -> list[CommonMistake]:
    """Group faults by mistake, the costliest first. Each submission counts once for each."""
    found: dict[tuple[str, str], CommonMistake] = {}
    for row in rows:
        for fault in filter(is_wanted, row.mark.faults):
            key = fault.id, fault.words
            mistake = found.setdefault(key, CommonMistake(*key))
            mistake.points = total((mistake.points, fault.points))
            mistake.parts[fault.part] = None
            mistake.rows.setdefault(row, fault)
    return sorted(found.values(), key=lambda each: (-each.points, -len(each.rows), each.words))


def _mutants(rows: Sequence[Row], words: Mapping[str, str]) -> list[tuple[int, str, str]]:
    """Return how many suites caught each, its name and its words. The least caught come first."""
    planted = {name for row in rows for name in row.mark.caught | row.mark.survived}
    caught = Counter(name for row in rows for name in row.mark.caught)
    return sorted((caught[name], name, words.get(name, "")) for name in planted if caught)
