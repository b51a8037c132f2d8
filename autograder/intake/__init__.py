"""Turns an upload, as it really comes, into a clean folder with each graded file identified."""

import json
import os
import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from autograder import ROOT
from autograder.course import Course
from autograder.course.files import read_folder, unix_lines
from autograder.course.parts import part_names
from autograder.course.public_checks import check_prints
from autograder.course.stencil import stencil
from support.checks.files import fingerprint
from support.checks.grading.assignment import CHECKS_FILE
from support.checks.student import Submission
from support.checks.uploads.choosing import MAX_FILE_BYTES, Handout, defined_in, fingerprint_of
from support.checks.uploads.finding import find_files
from support.checks.uploads.listing import Item, Refused, Upload
from support.checks.uploads.names import name_as_test

RECORDS = (CHECKS_FILE, "support/course.json")  # in a zip from lab.py, and in a whole handout
MOST_HANDOUTS = 20
# The fingerprints of released stencils, since an upload seldom says which one it started from.
EARLIER = Path(__file__).with_name("earlier-handouts.json")
OUT_OF_DATE = (
    "Your handout is out of date: the public checks of {} have changed, so "
    "`python lab.py check` may disagree with this result. Download the handout again, replace "
    "your whole support/ folder with the new one, and copy in any file that you lack. Keep "
    "your own files. If you already have the newest handout, tell the course staff."
)


class HandedOut(NamedTuple):
    handout: Handout
    starter: Mapping[str, bytes]
    given_files: set[str]  # of the parts that were handed out solved, which others may import


def handed_out(course: Course, also: Collection[str] = ()) -> HandedOut:
    """Describe what students got for the parts that are on, and `also` for some others."""
    parts = [course.staff_part(name) for name in (*course.enabled, *also)]
    given = [course.public_part(name) for name in course.given]
    graded = {part.file: part.other_suffixes for part in parts if part.file}
    starter = course.stencil.starter
    if set(also) - {*course.enabled, *course.given}:  # whose files the handout leaves out
        starter = {**stencil([name for name in part_names() if name in also]), **starter}
    given_files = {part.file for part in given if part.file and part.file not in graded}
    complete = {name for part in (*parts, *given) for name in part.complete_files} | given_files
    defines = {name: defined_in(starter.get(name, b"")) for name in graded}
    # A file is untouched if it is as in this handout, in our whole stencil, or in an earlier one.
    earlier = json.loads(EARLIER.read_bytes())
    blanks = [(path, mark) for path, marks in earlier.items() for mark in marks]
    for files in (starter, read_folder(ROOT / "stencil")):
        blanks += [(path, fingerprint(content)) for path, content in files.items()]
    untouched = {(PurePosixPath(path).name, mark) for path, mark in blanks}
    return HandedOut(Handout(graded, untouched, complete, defines), starter, given_files)


def take_in(
    course: Course, source: Path | Upload, folder: Path, also: Collection[str] = ()
) -> tuple[Submission, list[str]]:
    """Take in the files of the parts that are on, and `also` those of some others.

    Fill `folder` from the folder or zip `source`. Return it, and notes for the student.
    """
    handout, starter, given_files = handed_out(course, also)
    with closing(source if isinstance(source, Upload) else Upload(source)) as upload:
        layout = find_files(upload, handout)
        layout.note_edits([item for item in layout.edited if not _is_current_support(item)])
        outdated = changed_parts(upload.items, course)
    copies = layout.disable_copies()
    ungraded = (name for name in starter if name not in handout.graded)
    layout.supply({n: starter[n] for n in ungraded if not name_as_test(PurePosixPath(n).name)})
    layout.write(folder)
    files = layout.files | {name: name for name in given_files}
    notes = [OUT_OF_DATE.format(", ".join(outdated))] if outdated else []
    submission = Submission(
        folder, files, layout.absent, copies=copies, unusable=layout.unusable, outdated=outdated
    )
    return submission, notes + layout.shown_notes()


def is_staff_code(source: Path, course: Course, only: Sequence[str]) -> bool:
    """Say whether each file that a worker would get is ours, and so is safe to run anywhere."""
    ours = [each.path.read_bytes() for each in course.every_source]
    for files in (course.stencil.solved, course.stencil.starter, read_folder(ROOT / "stencil")):
        ours += files.values()
    with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
        take_in(course, source, Path(folder), only)
        taken = [path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()]
    return set(map(unix_lines, taken)) <= set(map(unix_lines, ours))


def _is_current_support(item: Item) -> bool:
    """Say whether it is a file of support/, as that is today."""
    parts = item.path.parts
    inner = parts[parts.index("support") :] if "support" in parts else ()
    original = ROOT.joinpath(*inner)
    return os.path.isfile(original) and fingerprint(original.read_bytes()) == fingerprint_of(item)


class Record(msgspec.Struct):
    checks: dict[str, str]  # the fingerprint of each part, in the student's handout


def changed_parts(items: Iterable[Item], course: Course) -> tuple[str, ...]:
    """Name the parts that differ. Of several handouts, the one closest to ours counts.

    An upload that does not say which handout it came from is not called out of date.
    """
    found, handouts = [item for item in items if any(map(item.path.match, RECORDS))], []
    for item in found[:MOST_HANDOUTS]:
        with suppress(Refused, msgspec.MsgspecError, ValueError, RecursionError):
            handouts.append(msgspec.json.decode(item.read(MAX_FILE_BYTES), type=Record).checks)
    ours = check_prints(course) if handouts else {}
    changed = (
        tuple(name for name in ours if theirs.get(name) != ours[name]) for theirs in handouts
    )
    return min(changed, key=len, default=())
