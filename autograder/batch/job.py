"""Grades one submission of a class. It runs only the rounds whose stored verdicts are stale."""

from __future__ import annotations

import json
import os
import signal
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from autograder.batch import concerns, disk, feedback, mistakes
from autograder.batch.assembling import StudentWork
from autograder.batch.fingerprints import RoundPrint, digest, fingerprints, own_files
from autograder.batch.marks import ALL_FILES, Mark
from autograder.batch.out_folder import result_name, stored_result
from autograder.batch.rows import Row
from autograder.batch.to_mark import copy_to_mark, possible_answers
from autograder.batch.wrappers import CODE
from autograder.course import Course
from autograder.grading import grade
from autograder.grading.results import to_gradescope
from autograder.grading.rounds import MarkSheet, Result, rounds
from autograder.intake import take_in
from autograder.intake.newer_syntax import newer_syntax
from autograder.outputs import OutputFolder
from support.checks.files import fingerprint
from support.checks.findings import Judgement
from support.checks.grading.wording import as_tests
from support.checks.student import Submission
from support.checks.uploads.choosing import Handout
from support.checks.uploads.names import name_as_test


@dataclass(frozen=True)
class Setup:
    """What all the jobs of a run share."""

    config: Course
    path: Path
    out: OutputFolder
    prints: dict[str, RoundPrint]
    marking: str  # a hash of all that a score depends on, apart from the submission
    handout: Handout
    supplied: set[str]  # the hashes of the handout's files that are not graded

    def is_about_output(self, error: BaseException) -> bool:
        file = getattr(error, "filename", None)
        return bool(file) and Path(str(file)).absolute().is_relative_to(self.out.folder.absolute())


def run(row: Row, work: StudentWork, setup: Setup) -> Mark:
    with scratch_folder() as folder:
        return _mark(row, work, setup, folder)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    # The pool ends a job with SIGTERM. Unwinding first removes the sandbox and its processes.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
            yield Path(folder)
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, before)


def _mark(row: Row, work: StudentWork, setup: Setup, folder: Path) -> Mark:
    config, out = setup.config, setup.out
    submission, notes = take_in(config, work.latest_upload(setup.handout), folder)
    found_none = setup.handout.graded.keys().isdisjoint(submission.files)
    unreadable = concerns.unreadable(work.upload()) if submission.absent else ""
    if unreadable and found_none:
        return Mark.failed("unreadable", unreadable)

    # Only Gradescope knows the address that a student was told to write in answers.py.
    submitters = [person.email for person in row.people if person.email and row.record.verified]
    own = own_files(folder, setup.supplied)
    prints = fingerprints(setup.prints, submission, own, submitters)
    stored = stored_result(out, row.name)
    known = _still_true(stored, prints)
    if reused := known.keys() == prints.keys():
        result = _rescored(config, known, notes)
    else:
        with _room_on_disk():
            upload, secrets = work.latest_upload(setup.handout), [setup.path, out.folder, folder]
            result = grade(upload, config, secrets=secrets, submitters=submitters, known=known)
    if known:
        kept = stored["extra_data"]["edits"]
        result.edits |= {name: kept[name] for name in kept if name in known}

    data = to_gradescope(result)
    if (mark := Mark.of(data)).error:
        return mark
    if result.score < config.total_points and (why := newer_syntax(submission)):
        return Mark.failed("newer Python", f"{why}. Run searchlab on a newer Python to mark it")
    no_code = found_none and not any(item.path.name.endswith(CODE) for item in work.upload().items)
    begun = concerns.begun(result)
    files = {name: submission.files.get(config.public_part(name).file or "") for name in mark.parts}
    whole = digest(sorted(own.items()))
    mark = replace(
        mark,
        missing_protections=frozenset(result.missing_protections),
        faults=mistakes.faults_in(result),
        concerns=concerns.about(result, submission, no_code, unreadable),
        to_mark=_copy_answers(row, work, submission, begun, setup),
        code_copies=_copy_code(row, submission, own, setup),
        work={ALL_FILES: whole} | {name: own.get(files[name] or "", whole) for name in files},
        written=_written(submission, own, begun, setup),
        settings=setup.marking,
    )
    if reused:
        data["execution_time"] = stored.get("execution_time", 0)
    data["extra_data"] |= {
        "fingerprint": digest(prints),
        "rounds": {n: j.to_json() | {"fingerprint": prints[n]} for n, j in result.judged.items()},
        "edits": result.edits,
        "mark": msgspec.to_builtins(mark),
        "notes": result.notes,
        "merged": {r.part: as_tests(r) for r in result.reports if len(result.by_part[r.part]) > 1},
        "code": feedback.code_to_show(submission, own, result),
    }
    out.write(result_name(row.name), json.dumps(data, indent=2, allow_nan=False) + "\n")
    return replace(mark, reused=reused)


