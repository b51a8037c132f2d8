"""Knows the handout's untouched files again, whichever build a student downloaded."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from autograder import ROOT
from autograder.course.files import read_folder
from support.checks.files import fingerprint
from support.checks.uploads.choosing import fingerprint_of
from support.checks.uploads.items import Item

# An upload seldom holds the course.json that lists its handout's fingerprints, and 1.0 had none.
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
