"""The class list: a row for each submission, and one for each student who has none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from autograder.batch.assembling import StudentWork
from autograder.batch.lateness import Lateness
from autograder.batch.marks import Concern, Mark
from autograder.batch.matching import Ambiguous, Index
from autograder.batch.people import Person, Record
from autograder.batch.roster import Roster, RosterLine

NO_SUBMISSION = "no submission"
NO_FILES = "the export lists this submission, but has no files for it"


@dataclass
class Row:
    mark: Mark  # until the submission is graded, it has only its name
    record: Record
    source: StudentWork | None = None
    lines: list[int] = field(default_factory=list)  # the rows of the roster that get its mark
    lateness: Lateness = field(default_factory=Lateness)
    remarks: list[Concern] = field(default_factory=list)  # from before it was graded

    @property
    def name(self) -> str:
        return self.mark.name

    @property
    def who(self) -> str:
        return ", ".join(filter(None, (p.label for p in self.record.people))) or self.name

    @property
    def score(self) -> float | None:
        return None if self.mark.error else self.mark.score

    @property
    def final_score(self) -> float | None:
        return None if self.score is None else self.lateness.applied_to(self.score)

    @property
    def penalty(self) -> float | None:
        return (
            None if self.score is None else round(max(0, self.score - (self.final_score or 0)), 6)
        )

    @property
    def concerns(self) -> list[Concern]:
        found = [*self.mark.concerns, *self.remarks]
        if self.lateness.floor and self.final_score == self.lateness.floor:
            why = f"An earlier upload's {self.lateness.floor:g} stands. It was not graded again."
            found.append(Concern("late", why))
        return found


def class_list(sources: Sequence[StudentWork], roster: Roster | None) -> list[Row]:
    rows = [_row(source) for source in sources]
    if not roster:
        return rows
    index = Index(roster.lines)
    nameless = [row for row in rows if row.source and not row.record.people]
    clones = index.people_of_clones([row.source.path.name for row in nameless if row.source])
    for row in nameless:
        if row.source and (person := clones.get(row.source.path.name)):
            row.record = replace(row.record, people=(person,))
    for row in rows:
        _match(row, index)
    claims = Counter(line for row in rows for line in row.lines)
    graded = Counter(line for row in rows if not row.mark.error for line in row.lines)
    for row in rows:
        if any(graded[line] > 1 for line in row.lines):
            why = "There is another submission of the same student, so marks.csv has neither."
            row.remarks.append(Concern("unmatched", why))
            row.lines = [line for line in row.lines if graded[line] == 1]
    absent = {line.person: None for line in roster.lines if line.row not in claims}
    return rows + [Row(Mark("", error=NO_SUBMISSION), Record((person,))) for person in absent]


def grant_extensions(rows: Sequence[Row], extensions: Roster) -> list[str]:
    """Give people their own deadlines, and return a warning about any that fit nobody."""
    index, used = Index(extensions.lines), set[int]()
    nameless = [row.source.path.name for row in rows if row.source and not row.record.people]
    clones = index.people_of_clones(nameless)
    for row in rows:
        clone = clones.get(row.source.path.name) if row.source else None
        people = []
        for person in row.record.people or filter(None, [clone]):
            try:
                lines = [line for line in index.find(person) if line.person.due]
            except Ambiguous:
                lines = []
            used.update(line.row for line in lines)
            people.append(replace(person, due=lines[-1].person.due) if lines else person)
        row.record = replace(row.record, people=tuple(people))
    unused = [
        str(line.row + 1) for line in extensions.lines if line.person.due and line.row not in used
    ]
    warning = f"{extensions.sheet.path}: these rows match nobody: {', '.join(unused)}"
    return [warning] if unused else []


def _row(source: StudentWork) -> Row:
    mark = Mark(source.name)
    if source.files is None:
        mark = Mark.failed(source.name, "missing", NO_FILES)
    return Row(mark, source.record, source, remarks=[Concern("note", r) for r in source.remarks])


def _match(row: Row, index: Index) -> None:
    people, lines = [], list[RosterLine]()
    for person in row.record.people or [Person()]:
        try:
            found, why = index.find(person), "matches no id in the roster"
        except Ambiguous as both:
            found, why = [], f"has the ids of {both} in the roster"
        if not found:
            why = f"{person.label or row.name} {why}, so marks.csv lacks this mark."
            row.remarks.append(Concern("unmatched", why))
        members = list(dict.fromkeys(line.person for line in found))
        known = [_joined(person, each) for each in members] if len(members) == 1 else members
        people += known or [person] * bool(person.label)
        lines += found
    row.lines = sorted({line.row for line in lines})
    row.record = replace(
        row.record,
        people=tuple(people),
        submitted=row.record.submitted or next(filter(None, (e.submitted for e in lines)), None),
        flagged_late=row.record.flagged_late or any(line.flagged_late for line in lines),
    )


def _joined(submitter: Person, listed: Person) -> Person:
    """The roster spells a name best, and the download's id is the same with or without it."""
    name = submitter.name if "\ufffd" in listed.name and submitter.name else listed.name
    return Person(
        name or submitter.name,
        submitter.sid or listed.sid,
        submitter.email or listed.email,
        submitter.keys | listed.keys,
        listed.due,
    )
