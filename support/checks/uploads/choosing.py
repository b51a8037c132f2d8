"""Tells a student's work from copies, backups, old archives and the handout's untouched files."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import PurePosixPath

from support.checks.files import fingerprint
from support.checks.source import NOTEBOOK, source_text
from support.checks.uploads import names
from support.checks.uploads.listing import Item, Refused, TooLarge, Upload, is_archive

MAX_FILE_BYTES = 2 * 2**20
MAX_DOCUMENT_BYTES = 25 * 2**20  # of a notebook, or a graded file that is not code
MOST_CANDIDATES = 50
MOST_NOTEBOOKS = 10  # that are looked into, whatever their names
BAD_JSON = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


@dataclass(frozen=True)
class Handout:
    """What was handed out, and what is to come back."""

    graded: Mapping[str, Sequence[str]]  # each file, with the other suffixes that it may have
    fingerprints: Collection[tuple[str, str]] = ()  # with the names of their files, in any build
    complete: Collection[str] = ()  # files of which our own copy is used
    #: The functions and classes of each graded file, by which a notebook is known to stand for it.
    defines: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def with_builds_in(self, items: Iterable[Item]) -> Handout:
        """Add the fingerprints that an uploaded handout lists, since it may be an older one."""
        known = set(self.fingerprints)
        settings = [item for item in items if item.path.parts[-2:] == ("support", "course.json")]
        for item in settings[:MOST_CANDIDATES]:
            with suppress(Refused, *BAD_JSON):
                shipped = json.loads(item.read(MAX_FILE_BYTES))["shipped"]
                known |= {(PurePosixPath(path).name, mark) for path, mark in shipped.items()}
        return replace(self, fingerprints=known)

    def is_ours(self, item: Item) -> bool:
        name = item.path.name
        return "support" in item.path.parts[:-1] or name == "support.py" or name in self.complete

    def is_untouched(self, item: Item, name: str | None = None) -> bool:
        return (name or item.path.name, fingerprint_of(item)) in self.fingerprints

    def suffixes(self, name: str) -> list[str]:
        """List the suffixes under which `name` may come. The first that does come is used."""
        suffix = PurePosixPath(name).suffix.lower()
        return [*self.graded[name], suffix, *[NOTEBOOK] * (suffix == ".py")]

    def _suffix_as(self, item: Item, name: str) -> str | None:
        """Return the suffix under which `item` could be the file `name`, if it could."""
        split = names.split_name(item.path.name, self.suffixes(name))
        is_named_so = split and names.is_same_stem(split[0], PurePosixPath(name).stem)
        return split[1] if split and is_named_so else None

    def candidates(self, items: Iterable[Item], name: str) -> list[Item]:
        """List the files that could be `name`, the likeliest first."""
        suffixes, ranks = self.suffixes(name), {}
        for item in items:
            if (suffix := self._suffix_as(item, name)) is not None and not self.is_ours(item):
                place = item.nesting, len(item.path.parts), item.path.name != name, item.path
                ranks[item] = suffixes.index(suffix), place
        return sorted(ranks, key=ranks.__getitem__)[:MOST_CANDIDATES]

    def written(self, items: Sequence[Item], name: str) -> list[Item]:
        """List the candidates with work in them, or else the notebooks that do the file's job."""
        named = self._with_work(self.candidates(items, name), name)
        return named or self._with_work(self._defining(items, name), name)

    def is_document(self, name: str) -> bool:
        return ".pdf" in self.suffixes(name)

    def possible_answers(self, items: Sequence[Item], name: str) -> list[Item]:
        """List the student's own files, under any name, that may stand for the document `name`."""
        taken = {i for other in self.graded if other != name for i in self.candidates(items, other)}
        found: dict[PurePosixPath, Item] = {}
        for item in items:
            if item not in taken and names.could_hold_answers(item.path.name, name):
                found.setdefault(item.path, item)  # of two uploads, the later comes first
        own = (i for i in found.values() if not self.is_ours(i) and not self.is_untouched(i))
        return self._with_work(islice(own, MOST_CANDIDATES), name)

    def _only_document(self, items: Sequence[Item], name: str) -> list[Item]:
        """Return the one file of the preferred kind, such as the only PDF, or else nothing."""
        possible = self.possible_answers(items, name) if self.is_document(name) else []
        for suffix in self.suffixes(name):
            if found := [item for item in possible if names.split_name(item.path.name, [suffix])]:
                return found if len(found) == 1 else []
        return []

    def _defining(self, items: Sequence[Item], name: str) -> Iterator[Item]:
        wanted = set(self.defines.get(name, ()) if name.endswith(".py") else ())
        for item in notebooks_among(items) if wanted else ():
            with suppress(Refused):
                if wanted.intersection(defined_in(code_of(item))):
                    yield item

    def _with_work(self, items: Iterable[Item], name: str) -> list[Item]:
        """Leave out what is untouched, empty or an exact copy of another."""
        return [
            item
            for mark, item in distinct(items).items()
            if mark != fingerprint(b"") and (name, mark) not in self.fingerprints
        ]

    def choose(self, items: list[Item], name: str, notes: list[str]) -> Item:
        """Return the file to grade as `name`, or raise Refused."""
        found = self.written(items, name) or self._only_document(items, name)
        found = found or self.candidates(items, name)[:1]
        if not found:
            alike = [item for item in items if item.path.suffix.lower() in (".py", NOTEBOOK)]
            shown = names.listed(alike if alike and name.endswith(".py") else items)
            raise Refused(f"There is no {name} in your submission. Found: {shown}.")
        first, *others = found
        if not all(self._is_backup(other, first, name) for other in others):
            raise Refused(
                f"More than one file could be your {name}: {names.listed(found)}. "
                "Keep one of them, and submit again."
            )
        if others or first.path.name != name:
            instead = f", not {names.listed(others)}" if others else ""
            notes.append(f"Graded {first.path} as {name}{instead}.")
        return first

    def _is_backup(self, other: Item, first: Item, name: str) -> bool:
        if other.path.parent == first.path.parent and first.path.name == name:
            return not names.is_later_download(other.path.name)
        return (
            self._suffix_as(other, name) != self._suffix_as(first, name)
            or other.nesting > first.nesting
            or first.path.parent in other.path.parent.parents
        )


