"""Makes the zip that a student uploads, and opens it again as the grader will."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path, PurePosixPath

from support.checks.files import refuse_to_replace, write_atomically, zipped
from support.checks.grading.assignment import CHECKS_FILE, Assignment
from support.checks.grading.loop import judge
from support.checks.part import Command, Context
from support.checks.uploads.choosing import MAX_DOCUMENT_BYTES
from support.checks.uploads.finding import find_files
from support.checks.uploads.listing import MAX_ZIP_BYTES, TOP, VENV_MARK, Item, Refused, Upload
from support.lab.own_folder import ZIP as NAME
from support.lab.own_folder import differences, handout_of, list_own

SIGNATURE = b"Made by lab.py"  # the zip's comment
ROOM = MAX_ZIP_BYTES * 9 // 10
MOST_LISTED = 60


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help=f"replace a {NAME} of your own making")


def make_zip(context: Context, options: Namespace) -> int:
    """Pack all the student's files. Return 1 if the grader would not find one that it grades."""
    course, folder = Assignment.load(), context.submission.folder
    target = folder / NAME
    refuse_to_replace(target, re.escape(SIGNATURE) + rb"\Z", "lab.py", options.force)
    items, too_large = _what_fits(_their_items(folder, context.submission.files.values()))
    write_atomically(target, _zipped(items, course))
    for item in items[:MOST_LISTED]:
        print(f"  {item.path}")
    if len(items) > MOST_LISTED:
        print(f"  and {len(items) - MOST_LISTED:,} more")

    with closing(Upload.inside(target)) as upload:
        layout = find_files(upload, handout_of(course))
    warnings = [f"{item.path} is too large, and is not in the zip." for item in too_large[:10]]
    warnings += [*layout.shown_notes(), *layout.absent.values()]
    warnings += _unanswered(course, context)
    for warning in dict.fromkeys(
        [*differences(context, course), *map("Warning: {}".format, warnings)]
    ):
        print(warning)
    if layout.absent:
        print(f"Wrote {NAME}, but the grader could not use its {' or '.join(layout.absent)}.")
    elif course.submit_by_push:
        print(f"Found every graded file. Commit your files, and push them to {course.submit_to}.")
        print(f"You do not hand in {NAME}.")
    else:
        print(f"Wrote {NAME}, and found every graded file in it. Upload it to {course.submit_to}.")
    return int(bool(layout.absent))


COMMAND = Command("zip", "make the file to submit", make_zip, add_options)


def _unanswered(course: Assignment, context: Context) -> list[str]:
    """Say what is lacking in the parts that staff mark, since no score will point it out."""
    parts = (name for name in course.points if course.part(name).marked_by_staff)
    judgements = (
        judge(course.round(name), context, course.limits.deadline_seconds) for name in parts
    )
    return [finding.example for each in judgements for finding in each.findings]


def _their_items(folder: Path, graded: Iterable[str] = ()) -> list[Item]:
    """Leave out support/, and any virtual environment that holds none of the `graded` paths."""
    upload = list_own(folder)
    ours = {place for place in upload.folders if place.name == "support"}
    environments = {place for place in upload.folders if (folder / place / VENV_MARK).exists()}
    skipped = ours | environments.difference([TOP], *(PurePosixPath(p).parents for p in graded))
    items = [item for item in upload.items if skipped.isdisjoint(item.path.parents)]
    return sorted(items, key=lambda item: item.path)


def _what_fits(items: list[Item]) -> tuple[list[Item], list[Item]]:
    """Leave out the largest files, where they would keep the grader from opening the zip."""
    total, too_large = 0, set()
    for item in sorted(items, key=lambda item: item.size):
        total += item.size
        if item.size > MAX_DOCUMENT_BYTES or total > ROOM:
            too_large.add(item)
    return [i for i in items if i not in too_large], [i for i in items if i in too_large]


def _zipped(items: list[Item], course: Assignment) -> bytes:
    try:
        files = {str(item.path).encode(errors="replace").decode(): item.read() for item in items}
    except Refused as refusal:
        raise ValueError(f"{refusal}, so no zip was made") from None
    # This lets the grader tell whether the handout is out of date.
    files[CHECKS_FILE] = json.dumps({"checks": course.checks}).encode()
    return zipped(files, comment=SIGNATURE)
