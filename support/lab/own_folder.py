"""The student's own folder as a submission: what the grader would find in it, and no more."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from support.checks import versions
from support.checks.files import fingerprint
from support.checks.grading.assignment import Assignment
from support.checks.part import Context
from support.checks.process import OnCopy
from support.checks.student import Clock, Submission
from support.checks.uploads.choosing import Handout
from support.checks.uploads.finding import Layout, find_files
from support.checks.uploads.listing import Bounds, Upload
from support.checks.uploads.names import name_as_test
from support.course import GRADING_PYTHON, NUMPY_NEEDS

ZIP = "submission.zip"
# Ours, or made by lab.py. None of them is handed in.
NOT_THEIRS = {"support", "lab.py", "requirements.txt", ZIP}
NOT_THEIRS |= {"assignment.html", "questions.html", "watch.html"}


@dataclass(frozen=True)
class OwnFolder(Submission):
    layout: Layout = field(default_factory=Layout)  # as the grader would make it


def local_context(folder: Path, course: Assignment) -> Context:
    """Each worker gets a copy of the files, laid out as on the grader."""
    with closing(list_own(folder)) as upload:
        layout = find_files(upload, handout_of(course))
    files, absent = {}, dict(layout.absent)
    for name, item in layout.sources.items():
        if item.nesting or not item.on_disk:
            absent[name] = f"The grader would use {item.path}. Unpack it here to check it."
        else:
            files[name] = item.on_disk.relative_to(folder).as_posix()
    files |= {name: name for name in _given_files(course) if name in layout.contents}
    submission = OwnFolder(
        folder, files, absent, layout.files, contents=layout.contents, layout=layout
    )
    disable_copies = cache(layout.disable_copies)  # once, while the first worker starts

    def fill(copy: Path) -> None:
        disable_copies()
        layout.write(copy)

    launch, reread = partial(OnCopy, fill), partial(local_context, folder, course)
    return Context(submission, launch, course.limits, Clock(float("inf")), reread=reread)


def list_own(folder: Path) -> Upload:
    """List what the student would hand in."""
    return Upload(folder, Bounds(follow_links=True, skipped=NOT_THEIRS))


def handout_of(course: Assignment) -> Handout:
    graded = {
        file: () if file.endswith(".py") else course.part(name).other_suffixes
        for name, file in course.files.items()
    }
    marks = {(path.rpartition("/")[2], mark) for path, mark in course.shipped.items()}
    return Handout(graded, marks, defines=course.defines)


def differences(context: Context, course: Assignment) -> list[str]:
    """Say where the grader would not see what the student sees."""
    own, found = context.submission, list[str]()
    if isinstance(own, OwnFolder):
        layout = replace(own.layout, notes=list(own.layout.notes))
        layout.note_edits([*_edited_support(own.folder, course), *_edited(own, course)])
        found += layout.shown_notes()
    if sys.version_info[:2] > GRADING_PYTHON:
        yours, ours = ("{}.{}".format(*version) for version in (sys.version_info, GRADING_PYTHON))
        found.append(
            f"You have Python {yours}, and the grader has {ours}. "
            f"Anything that is new since {ours} passes here and fails there."
        )
    found += _other_versions(context)
    return [f"Warning: {difference}" for difference in found]


def _other_versions(context: Context) -> Iterator[str]:
    differing = versions.differing()
    older = min(sys.version_info[:2], GRADING_PYTHON)
    cannot_match = {"Python"} if older >= NUMPY_NEEDS else {"Python", "numpy"}
    if packages := [name for name in differing if name not in cannot_match]:
        yield f"{versions.compared(packages)} Run: python -m pip install -r requirements.txt"
    if differing and context.deprecated:
        uses = (
            f"\n  {place.file}, line {place.line}: {place.source}\n    {' '.join(why.split())}"
            for place, why in sorted(context.deprecated.items())
        )
        advice = "Change these lines. What is deprecated here can be an error there."
        yield f"{versions.compared(differing)}\n{advice}{''.join(uses)}"


def _given_files(course: Assignment) -> set[str]:
    """Name the files of parts that were handed out solved, unless they are graded as well."""
    given = (course.part(name).file for name in course.modules if name not in course.points)
    return {file for file in given if file and file not in course.files.values()}


def _edited_support(folder: Path, course: Assignment) -> list[str]:
    edited = []
    for here, _, names in os.walk(folder / "support") if course.shipped else ():
        inside = os.path.relpath(here, folder).replace(os.sep, "/")
        for name in (name for name in names if name.endswith(".py") and name[0] != "."):
            with open(os.path.join(here, name), "rb") as file:
                if fingerprint(file.read()) != course.shipped.get(f"{inside}/{name}"):
                    edited.append(f"{inside}/{name}")
    return sorted(edited)


def _edited(own: OwnFolder, course: Assignment) -> list[str]:
    """List the complete files of the handout that the student has changed."""
    changed = [
        name
        for name, content in own.layout.contents.items()
        if name in course.shipped and name not in course.files.values() and not name_as_test(name)
        if fingerprint(content) != course.shipped[name]
    ]
    if not changed:
        return []  # without loading every part
    complete = _given_files(course).union(*(part.complete_files for part in course.parts()))
    return [name for name in changed if name in complete]
