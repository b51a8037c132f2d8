"""Turns an upload, as it really comes, into a clean folder with each graded file identified."""

import tempfile
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograder.course import Course
from autograder.course.files import unix_lines
from autograder.course.parts import part_names
from autograder.course.stencil import stencil
from autograder.intake.handouts import (
    changed_parts,
    fingerprints,
    how_to_update,
    is_present_support,
)
from support.checks.student import Submission
from support.checks.uploads.choosing import Handout, defined_in
from support.checks.uploads.finding import find_files
from support.checks.uploads.listing import Upload
from support.checks.uploads.names import name_as_test


class HandedOut(NamedTuple):
    handout: Handout
    starter: Mapping[str, bytes]
    given_files: set[str]  # of the parts that were handed out solved, which others may import


def handed_out(config: Course, also: Collection[str] = ()) -> HandedOut:
    """Describe what students got for the parts that are on, and `also` for some others."""
    parts = [config.staff_part(name) for name in (*config.enabled, *also)]
    given = [config.public_part(name) for name in config.given]
    graded = {part.file: part.other_suffixes for part in parts if part.file}
    starter = config.stencil.starter
    if set(also) - {*config.enabled, *config.given}:  # whose files the handout leaves out
        starter = {**stencil([name for name in part_names() if name in also]), **starter}
    given_files = {part.file for part in given if part.file and part.file not in graded}
    complete = {name for part in (*parts, *given) for name in part.complete_files} | given_files
    defines = {name: defined_in(starter.get(name, b"")) for name in graded}
    handout = Handout(graded, fingerprints(starter), complete, defines)
    return HandedOut(handout, starter, given_files)


def take_in(
    config: Course, source: Path | Upload, folder: Path, also: Collection[str] = ()
) -> tuple[Submission, list[str]]:
    """Take in the files of the parts that are on, and `also` those of some others.

    Fill `folder` from the folder or zip `source`. Return it, and notes for the student.
    """
    handout, starter, given_files = handed_out(config, also)
    with closing(source if isinstance(source, Upload) else Upload(source)) as upload:
        layout = find_files(upload, handout)
        layout.note_edits([item for item in layout.edited if not is_present_support(item)])
        outdated = changed_parts(upload.items, config)
    copies = layout.disable_copies()
    layout.supply(
        {
            name: content
            for name, content in starter.items()
            if name not in handout.graded and not name_as_test(PurePosixPath(name).name)
        }
    )
    layout.write(folder)
    files = layout.files | {name: name for name in given_files}
    notes = [how_to_update(outdated)] if outdated else []
    submission = Submission(
        folder, files, layout.absent, copies=copies, unusable=layout.unusable, outdated=outdated
    )
    return submission, notes + layout.shown_notes()


def is_staff_code(source: Path, config: Course, only: Sequence[str]) -> bool:
    """Say whether each file that a worker would get is ours, and so is safe to run anywhere."""
    ours = [each.path.read_bytes() for each in config.every_source]
    for files in (config.stencil.solved, config.stencil.starter, stencil(part_names())):
        ours += files.values()
    with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
        take_in(config, source, Path(folder), only)
        taken = [path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()]
    return set(map(unix_lines, taken)) <= set(map(unix_lines, ours))
