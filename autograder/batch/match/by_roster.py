"""Matches submissions to the lines of a roster, by id and never by name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from autograder.batch.read.roster import Roster, RosterLine
from autograder.batch.read.sources import SOURCES
from autograder.batch.rows import Concern, Key, Person, Row, as_in_folder, bare_id, keys, with_marks
from support.checks.uploads.listing import TAR_SUFFIXES, UNSUPPORTED_SUFFIXES

SUFFIXES = (".zip", ".py", ".ipynb", ".git", *TAR_SUFFIXES, *UNSUPPORTED_SUFFIXES)


class Index:
    """A roster's lines by each of their ids."""

    def __init__(self, lines: Iterable[RosterLine]) -> None:
        self.exact: dict[Key, list[RosterLine]] = defaultdict(list)
        self.loose: dict[Key, list[RosterLine]] = defaultdict(list)
        for line in lines:
            for key in line.person.keys:
                self.exact[key].append(line)
                self.loose[key[0], bare_id(key[1])].append(line)

    def find(self, person: Person) -> list[RosterLine]:
        """Return the lines of one person or team. Raise LookupError if the ids are two people's."""
        if person.key("folder"):
            return self._owners_of_folder(person)
        found = {key: self._lines(key) for key in person.ids}
        # All of a team may have one account.
        own = {line.row: line for key in found if key[0] != "account" for line in found[key]}
        if len({(line.person.sid, line.person.email) for line in own.values()}) > 1:
            raise LookupError(" and ".join(own[row].person.label for row in sorted(own)))
        return list(own.values()) or next(filter(None, found.values()), [])

    def find_all(self, person: Person) -> list[RosterLine]:
        """Return every line with one of these ids, in a file that may list a person many times."""
        if person.key("folder"):
            return self.find(person)
        return [line for key in sorted(person.ids) for line in self._lines(key)]

    def _owners_of_folder(self, person: Person) -> list[RosterLine]:
        """A folder's number may be both a group's and a person's, so its name has to agree."""
        name = person.key("folder")
        lines = (line for key in person.keys - {("folder", name)} for line in self._lines(key))
        return self.exact.get(("group", name)) or [n for n in lines if _could_be_named(n, name)]

    def submitters(self, rows: Sequence[Row]) -> Iterator[tuple[Row, Sequence[Person]]]:
        """Yield each row's people. A clone's are read from a folder's name, such as hw1-ann-lee.

        The prefix that fits the most names is used, so hw1-ann-lee is ann-lee's, and not lee's.
        """
        clones = {row.folder: dict(self._readings(row.folder)) for row in rows if not row.people}
        votes = Counter(prefix for by_prefix in clones.values() for prefix in by_prefix if prefix)
        usual = min(votes, key=lambda prefix: (-votes[prefix], len(prefix)), default="")
        for row in rows:
            by_prefix = clones.get(row.folder, {})
            owner = by_prefix.get(usual) or by_prefix.get("")
            yield row, row.people or ([owner] if owner else [])

    def _readings(self, name: str) -> Iterable[tuple[str, Person]]:
        name = name.casefold()
        name = name.removesuffix(next((end for end in SUFFIXES if name.endswith(end)), ""))
        for start in (0, *(index + 1 for index, letter in enumerate(name) if letter in "-_ ")):
            rest = name[start:]
            # In hw1-ann-2, the 2 is more likely a second copy than an id.
            sid = rest if len(rest) > 2 or not start else ""
            for key in sorted(keys(account=rest, email=rest, sid=sid)):
                if self._lines(key):
                    yield name[:start], Person(keys=frozenset([key]))
                    break

    def _lines(self, key: Key) -> list[RosterLine]:
        return self.exact.get(key) or self.loose.get((key[0], bare_id(key[1])), [])


def _could_be_named(line: RosterLine, folder: str) -> bool:
    """Say whether the folder's name holds this student's. Their group's name may precede it."""
    words = set(re.findall(r"\w+", folder))
    # Letters that a spreadsheet saved in another encoding cannot be compared.
    names = (re.sub(r"\S*\ufffd\S*", "", name) for name in line.folder_names if name)
    agree = [words.issuperset(re.findall(r"\w+", as_in_folder(name))) for name in names]
    return any(agree or [True])


