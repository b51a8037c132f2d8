"""Grades one submission of a class. It runs only the rounds whose stored verdicts are stale."""

from __future__ import annotations

import json
import os
import signal
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autograder.batch import concerns, feedback
from autograder.batch.fingerprints import RoundPrint, digest, fingerprints, own_files
from autograder.batch.marks import Mark, PricedFault
from autograder.batch.out_folder import feedback_name, result_name
from autograder.batch.rows import Row
from autograder.batch.wrappers import CODE
from autograder.course.config import Config
from autograder.grading import grade
from autograder.grading.results import to_gradescope
from autograder.grading.rounds import MarkSheet, Result, rounds
from autograder.intake import take_in
from autograder.outputs import OutputFolder
from support.checks.findings import Judgement
from support.checks.student import Submission
from support.checks.uploads.listing import Upload

ROOM_BYTES = 2**20


@dataclass(frozen=True)
class Setup:
    """What all the jobs of a run share."""

    config: Config
    path: Path
    out: OutputFolder
    prints: dict[str, RoundPrint]
    handout: set[str]  # the hashes of its files
    publish: str


def run(row: Row, setup: Setup) -> Mark:
    # The pool ends a job with SIGTERM. Unwinding first removes the sandbox and its processes.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
            return _mark(row, setup, Path(folder))
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, before)


def _mark(row: Row, setup: Setup, folder: Path) -> Mark:
    config, out = setup.config, setup.out
    submission, notes = take_in(config, _files(row), folder)
    graded = {config.public_part(name).file for name in config.enabled}
    found_none = graded.isdisjoint(submission.files)
    unreadable = concerns.unreadable(_files(row)) if submission.absent else ""
    if unreadable and found_none:
        return Mark.failed(row.name, "unreadable", unreadable)

    submitters = [person.email for person in row.record.people if person.email]
    own = own_files(folder, setup.handout)
    prints = fingerprints(setup.prints, submission, own, submitters)
    stored = _stored(out, result_name(row.name))
    known = _still_true(stored, prints)
    if reused := known.keys() == prints.keys():
        result = _rescored(config, known, notes)
    else:
        secrets = [setup.path, out.folder, folder]
        result = grade(_files(row), config, secrets=secrets, submitters=submitters, known=known)
        _need_room(folder.parent)

    data = to_gradescope(result)
    mark = replace(
        Mark.of(row.name, data),
        reused=reused,
        missing_protections=result.missing_protections,
        mistakes=_diagnosed(result),
        undiagnosed=_undiagnosed(result),
        faults=_faults(result),
    )
    if mark.error:
        return mark
    if reused:
        data["execution_time"] = stored.get("execution_time", 0)
    data["extra_data"]["fingerprint"] = digest(prints)
    data["extra_data"]["rounds"] = {
        name: judged.to_json() | {"fingerprint": prints[name]}
        for name, judged in result.judged.items()
    }
    out.write(result_name(row.name), json.dumps(data, indent=2, allow_nan=False) + "\n")
    page = feedback.page(row, result, submission, own, config, setup.publish)
    out.write(feedback_name(row.name), page)
    no_code = found_none and not any(item.path.name.endswith(CODE) for item in _files(row).items)
    found = concerns.about(result, submission, no_code, unreadable)
    return replace(mark, concerns=found, to_mark=_copy_to_mark(row, submission, setup))


def _diagnosed(result: Result) -> set[tuple[str, str]]:
    return {
        (f.diagnosis, entry.part)
        for entry in result.entries
        for f, _ in entry.priced
        if f.diagnosis
    }


def _undiagnosed(result: Result) -> set[tuple[str, str]]:
    """Return (check, part) for the first check of each finding that has no name."""
    unnamed = (
        (f, entry) for entry in reversed(result.entries) for f in entry.findings if not f.diagnosis
    )
    return {(entry.check, entry.part) for entry in {id(f): entry for f, entry in unnamed}.values()}


def _faults(result: Result) -> tuple[PricedFault, ...]:
    return tuple(
        PricedFault(
            entry.part, finding.id, f"{place.file}, line {place.line}", price, finding.repair
        )
        for entry in result.entries
        for finding, price in entry.priced
        for place in finding.places[:1]
    )


def _files(row: Row) -> Upload:
    """Return a copy, since intake uses an upload up."""
    assert row.source and row.source.files
    files = Upload()
    files.items, files.notes = list(row.source.files.items), list(row.source.files.notes)
    return files


def _stored(out: OutputFolder, name: str) -> dict[str, Any]:
    return dict(json.loads((out.folder / name).read_bytes())) if out.is_ours(name) else {}


def _still_true(stored: dict[str, Any], prints: dict[str, str]) -> dict[str, Judgement]:
    with suppress(LookupError, TypeError):  # another version wrote it
        return {
            name: Judgement.from_json(judged)
            for name, judged in stored["extra_data"]["rounds"].items()
            if judged["fingerprint"] == prints.get(name)
        }
    return {}


def _rescored(config: Config, known: dict[str, Judgement], notes: list[str]) -> Result:
    sheet = MarkSheet(config, rounds(config, config.enabled), known)
    sheet.upload_notes = notes
    return sheet.result()


def _need_room(scratch: Path) -> None:
    """Raise OSError if the disk is full, since good code may then have failed."""
    try:
        with tempfile.TemporaryFile(dir=scratch, buffering=0) as file:
            for _ in range(4):
                file.write(bytes(ROOM_BYTES // 4))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(scratch)) from None


def _copy_to_mark(row: Row, submission: Submission, setup: Setup) -> dict[str, str]:
    copies = {}
    for name in setup.config.enabled:
        part = setup.config.public_part(name)
        if part.marked_by_staff and (place := submission.files.get(part.file or "")):
            copies[name] = f"to-mark/{name}/{row.name}{Path(place).suffix}"
            setup.out.write(copies[name], (submission.folder / place).read_bytes())
    return copies
