"""Compares an upload with our handouts, to find untouched files and outdated public checks."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

import msgspec

from autograder import ROOT
from autograder.course import Course
from autograder.course.files import read_folder
from autograder.course.public_checks import check_prints
from support.checks.files import fingerprint
from support.checks.grading.assignment import CHECKS_FILE
from support.checks.uploads.choosing import MAX_FILE_BYTES, fingerprint_of
from support.checks.uploads.listing import Item, Refused

RECORDS = (CHECKS_FILE, "support/course.json")  # in a zip from lab.py, and in a whole handout
MOST_HANDOUTS = 20
# The fingerprints of released stencils, since an upload seldom says which one it started from.
EARLIER = Path(__file__).with_name("earlier-handouts.json")


def fingerprints(starter: Mapping[str, bytes]) -> set[tuple[str, str]]:
    """Return each name and fingerprint in `starter`, in our whole stencil, and in earlier ones."""
    earlier = json.loads(EARLIER.read_bytes())
    known = [(path, mark) for path, marks in earlier.items() for mark in marks]
    for files in (starter, read_folder(ROOT / "stencil")):
        known += [(path, fingerprint(content)) for path, content in files.items()]
    return {(PurePosixPath(path).name, mark) for path, mark in known}


def is_present_support(item: Item) -> bool:
    parts = item.path.parts
    inner = parts[parts.index("support") :] if "support" in parts else ()
    original = ROOT.joinpath(*inner)
    return os.path.isfile(original) and fingerprint(original.read_bytes()) == fingerprint_of(item)


class Record(msgspec.Struct):
    checks: dict[str, str]


def changed_parts(items: Iterable[Item], config: Course) -> tuple[str, ...]:
    """Name the parts that differ. Of several handouts, the one closest to ours counts.

    An upload that does not say which handout it came from is not called out of date.
    """
    found, handouts = [item for item in items if any(map(item.path.match, RECORDS))], []
    for item in found[:MOST_HANDOUTS]:
        with suppress(Refused, msgspec.MsgspecError, ValueError, RecursionError):
            handouts.append(msgspec.json.decode(item.read(MAX_FILE_BYTES), type=Record).checks)
    ours = check_prints(config) if handouts else {}
    changed = (
        tuple(name for name in ours if theirs.get(name) != ours[name]) for theirs in handouts
    )
    return min(changed, key=len, default=())


def how_to_update(parts: Iterable[str]) -> str:
    return (
        f"Your handout is out of date: the public checks of {', '.join(parts)} have changed, so "
        "`python lab.py check` may disagree with this result. Download the handout again, replace "
        "your whole support/ folder with the new one, and copy in any file that you lack. Keep "
        "your own files. If you already have the newest handout, tell the course staff."
    )
