"""Knows the handout's untouched files again, whichever build a student downloaded."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from autograder import ROOT
from support.checks.files import fingerprint
from support.checks.uploads.choosing import fingerprint_of
from support.checks.uploads.items import Item

# Version 1.0's handouts list no fingerprints of their own, as later ones do.
VERSION_1_0 = Path(__file__).with_name("handout-1.0.json")


def fingerprints(starter: Mapping[str, bytes]) -> set[tuple[str, str]]:
    """Return each name and fingerprint in today's `starter` files, and in those of version 1.0."""
    first = json.loads(VERSION_1_0.read_bytes())
    known = [(path, mark) for path, marks in first.items() for mark in marks]
    known += [(path, fingerprint(content)) for path, content in starter.items()]
    return {(PurePosixPath(path).name, mark) for path, mark in known}


def is_present_support(item: Item) -> bool:
    parts = item.path.parts
    inner = parts[parts.index("support") :] if "support" in parts else ()
    original = ROOT.joinpath(*inner)
    return os.path.isfile(original) and fingerprint(original.read_bytes()) == fingerprint_of(item)
