"""Reads who submitted what, and Gradescope's score. No grade depends on it."""

from __future__ import annotations

import io
import math
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import yaml

from autograder.batch.sources import METADATA, Class

# Every value stays a string, so an id keeps its leading zeros.
LOADER = yaml.CBaseLoader
ENTRY = re.compile(r"""(["']?)(\w[^:]*)\1:(\s|$)""")
FIELD = re.compile(r"""( +)["']?:(\w+)["']?:(\s|$)""")


@dataclass(frozen=True)
class Person:
    name: str = ""
    sid: str = ""
    email: str = ""


@dataclass(frozen=True)
class Record:
    people: tuple[Person, ...] = ()
    score: float | None = None


def read_metadata(found: Class) -> tuple[dict[str, Record], list[str]]:
    """Return the record of each submission that has a readable one, and warnings."""
    if METADATA not in found.files:
        return {}, []
    records = {}
    with suppress(OSError, zipfile.BadZipFile), found.open(METADATA) as stream:
        for name, text in _entries(io.TextIOWrapper(stream, "utf-8-sig", "replace")):
            with suppress(yaml.YAMLError, AttributeError, TypeError, ValueError, RecursionError):
                [fields] = yaml.load(text, LOADER).values()
                people = tuple(map(_person, fields.get(":submitters") or ()))
                records[name] = Record(people, _score(fields.get(":score")))
    names = {source.name for source in found.sources}
    warnings = [
        f"{METADATA} {problem}: {', '.join(sorted(some))}"
        for problem, some in (
            ("has no readable entry for these, so their names are missing", names - records.keys()),
            ("lists these, but their files are not there", records.keys() - names),
        )
        if some
    ]
    return records, warnings


def _entries(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each submission's entry on its own, less the old results.

    Those hold students' output, which makes the file huge and at times invalid.
    """
    name, kept, indent, skipping = "", list[str](), "", False
    for line in lines:
        if entry := ENTRY.match(line):
            if name:
                yield name, "".join(kept)
            name, kept, indent, skipping = entry[2], [], "", False
        elif (field := FIELD.match(line)) and field[1] == (indent := indent or field[1]):
            skipping = field[2] not in ("submitters", "score")
        if not skipping:
            kept.append(line)
    if name:
        yield name, "".join(kept)


def _person(fields: dict[str, str]) -> Person:
    values = (str(fields.get(key, "")) for key in (":name", ":sid", ":email"))
    return Person(*("" if value in ("~", "null") else value for value in values))


def _score(text: str) -> float | None:
    with suppress(TypeError, ValueError):
        return float(text) if math.isfinite(float(text)) else None
    return None
