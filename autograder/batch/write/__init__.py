"""Writes the pages and files that show a class's marks, and prints a summary."""

import re
import sys
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from autograder import StaffError
from autograder.batch.folders import (
    ADJUSTMENTS,
    ALL_ORAL,
    FEEDBACK_ZIP,
    GRADEBOOK,
    MARKS,
    REPORT,
    SUMMARIES,
    ClassFolder,
    feedback_name,
    no_room,
    result_name,
)
from autograder.batch.marks import Student, add_up
from autograder.batch.marks.scheme import Scheme
from autograder.batch.rows import ALL_FILES, NO_FILES, Row, with_marks
from autograder.batch.store import Change, changes_since_export
from autograder.batch.store.older import keeps_its_page, todays_result
from autograder.batch.write.feedback import FeedbackPage, template
from autograder.batch.write.report import report_page
from autograder.batch.write.spreadsheets import MarksFile, gradebook
from autograder.grading.policy import show_time
from autograder.oral_check import OralCheck
from autograder.sandbox import missing_notice
from support.checks.files import zipped
from support.checks.text import counted, printable
from support.checks.uploads.names import listed

# The line that is printed for each kind of concern, before the names of those who have it.
ABOUT_FILES = {
    "missing file": "A graded file is missing, unreadable or doubled in",
    "empty": "A graded file is empty, or there is no work, in",
    "too large": "A graded file is too large in",
}
ABOUT_MARKS = {
    "old": "These keep a mark from an earlier run",
    "kept": "These keep the mark that the roster holds",
    "questions": "These may have answered another student's questions",
    "changed work": f"The work of these has changed since their rows of {ADJUSTMENTS}",
    "unmarked": f"These get no final mark until {ADJUSTMENTS} has their unmarked parts",
}


