"""Joins a download to the class that earlier runs graded, so that nobody drops out of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count

from autograder.batch.common.people import Record, Register
from autograder.batch.common.rows import Concern, Row, with_marks

LATER_STAYS = (
    "The download has an earlier upload than the one that was graded, so it was left out. "
    "To grade it instead, add --remove with this submission's name."
)


class EarlierRows:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = list(rows)
        self.by_name = {row.name.casefold(): row for row in rows}
        self.by_person = Register((person, row) for row in rows for person in row.people)

    def of(self, new: Row) -> list[Row]:
        """Return the rows that hold earlier work of the same students."""
        found = self.by_person.find(*new.people)
        namesake = self.by_name.get(new.name.casefold())
        if namesake and namesake not in found and not (_has_ids(namesake) and _has_ids(new)):
            found.append(namesake)
        return found

    def admit(self, new: Sequence[Row], due: datetime | None) -> list[Row]:
        """Give the new rows deadlines and unused names. Leave out any older than a graded one."""
        usual = Counter(row.record.given_due for row in self.rows).most_common(1)
        taken, admitted = {*self.by_name, *(row.name.casefold() for row in new)}, []
        for row in new:
            before = self.of(row)
            if later := [each for each in before if _is_later(each.record, row.record)]:
                later[0].flags.append(Concern("note", LATER_STAYS))
                continue
            if (namesake := self.by_name.get(row.name.casefold())) and namesake not in before:
                own = {each.name.casefold() for each in before}
                names = (f"{row.name}~{number}" for number in count(2))
                row.name = next(
                    n for n in names if n.casefold() in own or n.casefold() not in taken
                )
                taken.add(row.name.casefold())
            dues = [due, *(each.record.given_due for each in before), *(d for d, _ in usual)]
            row.record = replace(row.record, given_due=next(filter(None, dues), None))
            row.other_names = _names_of(before, but=row.name)
            row.uploads = [upload for each in before for upload in each.uploads]
            admitted.append(row)
        return admitted

    def joined_with(self, new: Sequence[Row]) -> list[Row]:
        """Put each new row in the place of its students' earlier ones, unless it has no mark."""
        standing, failed = [], dict[Row, Row]()
        for row in new:
            marked = with_marks(self.of(row))
            if not (row.mark.error and marked):
                standing.append(row)
                continue
            failed |= dict.fromkeys(marked, row)
            others = [person for person in row.people if not self.by_person.find(person)]
            if others and row.name.casefold() not in self.by_name:
                standing.append(replace(row, record=replace(row.record, people=tuple(others))))

        newer = Register((person, row) for row in standing for person in row.people)
        names, kept = {row.name.casefold() for row in standing}, []
        for row in self.rows:
            people = tuple(person for person in row.people if not newer.find(person))
            if row.name.casefold() in names or (row.people and not people):
                continue
            kept.append(replace(row, record=replace(row.record, people=people)))
            if attempt := failed.get(row):
                kept[-1].not_regraded = attempt.mark.error
                kept[-1].other_names = _names_of([row, attempt], but=row.name)
        return sorted([*kept, *standing], key=lambda row: row.name)


def _has_ids(row: Row) -> bool:
    return any(person.ids for person in row.people)


def _is_later(one: Record, other: Record) -> bool:
    if one.verified and other.verified and one.submitted and other.submitted:
        return one.submitted.timestamp() > other.submitted.timestamp()
    return one.attachment > other.attachment > 0


def _names_of(rows: Sequence[Row], but: str) -> list[str]:
    return sorted({name for row in rows for name in (row.name, *row.other_names)} - {but})
