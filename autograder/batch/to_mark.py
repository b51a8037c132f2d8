"""Copies out what the staff have to mark, so that no answer gets 0 for the name of its file."""

from __future__ import annotations

from contextlib import closing, suppress
from pathlib import PurePosixPath

from autograder.batch.assembling import StudentWork
from autograder.outputs import OutputFolder
from support.checks.files import fingerprint, zipped
from support.checks.uploads.choosing import Handout
from support.checks.uploads.items import Refused
from support.checks.uploads.listing import MAX_ZIP_BYTES


def possible_answers(work: StudentWork, handout: Handout, document: str) -> dict[str, bytes]:
    """Read the files that may hold the answers, where the grader found none that it could use."""
    files, room = {}, MAX_ZIP_BYTES
    with closing(work.latest_upload(handout)) as upload:
        while upload.open_zips():
            pass
        for item in handout.with_builds_in(upload.items).possible_answers(upload.items, document):
            with suppress(Refused):  # which is flagged as unreadable
                if item.size <= room:
                    files[str(item.path).encode(errors="replace").decode()] = item.read()
                    room -= item.size
    return files


def copy_to_mark(out: OutputFolder, part: str, submission: str, files: dict[str, bytes]) -> str:
    """Return the copy's name. One with notes in it stays, and newer work goes beside it."""
    [(file, content)] = files.items() if len(files) == 1 else [("all.zip", zipped(files))]
    suffix = PurePosixPath(file).suffix
    endings = ("", f"-{fingerprint(content)}")
    names = [f"to-mark/{part}/{submission}{ending}{suffix}" for ending in endings]
    for name in names:
        if out.once_held(name, content):
            return name
    usual = names[0]
    name = usual if out.is_ours(usual) or not (out.folder / usual).exists() else names[1]
    if out.is_ours(name) or not (out.folder / name).exists():
        out.write(name, content)
    return name