def unpacked(upload: Upload, handout: Handout) -> list[Item]:
    """Return the files that count. Beside loose code, an archive counts for what only it has."""

    def is_work(item: Item) -> bool:
        return is_code(item) or any(handout.candidates([item], name) for name in handout.graded)

    def has_tests(items: list[Item]) -> bool:
        tests = (item for item in items if item.size and names.name_as_test(item.path.name))
        return any(not handout.is_ours(item) and not handout.is_untouched(item) for item in tests)

    while not any(map(is_work, upload.items)) and upload.open_zips():
        pass
    loose = list(upload.items)
    archives = [item for item in loose if is_archive(item.path.name)]
    if not archives:
        return loose
    while upload.open_zips():
        pass
    lacking = [name for name in handout.graded if not handout.written(loose, name)]
    missing = any(not handout.candidates(upload.items, name) for name in lacking)
    lacks_tests = not has_tests(loose)
    inside: dict[object, list[Item]] = {archive.path: [] for archive in archives}
    for item in upload.items:
        for folder in inside.keys() & item.path.parents:
            inside[folder].append(item)
    items = [item for item in loose if not is_archive(item.path.name)]
    for archive in archives:
        held = inside[archive.path]
        written = {name for name in handout.graded if handout.written(held, name)}
        new_tests = has_tests(held) and (lacks_tests or not written)
        to_be_listed = missing and not written  # as what was found in place of a graded file
        if new_tests or to_be_listed or not written.isdisjoint(lacking):
            items += held
            continue
        if written:
            upload.notes.append(f"{archive.path} was not used: the files beside it were.")
        elif any(map(is_code, held)):
            upload.notes.append(f"{archive.path} was not unpacked: it has no work that we lack.")
        if archive.size <= MAX_FILE_BYTES:
            items.append(archive)  # it may be data
    return items


def is_code(item: Item) -> bool:
    return bool(names.split_name(item.path.name, (".py", NOTEBOOK)))


def notebooks_among(items: Iterable[Item]) -> list[Item]:
    found = (item for item in items if names.split_name(item.path.name, [NOTEBOOK]))
    return sorted(found, key=lambda item: (len(item.path.parts), item.path))[:MOST_NOTEBOOKS]


def defined_in(code: bytes) -> list[str]:
    return [name.decode() for name in re.findall(rb"(?m)^(?:def|class) +(\w+)", code)]


def code_of(item: Item) -> bytes:
    """Return a Python file or a notebook as Python in UTF-8, or raise Refused."""
    notebook = names.split_name(item.path.name, [NOTEBOOK])
    content = item.read(MAX_DOCUMENT_BYTES if notebook else MAX_FILE_BYTES)
    try:
        code = source_text(content, NOTEBOOK if notebook else "").encode(errors="replace")
    except ValueError as error:
        raise Refused(f"{item.path} cannot be read: {error}") from None
    if len(code) > MAX_FILE_BYTES:
        most = MAX_FILE_BYTES >> 20
        raise TooLarge(f"{item.path} was left out as too large: code may be {most} MB at most")
    return code


def distinct(items: Iterable[Item]) -> dict[str, Item]:
    """Return the first item with each fingerprint."""
    found: dict[str, Item] = {}
    for item in items:
        found.setdefault(fingerprint_of(item), item)
    return found


def fingerprint_of(item: Item) -> str:
    """A file that cannot be read is like no other."""
    try:
        content = item.read(MAX_DOCUMENT_BYTES)
    except Refused:
        return str(item.path)
    if item.path.name.lower().endswith(names.BINARY_DOCUMENTS):
        return fingerprint(content)
    return fingerprint(source_text(content, "").encode(errors="replace"))
