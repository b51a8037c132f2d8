"""Finds the students that staff mean by an id, an email address, an account or a submission."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from autograder.batch.common.people import Person, bare_id
from autograder.batch.common.rows import Row


class Member(NamedTuple):
    """One of the people of a row. A row with no known people has one nameless member."""

    row: Row
    person: Person


class Directory:
    def __init__(self, rows: Sequence[Row]) -> None:
        # names[name][kind] lists everyone with that name, as an email, a submission and so on.
        self.names: dict[str, dict[str, list[Member]]] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            for member in members_of(row):
                names = [("submission", row.name), *(("earlier", n) for n in row.other_names)]
                for kind, name in (*names, *member.person.ids):
                    self.names[_folded(name)][kind].append(member)
        self.by_number: dict[str, list[str]] = defaultdict(list)
        for name in self.names:
            self.by_number[bare_id(name)].append(name)

    def find(self, text: str) -> list[Member]:
        """Raise LookupError, with the reason, unless `text` means one student or one team."""
        name = _folded(text)
        # A spreadsheet drops zeros from the front of an id, but adds none.
        as_typed = name in self.names and name != bare_id(name)
        readings = {
            frozenset(each): each
            for spelling in ([name] if as_typed else self.by_number.get(bare_id(name), ()))
            for kind, members in self.names[spelling].items()
            if kind != "earlier" or "submission" not in self.names[spelling]
            for each in _by_owner(members, kind)
        }
        if not name or not readings:
            raise LookupError(f'no student has the id, email, account or submission "{text}"')
        if len(readings) > 1:
            who = sorted(first.person.label or first.row.name for first, *_ in readings.values())
            raise LookupError(
                f'"{text}" could be {" or ".join(who)}: write an email or a submission instead'
            )
        return next(iter(readings.values()))


def members_of(row: Row) -> list[Member]:
    return [Member(row, person) for person in row.people or [Person()]]


def _by_owner(members: list[Member], kind: str) -> list[list[Member]]:
    """Keep a team that shares a submission or account together. Split those who share an id."""
    shared = kind in ("submission", "earlier", "account")
    if shared or all(member.person.is_same(members[0].person) for member in members):
        return [members]
    return [[member] for member in members]


def _folded(name: str) -> str:
    return normalize("NFKC", name).strip().casefold()