def match_rows(earlier: Sequence[Row], new: Sequence[Row], roster: Roster) -> None:
    """Find each row's people. Only `new` rows take their time and status from the roster."""
    index = Index(roster.lines)
    for row, people in index.submitters(earlier):
        _match(row, people, index)
    for row, people in index.submitters(new):
        lines = _match(row, people, index)
        timed = next((line for line in lines if line.submitted), None)
        if timed and not row.record.submitted:
            row.record = replace(row.record, submitted=timed.submitted, date_only=timed.date_only)
        if any(line.flagged_late for line in lines):
            row.record = replace(row.record, flagged_late=True)
        if any(line.draft for line in lines):
            why = "The worksheet says that this is a draft, which was never submitted."
            row.remarks.append(Concern("draft", why))


def unmatch_doubles(rows: Sequence[Row]) -> None:
    """If a student has two submissions, flag both, and keep both marks out of marks.csv."""
    graded = with_marks(rows)
    claims = Counter(line for row in graded for line in {n for p in row.people for n in p.lines})
    for row in graded:
        doubled = [person for person in row.people if any(claims[n] > 1 for n in person.lines)]
        if doubled:
            why = "There is another submission of the same student, so marks.csv has neither."
            row.flags.append(Concern("unmatched", why))
            row.set_people([replace(p, lines=()) if p in doubled else p for p in row.people])


def grant_extensions(rows: Sequence[Row], extensions: Roster) -> list[str]:
    """Give people their own deadlines, and return a warning about any that fit nobody."""
    index, used = Index(extensions.lines), set[int]()
    for row, people in index.submitters(rows):
        granted = []
        for person in people:
            dates = {line.row: due for line in index.find_all(person) if (due := line.person.due)}
            used.update(dates)
            granted.append(replace(person, extensions=tuple(dates.values())))
        row.set_people(granted)
    dated = (line.row for line in extensions.lines if line.person.due)
    unused = [str(number + 1) for number in dated if number not in used]
    warning = f"{extensions.sheet.path}: these rows match nobody: {', '.join(unused)}"
    return [warning] if unused else []


def _match(row: Row, submitters: Sequence[Person], index: Index) -> list[RosterLine]:
    people, lines = list[Person](), list[RosterLine]()
    for person in submitters or [Person()]:
        try:
            found, why = index.find(person), "matches no id in the roster"
        except LookupError as both:
            found, why = [], f"has the ids of {both} in the roster"
        members = people_of(found)
        if not members:
            why = f"{person.label or row.name} {why}, so marks.csv lacks this mark."
            row.flags.append(Concern("unmatched", why))
            people += [replace(person, lines=())] * bool(person.label)
        elif len(members) == 1:
            people.append(_joined(person, members[0]))
        else:
            people += members
            row.remarks += [each for s in SOURCES for each in s.doubts_about_group(person)]
        lines += found
    row.set_people(list(dict.fromkeys(people)))
    return lines


def people_of(lines: Sequence[RosterLine]) -> list[Person]:
    """Merge the lines of each person: someone who is in two sections has two."""
    numbers: dict[Person, tuple[int, ...]] = {}
    for line in lines:
        numbers[line.person] = (*numbers.get(line.person, ()), line.row)
    return [replace(person, lines=rows) for person, rows in numbers.items()]


def _joined(submitter: Person, listed: Person) -> Person:
    """Take the name from the roster, and the ids from the download where it has them."""
    name = submitter.name if "\ufffd" in listed.name and submitter.name else listed.name
    if submitter.key("folder"):  # its number may be a group's, so keep none of its ids
        return replace(listed, name=name or submitter.name)
    return Person(
        name or submitter.name,
        submitter.sid or listed.sid,
        submitter.email or listed.email,
        submitter.ids | listed.keys,
        listed.due or submitter.due,
        listed.lines,
    )
