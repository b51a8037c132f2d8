"""Flags work that may be somebody else's: identical files, and another student's questions."""

from collections import defaultdict
from collections.abc import Sequence

from autograder.batch.common.out_folder import ADJUSTMENTS
from autograder.batch.common.people import Key
from autograder.batch.common.rows import Concern, Row
from support.checks.uploads.names import listed

QUESTIONS = "questions"


def flag_identical(rows: Sequence[Row]) -> None:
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


def withhold_borrowed_questions(rows: Sequence[Row]) -> None:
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