@contextmanager
def _room_on_disk() -> Iterator[None]:
    """Raise OSError if the disk filled. The grading loop only prints the errors that it meets."""
    errors, usual = list[BaseException](), sys.excepthook
    sys.excepthook = lambda kind, error, trace: errors.append(error)
    try:
        disk.need_room()
        yield
    finally:
        sys.excepthook = usual
        disk.need_room()
    if full := next(filter(disk.is_full, errors), None):
        raise full
    for error in errors:
        traceback.print_exception(error)


def _copy_answers(
    row: Row, work: StudentWork, submission: Submission, begun: set[str], setup: Setup
) -> dict[str, str]:
    """Return the copy's name for each part in which the staff have something to mark."""
    copies = {}
    for part in setup.config.marked_by_staff:
        name, files = setup.config.public_part(part).file or "", {}
        if part in begun and (place := submission.files.get(name)):
            files = {place: (submission.folder / place).read_bytes()}
        elif name and setup.handout.is_document(name):
            files = possible_answers(work, setup.handout, name)
        if files:
            copies[part] = copy_to_mark(setup.out, part, row.name, files)
    return copies


def _copy_code(
    row: Row, submission: Submission, own: dict[str, str], setup: Setup
) -> tuple[str, ...]:
    """Copy out the graded code for a tool that compares it. Intake has made notebooks Python."""
    places = {Path(place).name: place for place in _test_files(own)}
    places |= {
        name: place for name, place in submission.files.items() if name in setup.handout.graded
    }
    copies = {f"code/{row.name}/{name}": at for name, at in places.items() if name.endswith(".py")}
    for name, place in copies.items():
        setup.out.write(name, (submission.folder / place).read_bytes())
    return tuple(copies)


def _written(
    submission: Submission, own: dict[str, str], begun: set[str], setup: Setup
) -> dict[str, str]:
    """Hash the code and prose that two students would not write alike, as they would a table."""
    parts = [setup.config.public_part(name) for name in begun]
    places = [
        submission.files.get(part.file, "")
        for part in parts
        if part.file and (part.marked_by_staff or part.file.endswith(CODE))
    ]
    if any(not part.file for part in parts):
        places += _test_files(own)
    hashes = {}
    for place in sorted(own.keys() & places):
        content, name = (submission.folder / place).read_bytes(), Path(place).name
        if content.strip() and (name, fingerprint(content)) not in setup.handout.fingerprints:
            hashes[name] = digest(content.split())
    return hashes


def _test_files(own: dict[str, str]) -> list[str]:
    return sorted(place for place in own if name_as_test(Path(place).name))


def _still_true(stored: dict[str, Any], prints: dict[str, str]) -> dict[str, Judgement]:
    with suppress(LookupError, TypeError):  # another version wrote it
        return {
            name: Judgement.from_json(judged)
            for name, judged in stored["extra_data"]["rounds"].items()
            if judged["fingerprint"] == prints.get(name)
        }
    return {}


def _rescored(config: Course, known: dict[str, Judgement], notes: list[str]) -> Result:
    sheet = MarkSheet(config, rounds(config, config.enabled), known)
    sheet.upload_notes = notes
    return sheet.result()
