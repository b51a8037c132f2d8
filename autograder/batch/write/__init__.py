"""Writes the pages and files that show a class's marks."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from autograder import StaffError
from autograder.batch.common import out_folder
from autograder.batch.common.out_folder import ALL_ORAL, GRADEBOOK, REPORT, feedback_name
from autograder.batch.common.rows import ALL_FILES, Row, with_marks
from autograder.batch.marks import Student, add_up
from autograder.batch.marks.changes import Change
from autograder.batch.marks.lateness import last_deadline
from autograder.batch.marks.scheme import Scheme
from autograder.batch.store.older import keeps_its_page, todays_result
from autograder.batch.write.feedback import feedback_page, hides_something
from autograder.batch.write.pages import render
from autograder.batch.write.report import report_page
from autograder.batch.write.spreadsheets import gradebook
from autograder.grading.policy import show_time
from autograder.oral_check import OralCheck
from autograder.outputs import OutputFolder
from support.checks.files import zipped


@dataclass
class Writer:
    """Call `finish` last: it removes each file of an earlier run that is not in `current`."""

    out: OutputFolder
    scheme: Scheme
    warnings: list[str]  # for the report
    current: set[str] = field(default_factory=set)
    links: dict[str, str] = field(default_factory=dict)  # to each submission's fullest feedback
    oral: dict[str, str] = field(default_factory=dict)  # to each one's page for an oral check

    def write(self, name: str, content: str | bytes) -> None:
        self.out.write(name, content)
        self.current.add(name)

    def default_visibility(self, rows: Sequence[Row], now: datetime) -> str:
        """Return the visibility up to which students see results, when --publish does not say."""
        deadline = last_deadline([row.record for row in rows], self.scheme)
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
            self.write(out_folder.FEEDBACK_ZIP, zipped(by_upload_name))

    def _feedback_for(self, row: Row, group: Sequence[Student], publish: str) -> None:
        """A member with adjustments that the rest of the group lacks also gets their own page."""
        shared = [a for a in group[0].adjustments if all(a in each.adjustments for each in group)]
        whole = add_up(row, group[0].person, shared, self.scheme)
        if any(each.final != whole.final for each in group):
            whole.final = None
        result = todays_result(out_folder.stored_result(self.out, row.name))
        name = feedback_name(row.name)
        if (self.out.folder / name).is_file() and keeps_its_page(result, bool(shared)):
            self.current.add(name)
            self.links[row.name] = name
        elif result:
            who = ", ".join(filter(None, (person.name for person in row.people))) or row.name
            self.write(name, feedback_page(whole, result, self.scheme, publish, who))
            if hides_something(whole, result, publish):
                name = f"staff/{row.name}.html"
                self.write(name, feedback_page(whole, result, self.scheme, None, who))
            self.links[row.name] = name
        for number, member in enumerate(group, 1):
            if result and list(member.adjustments) != shared:
                own = re.sub(r"[^\w@.-]+", "_", member.person.label)[:60].strip("._") or number
                page = feedback_page(member, result, self.scheme, publish, member.who)
                self.write(feedback_name(f"{row.name}/{own}"), page)

    def oral_page(self, row: Row, check: OralCheck) -> None:
        work = row.mark.work[ALL_FILES]  # a hash, which tells later runs if the page is current
        page = render("oral.html", check=check, row=row, scheme=self.scheme, work=work)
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
            try:
                self.write(ALL_ORAL, render("all-oral.html", sheets=in_order, scheme=self.scheme))
            except StaffError as error:
                self.warnings.append(f"{ALL_ORAL} was not written: {error}")

    def finish(
        self, students: Sequence[Student], unplaced: Sequence[str], history: Sequence[Change]
    ) -> None:
        """Write the report and the gradebook."""
        self.current |= {GRADEBOOK, REPORT}
        for row in with_marks(student.row for student in students):
            self.current.add(out_folder.result_name(row.name))
            self.current.update(row.mark.to_mark.values(), row.mark.code_copies)
        if old := ", ".join(out_folder.edited_leftovers(self.out, self.current)):
            self.warnings.append(f"These are out of date, but stay because they were edited: {old}")
        notices = {"unplaced": unplaced, "warnings": self.warnings, "history": history}
        page = report_page(students, self.scheme, links=self.links, oral=self.oral, **notices)
        self.write(REPORT, page)
        self.write(GRADEBOOK, gradebook(students, self.scheme))
        self.out.finish(self.current)
