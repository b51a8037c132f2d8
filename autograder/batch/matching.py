"""Matches submissions to the lines of a roster, by id and never by name."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from autograder.batch.downloads import as_in_folder
from autograder.batch.people import Key, Person, keys, loosely
from autograder.batch.roster import RosterLine
from support.checks.uploads.archives import TAR_SUFFIXES, UNSUPPORTED_SUFFIXES

SUFFIXES = (".zip", ".py", ".ipynb", ".git", *TAR_SUFFIXES, *UNSUPPORTED_SUFFIXES)


class Ambiguous(Exception):
    """The ids of one person lead to more than one."""


class Index:
    def __init__(self, lines: Iterable[RosterLine]) -> None:
        self.exact: dict[Key, list[RosterLine]] = defaultdict(list)
        self.loose: dict[Key, list[RosterLine]] = defaultdict(list)
        for line in lines:
            for key in line.person.keys:
                self.exact[key].append(line)
                self.loose[key[0], loosely(key[1])].append(line)

    def find(self, person: Person) -> list[RosterLine]:
        """Return the lines of one person or one team. Someone in two sections has two."""
        if folder := person.key("folder"):
            return self._owners_of_folder(folder, person.key("moodle"))
        found = {key: self._lines(key) for key in person.ids}
        # All of a team may have one account.
        own = {line.row: line for key in found if key[0] != "account" for line in found[key]}
        if len({(line.person.sid, line.person.email) for line in own.values()}) > 1:
            raise Ambiguous(" and ".join(own[row].person.label for row in sorted(own)))
        return list(own.values()) or next(filter(None, found.values()), [])

    def find_all(self, person: Person) -> list[RosterLine]:
        """Return every line with one of these ids, in a file that may list a person many times."""
        if person.key("folder"):
            return self.find(person)
        return [line for key in sorted(person.ids) for line in self._lines(key)]

    def _owners_of_folder(self, name: str, id: str) -> list[RosterLine]:
        """Moodle's number may be a group's, and a participant's too, so the name has to agree."""
        if members := self.exact.get(("group", name)):
            return members
        return [line for line in self._lines(("moodle", id)) if _could_be_named(line, name)]

    def people_of_clones(self, names: Sequence[str]) -> dict[str, Person]:
        """Read names such as hw1-ann-lee, which have an account or an id after a prefix.

        The prefix is the one that fits the most names, so that this is not taken for lee's.
        """
        readings = {name: dict(self._readings(name)) for name in names}
        votes = Counter(prefix for each in readings.values() for prefix in each if prefix)
        usual = min(votes, key=lambda prefix: (-votes[prefix], len(prefix)), default="")
        people = {name: each.get(usual) or each.get("") for name, each in readings.items()}
        return {name: person for name, person in people.items() if person}

    def _readings(self, name: str) -> Iterable[tuple[str, Person]]:
        name = name.casefold()
        name = name.removesuffix(next((end for end in SUFFIXES if name.endswith(end)), ""))
        for start in (0, *(index + 1 for index, letter in enumerate(name) if letter in "-_ ")):
            rest = name[start:]
            # In hw1-ann-2, the 2 is more likely a second copy than an id.
            for key in sorted(
                keys(account=rest, email=rest, sid=rest * (len(rest) > 2 or not start))
            ):
                if self._lines(key):
                    yield name[:start], Person(keys=frozenset([key]))
                    break

    def _lines(self, key: Key) -> list[RosterLine]:
        return self.exact.get(key) or self.loose.get((key[0], loosely(key[1])), [])


def _could_be_named(line: RosterLine, folder: str) -> bool:
    """An older Moodle puts the group's name before the member's."""
    words = set(re.findall(r"\w+", folder))
    # Letters that a spreadsheet saved in another encoding cannot be compared.
    names = (re.sub(r"\S*\ufffd\S*", "", name) for name in line.folder_names if name)
    agree = [words.issuperset(re.findall(r"\w+", as_in_folder(name))) for name in names]
    return any(agree or [True])
