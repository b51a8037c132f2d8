"""Turns an upload, as it really comes, into a clean folder with each graded file identified."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path, PurePosixPath

from autograder.course.config import Config, part_names, public_part
from autograder.intake.builds import fingerprints, is_present_support
from autograder.release.stencil import starter_files, stencil
from support.checks.part import Part
from support.checks.student import Submission
from support.checks.uploads.choosing import MAX_FILE_BYTES, Handout
from support.checks.uploads.finding import MAX_FILES, MAX_TOTAL_BYTES, find_files
from support.checks.uploads.listing import Upload
from support.checks.uploads.names import name_as_test

__all__ = ["MAX_FILES", "MAX_FILE_BYTES", "MAX_TOTAL_BYTES", "take_in", "take_in_for"]


def take_in_for(
    config: Config, source: Path | Upload, folder: Path, also: Iterable[str] = ()
) -> tuple[Submission, list[str]]:
    """Take in the files of the parts that are on, and `also` those of some others."""
    parts = [config.staff_part(name) for name in (*config.enabled, *also)]
    given = [config.public_part(name) for name in config.given]
    graded = {part.file: part.other_suffixes for part in parts if part.file}
    starter = starter_files(config)
    if set(also) - {*config.enabled, *config.given}:  # whose files the handout leaves out
        starter = {**stencil([name for name in part_names() if name in also]), **starter}
    given_files = {part.file for part in given if part.file and part.file not in graded}
    return _take_in(source, folder, graded, starter, _complete([*parts, *given]), given_files)


def take_in(
    source: Path | Upload, wanted: Collection[str], folder: Path
) -> tuple[Submission, list[str]]:
    """Fill `folder` from the folder or zip `source`. Return it, and notes for the student."""
    complete = _complete([public_part(name) for name in part_names()])
    return _take_in(source, folder, dict.fromkeys(wanted, ()), stencil(part_names()), complete)


def _complete(parts: Sequence[Part]) -> set[str]:
    return {name for part in parts for name in part.complete_files}


def _take_in(
    source: Path | Upload,
    folder: Path,
    graded: Mapping[str, Sequence[str]],
    starter: Mapping[str, bytes],
    complete: Collection[str],
    given: Collection[str] = (),
) -> tuple[Submission, list[str]]:
    """`given` are the files of parts that were handed out solved, which other parts may import."""
    with closing(source if isinstance(source, Upload) else Upload(source)) as upload:
        layout = find_files(upload, Handout(graded, fingerprints(starter), {*complete, *given}))
        layout.note_edits([item for item in layout.edited if not is_present_support(item)])
    layout.supply(
        {
            name: content
            for name, content in starter.items()
            if name not in graded and not name_as_test(PurePosixPath(name).name)
        }
    )
    layout.write(folder)
    files = layout.files | {name: name for name in given}
    return Submission(folder, files, layout.absent), layout.shown_notes()
