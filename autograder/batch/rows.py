"""A row for each submission, and whose it is by the roster."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from autograder.batch.assembling import StudentWork
from autograder.batch.graded_uploads import GradedUpload
from autograder.batch.lateness import Lateness
from autograder.batch.marks import Concern, Mark
from autograder.batch.matching import Ambiguous, Index
from autograder.batch.people import Person, Record
from autograder.batch.roster import Roster, RosterLine

NO_SUBMISSION = "no submission"
NO_FILES = "the export lists this submission, but has no files for it"


@dataclass(eq=False)
class Row:
    name: str  # empty for a student who submitted nothing
    record: Record
    mark: Mark = field(default_factory=Mark)
    folder: str = ""  # its name in the download
    feedback_name: str = ""  # in the zip that Canvas or Moodle takes back
    remarks: list[Concern] = field(default_factory=list)  # on the upload
    other_names: list[str] = field(default_factory=list)  # of its students' other uploads
    not_regraded: str = ""  # why the latest attempt failed, and left this mark standing
    uploads: list[GradedUpload] = field(default_factory=list)  # its students', with this one last
    # These are worked out anew on each run.
    flags: list[Concern] = field(default_factory=list)
    lateness: Lateness = field(default_factory=Lateness)
    withheld: list[str] = field(default_factory=list)  # parts, until the staff decide

    @classmethod
    def of(cls, work: StudentWork) -> Row:
        mark = Mark.failed("missing", NO_FILES) if work.files is None else Mark()
        remarks = [Concern("note", remark) for remark in work.remarks]
        return cls(work.name, work.record, mark, work.path.name, work.feedback_name, remarks)

    @property
    def people(self) -> tuple[Person, ...]:
        return self.record.people

    @property
    def who(self) -> str:
        return ", ".join(filter(None, (person.label for person in self.people))) or self.name

    def set_people(self, people: Sequence[Person]) -> None:
        self.record = replace(self.record, people=tuple(people))


def match(earlier: Sequence[Row], new: Sequence[Row], roster: Roster) -> None:
    """Find each row's people. What the roster says of an upload is taken only for `new` ones."""
    index = Index(roster.lines)
    for rows in (earlier, new):
        for row, people in _people_by_folder(rows, index).items():
            lines = _match(row, people, index)
            if rows is new:
                _note_upload(row, lines)


def unmatch_doubles(rows: Sequence[Row]) -> None:
    """Give a student with two submissions the mark of neither."""
    graded = [row for row in rows if not row.mark.error]
    claims = Counter(line for row in graded for line in {n for p in row.people for n in p.lines})
    for row in graded:
        doubled = [person for person in row.people if any(claims[n] > 1 for n in person.lines)]
        if doubled:
            why = "There is another submission of the same student, so marks.csv has neither."
            row.flags.append(Concern("unmatched", why))
            row.set_people([replace(p, lines=()) if p in doubled else p for p in row.people])


def absent(rows: Sequence[Row], roster: Roster) -> list[Row]:
    """Return a row for each student of the roster who has none."""
    claimed = {line for row in rows for person in row.people for line in person.lines}
    people = _people_of([line for line in roster.lines if line.row not in claimed])
    return [Row("", Record((person,)), Mark(error=NO_SUBMISSION)) for person in people]


def grant_extensions(rows: Sequence[Row], extensions: Roster) -> list[str]:
    """Give people their own deadlines, and return a warning about any that fit nobody."""
    index, used = Index(extensions.lines), set[int]()
    for row, people in _people_by_folder(rows, index).items():
        granted = []
        for person in people:
            dates = {line.row: due for line in index.find_all(person) if (due := line.person.due)}
            used.update(dates)
            granted.append(replace(person, extensions=tuple(dates.values())))
        row.set_people(granted)
    unused = [
        str(line.row + 1) for line in extensions.lines if line.person.due and line.row not in used
    ]
    warning = f"{extensions.sheet.path}: these rows match nobody: {', '.join(unused)}"
    return [warning] if unused else []


def _people_by_folder(rows: Sequence[Row], index: Index) -> dict[Row, Sequence[Person]]:
    """Return each row's people. A clone has none but the one in the name of its folder."""
    clones = index.people_of_clones([row.folder for row in rows if not row.people])
    return {
        row: row.people or ([clones[row.folder]] if row.folder in clones else []) for row in rows
    }


def _match(row: Row, submitters: Sequence[Person], index: Index) -> list[RosterLine]:
    people, lines = list[Person](), list[RosterLine]()
    for person in submitters or [Person()]:
        try:
            found, why = index.find(person), "matches no id in the roster"
        except Ambiguous as both:
            found, why = [], f"has the ids of {both} in the roster"
        members = _people_of(found)
        if not members:
            why = f"{person.label or row.name} {why}, so marks.csv lacks this mark."
            row.flags.append(Concern("unmatched", why))
            people += [replace(person, lines=())] * bool(person.label)
        elif len(members) == 1:
            people.append(_joined(person, members[0]))
        else:
            people += members
            if person.key("folder") and not person.key("moodle"):
                why = "Moodle gives all who are in no group this one submission. Is it all theirs?"
                row.remarks.append(Concern("default group", why))
        lines += found
    row.set_people(list(dict.fromkeys(people)))
    return lines


def _note_upload(row: Row, lines: Sequence[RosterLine]) -> None:
    timed = next((line for line in lines if line.submitted), None)
    if timed and not row.record.submitted:
        row.record = replace(row.record, submitted=timed.submitted, date_only=timed.date_only)
    if any(line.flagged_late for line in lines):
        row.record = replace(row.record, flagged_late=True)
    if any(line.draft for line in lines):
        why = "The worksheet says that this is a draft, which was never submitted."
        row.remarks.append(Concern("draft", why))


def _people_of(lines: Sequence[RosterLine]) -> list[Person]:
    """Someone who is in two sections has two lines."""
    numbers: dict[Person, tuple[int, ...]] = {}
    for line in lines:
        numbers[line.person] = (*numbers.get(line.person, ()), line.row)
    return [replace(person, lines=rows) for person, rows in numbers.items()]


def _joined(submitter: Person, listed: Person) -> Person:
    """The roster spells a name best, and the download's id is the same with or without it."""
    name = submitter.name if "\ufffd" in listed.name and submitter.name else listed.name
    if submitter.key("folder"):  # whose number may be that of a group of one
        return replace(listed, name=name or submitter.name)
    return Person(
        name or submitter.name,
        submitter.sid or listed.sid,
        submitter.email or listed.email,
        submitter.ids | listed.keys,
        listed.due or submitter.due,
        listed.lines,
    )
