"""Which file was meant, by the names that people, browsers and editors give to files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from support.checks.source import NOTEBOOK
from support.checks.uploads.listing import Item

# What Finder and Explorer add to a duplicate, and what browsers add to a later download.
COPY_MARKS = re.compile(r"^copy of |(?: ?\(\d+\)|[ _-]+copy(?: \d+)?|[ -]\d+)+$")
LONGEST_NAME = 255  # that a disk allows; a zip allows far more
TEST_NAME = re.compile(r"test_(.*)|(.*)_test", re.IGNORECASE)
PHOTOS = (".heic", ".jpeg", ".jpg", ".png")
BINARY_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", *PHOTOS)
PROJECT_NOTES = {"readme.md", "license.md", "changelog.md", "contributing.md"}


def split_name(name: str, suffixes: Sequence[str]) -> tuple[str, str] | None:
    """Return the stem and its one of `suffixes`. An editor may have added a second suffix."""
    for suffix in suffixes if len(name) <= LONGEST_NAME else ():
        ending = rf"(?:{re.escape(suffix)})+(?:\.txt)?$" if suffix else "$"
        if suffix in name.lower() and (found := re.search(ending, name, re.IGNORECASE)):
            return name[: found.start()], suffix
    return None


def is_same_stem(one: str, other: str) -> bool:
    """Compare two stems apart from their case, their separators and the marks of a copy."""
    return len({re.sub(r"[ _-]", "", COPY_MARKS.sub("", x.lower())) for x in (one, other)}) == 1


def could_hold_answers(file: str, wanted: str) -> bool:
    """Might a student have put in `file` the answers that we ask for in the document `wanted`?"""
    file = file.lower()
    says_so = "answer" in file or PurePosixPath(wanted).stem.lower() in file
    is_document = file.endswith((".md", ".tex", *BINARY_DOCUMENTS)) and file not in PROJECT_NOTES
    return is_document or (says_so and file.endswith((".txt", NOTEBOOK)))


def is_later_download(name: str) -> bool:
    """Is this `work (1).py` or `work-2.py`, which may well be newer than `work.py`?"""
    return "copy" not in name.lower() and bool(COPY_MARKS.search(name.split(".")[0]))


def name_as_test(name: str) -> str | None:
    """Return the name under which a file of tests is run, or None if `name` is not of one."""
    split = split_name(name, (".py", NOTEBOOK))
    found = split and TEST_NAME.fullmatch(split[0])
    return f"test_{found[1] or found[2] or ''}.py" if found else None


def listed(files: Iterable[Item | str]) -> str:
    names = [file if isinstance(file, str) else str(file.path) for file in files]
    return ", ".join(names[:10]) + (", and more" if len(names) > 10 else "") or "nothing"
