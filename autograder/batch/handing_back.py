"""Writes the pages of feedback: the students', the staff's full ones, and the zip to upload."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.batch import feedback
from autograder.batch.out_folder import FEEDBACK_ZIP, feedback_name, stored_result
from autograder.batch.rows import Row
from autograder.batch.totals import Student, add_up
from autograder.course import Course
from autograder.outputs import OutputFolder
from support.checks.files import zipped


@dataclass
class Pages:
    out: OutputFolder
    config: Course
    publish: str
    names: set[str] = field(default_factory=set)  # of all the files that belong here now
    for_staff: dict[str, str] = field(default_factory=dict)  # each submission's fullest page

    def write_all(self, students: Sequence[Student]) -> None:
        members: dict[Row, list[Student]] = defaultdict(list)
        for student in students:
            if not student.row.mark.error:
                members[student.row].append(student)
        for row, group in members.items():
            self._write_row(row, group)
        by_upload_name = {
            row.feedback_name: (self.out.folder / feedback_name(row.name)).read_bytes()
            for row in members
            if row.feedback_name and row.name in self.for_staff
        }
        if by_upload_name:
            self._write(FEEDBACK_ZIP, zipped(by_upload_name))

    def _write_row(self, row: Row, group: Sequence[Student]) -> None:
        """A group's page has what applies to all. A member with more gets a page of their own."""
        shared = [a for a in group[0].adjustments if all(a in each.adjustments for each in group)]
        whole = add_up(row, group[0].person, shared, self.config)
        if any(each.final != whole.final for each in group):
            whole.final = None
        result, name = stored_result(self.out, row.name), feedback_name(row.name)
        # An older version's result lacks the code that its page shows.
        can_improve = result and (shared or "code" in result.get("extra_data", {}))
        if (self.out.folder / name).is_file() and not can_improve:
            self.names.add(name)
            self.for_staff[row.name] = name
        elif result:
            who = ", ".join(filter(None, (person.name for person in row.people))) or row.name
            self._write(name, feedback.page(whole, result, self.config, self.publish, who))
            if feedback.hides_something(whole, result, self.publish):
                name = f"staff/{row.name}.html"
                self._write(name, feedback.page(whole, result, self.config, None, who))
            self.for_staff[row.name] = name
        for number, member in enumerate(group, 1):
            if result and list(member.adjustments) != shared:
                own = feedback.page(member, result, self.config, self.publish, member.who)
                self._write(feedback_name(f"{row.name}/{_file_name(member) or number}"), own)

    def _write(self, name: str, content: str | bytes) -> None:
        self.out.write(name, content)
        self.names.add(name)


def _file_name(member: Student) -> str:
    return re.sub(r"[^\w@.-]+", "_", member.person.label)[:60].strip("._")