@dataclass
class Writer:
    """Call `finish` last: it removes each file of an earlier run that is not in `current`."""

    out: ClassFolder
    scheme: Scheme
    warnings: list[str]  # for the report
    unplaced: list[str]  # the download's files that are nobody's
    current: set[str] = field(default_factory=set)
    links: dict[str, str] = field(default_factory=dict)  # to each submission's fullest feedback
    oral: dict[str, str] = field(default_factory=dict)  # to each one's page for an oral check

    def write(self, name: str, content: str | bytes) -> None:
        self.out.write(name, content)
        self.current.add(name)

    def default_visibility(self, rows: Sequence[Row], now: datetime) -> str:
        """Return the visibility up to which students see results, when --publish does not say."""
        deadline = self.scheme.last_deadline([row.record for row in rows])
        if deadline and deadline < now:
            return "after_due_date"
        if self.scheme.waits_for_due_date:
            why = "no deadline is known: give --due, or --publish after_due_date"
            if deadline:
                time = show_time(deadline, self.scheme.zone)
                why = f"the last deadline is {time}: run this again then"
            hidden = "The feedback still hides what is shown after the due date"
            self.warnings.append(f"{hidden}, because {why}.")
        return "visible"

    def feedback(self, students: Sequence[Student], publish: str) -> None:
        """Write the students' pages, the staff's full ones, and the zip to upload."""
        groups: dict[Row, list[Student]] = defaultdict(list)
        for student in students:
            groups[student.row].append(student)
        by_upload_name = {}
        for row in with_marks(groups):
            self._feedback_for(row, groups[row], publish)
            if row.feedback_name and row.name in self.links:
                page = self.out.folder / feedback_name(row.name)
                by_upload_name[row.feedback_name] = page.read_bytes()
        if by_upload_name:
            self.write(FEEDBACK_ZIP, zipped(by_upload_name))

    def _feedback_for(self, row: Row, group: Sequence[Student], publish: str) -> None:
        """A member with adjustments that the rest of the group lacks also gets their own page."""
        shared = [a for a in group[0].adjustments if all(a in each.adjustments for each in group)]
        whole = add_up(row, group[0].person, shared, self.scheme)
        if any(each.final != whole.final for each in group):
            whole.final = None
        result = todays_result(self.out.result(row.name))
        name = feedback_name(row.name)
        if (self.out.folder / name).is_file() and keeps_its_page(result, bool(shared)):
            self.current.add(name)
            self.links[row.name] = name
        elif result:
            who = ", ".join(filter(None, (person.name for person in row.people))) or row.name
            page = FeedbackPage(whole, result, self.scheme, publish)
            self.write(name, page.html(who))
            if page.hides_something:
                name = f"staff/{row.name}.html"
                self.write(name, FeedbackPage(whole, result, self.scheme, None).html(who))
            self.links[row.name] = name
        for number, member in enumerate(group, 1):
            if result and list(member.adjustments) != shared:
                own = re.sub(r"[^\w@.-]+", "_", member.person.label)[:60].strip("._") or number
                page = FeedbackPage(member, result, self.scheme, publish)
                self.write(feedback_name(f"{row.name}/{own}"), page.html(member.who))

    def oral_page(self, row: Row, check: OralCheck) -> None:
        work = row.mark.work[ALL_FILES]  # a hash, which tells later runs if the page is current
        page = template("oral.html").render(check=check, row=row, scheme=self.scheme, work=work)
        try:
            self.out.write(f"oral/{row.name}.html", page)
        except (StaffError, OSError) as error:
            self.warnings.append(f"An oral page was not written: {error}")

    def all_oral_pages(self, rows: Sequence[Row], must_have_all: bool) -> None:
        """Keep the pages that are about the work that now has the mark, and join them in one."""
        sheets = {}
        for row in (row for row in with_marks(rows) if row.mark.work):
            with suppress(OSError):
                name = f"oral/{row.name}.html"
                page = (self.out.folder / name).read_text("utf-8", "replace")
                if row.mark.work[ALL_FILES] in page:
                    self.oral[row.name] = name
                    sheets[name] = page.partition("</style>")[2].partition("</html>")[0]
        lacking = ", ".join(row.name for row in with_marks(rows) if row.name not in self.oral)
        if must_have_all and lacking:
            advice = "These get an oral page when --oral is run on their download"
            self.warnings.append(f"{advice}: {lacking}")
        if sheets:
            self.current |= {ALL_ORAL, *sheets}
            in_order = [sheets[name] for name in sorted(sheets)]
            page = template("all-oral.html").render(sheets=in_order, scheme=self.scheme)
            try:
                self.write(ALL_ORAL, page)
            except StaffError as error:
                self.warnings.append(f"{ALL_ORAL} was not written: {error}")

    def finish(self, students: Sequence[Student], history: Sequence[Change]) -> None:
        """Write the report and the gradebook."""
        self.current |= {GRADEBOOK, REPORT}
        for row in with_marks(student.row for student in students):
            self.current.add(result_name(row.name))
            self.current.update(row.mark.to_mark.values(), row.mark.code_copies)
        if old := ", ".join(self.out.edited_leftovers(self.current)):
            self.warnings.append(f"These are out of date, but stay because they were edited: {old}")
        notices = {"unplaced": self.unplaced, "warnings": self.warnings, "history": history}
        page = report_page(students, self.scheme, links=self.links, oral=self.oral, **notices)
        self.write(REPORT, page)
        self.write(GRADEBOOK, gradebook(students, self.scheme))
        self.out.finish(self.current)

    def print_warnings(self, students: Sequence[Student], new: Collection[Row]) -> None:
        """`new` has the rows of this download."""
        lines = list(self.warnings)
        for kind, text in ABOUT_FILES.items():
            if lacking := [row.name for row in new if kind in dict(row.mark.concerns)]:
                lines.append(f"{text}: {', '.join(lacking)}")
        if self.unplaced:
            lines.append(f"Unplaced, and so not graded: {', '.join(self.unplaced)}")
        for row in new:
            if row.mark.error and row.mark.error != no_room():  # a full disk is reported once
                lines.append(f"{row.name} was not graded: {row.mark.error}")
        lines += [each.why for s in students for each in s.concerns if each.kind == "unmatched"]
        for kind, text in ABOUT_MARKS.items():
            if names := {s.row.name or s.who: None for s in students if kind in dict(s.concerns)}:
                lines.append(f"{text}: {listed(names)}")
        lines.append(missing_notice({name for row in new for name in row.mark.missing_protections}))
        for line in filter(None, dict.fromkeys(lines)):
            print(printable(line, 2000), file=sys.stderr)

    def print_files(self, marks: MarksFile | None, oral: bool) -> None:
        if marks:
            amount = counted(len(marks.students), "mark")
            print(f'{MARKS} has {amount} in the column "{marks.column.heading}".')
        names = ["results/", "feedback/", *["oral/"] * oral]
        names += [name for name in SUMMARIES if name in self.current]
        print(f"Wrote {', '.join(names[:-1])} and {names[-1]} in {self.out.folder}")


def print_counts(
    students: Sequence[Student], new: Collection[Row], changed: Sequence[Change]
) -> None:
    marks = [row.mark for row in new if row.mark.error != NO_FILES]
    failed, reused = sum(bool(mark.error) for mark in marks), sum(row.reused for row in new)
    print(f"{len(marks) - failed - reused} graded, {reused} unchanged, {failed} failed.")
    rows = list(dict.fromkeys(student.row for student in students))
    if earlier := {row.name for row in rows if row.name} - {row.name for row in new}:
        print(f"{counted(len(earlier), 'submission stays', 'submissions stay')} from earlier runs.")
    differing = {
        "the previous run": {change.submission or change.who for change in changed},
        "the export": {
            change.submission for change in changes_since_export(rows) or () if change.is_real
        },
    }
    for name, submissions in differing.items():
        if submissions:
            print(f"{counted(len(submissions), 'score differs', 'scores differ')} from {name}.")
    if amount := len({student.row for student in students if student.concerns}):
        print(f"{counted(amount, 'submission needs', 'submissions need')} a look: see {REPORT}.")
