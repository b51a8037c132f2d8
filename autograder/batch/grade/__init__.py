"""Grades the submissions. It runs only the rounds whose stored verdicts are stale."""

import json
import sys
import traceback
from collections.abc import Iterator
from concurrent.futures import TimeoutError
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import msgspec

from autograder import StaffError
from autograder.batch.common.disk import is_full, need_room
from autograder.batch.common.out_folder import result_name, stored_result
from autograder.batch.common.rows import ALL_FILES, Mark, Row, digest
from autograder.batch.grade.copies import code_to_show, copy_answers, copy_code, hash_written
from autograder.batch.grade.fingerprints import round_fingerprints
from autograder.batch.grade.job import Job, Setup, run_for_each
from autograder.batch.grade.review import concerns_about, faults_in, parts_begun, unreadable_files
from autograder.batch.read.download import StudentWork
from autograder.batch.read.tree import CODE
from autograder.grading import grade
from autograder.grading.results import to_gradescope
from autograder.grading.rounds import Result, rounds
from autograder.intake.newer_syntax import newer_syntax
from support.checks.findings import Judgement
from support.checks.grading.wording import as_tests

GRACE_SECONDS = 60  # past a grade's own deadline, before its process is ended


def grade_all(waiting: dict[Row, StudentWork], setup: Setup) -> None:
    """Give each row its mark, and take it out of `waiting`.

    A failure that is not about one submission is raised.
    """
    seconds = setup.config.limits.deadline_seconds + GRACE_SECONDS
    with run_for_each(_grade_one, waiting, setup, seconds, " submissions") as finished:
        for row, future in finished:
            if (error := future.exception()) is None:
                row.mark, row.reused = future.result()
            elif isinstance(error, StaffError) or is_full(error) or setup.is_about_output(error):
                raise error
            elif isinstance(error, TimeoutError):
                row.mark = Mark.failed("hanging", f"it was stopped after {seconds:g} s")
            else:
                why = f"the grader itself failed ({type(error).__name__}: {error})"
                row.mark = Mark.failed("our failure", why)
            del waiting[row]


def _grade_one(job: Job) -> tuple[Mark, bool]:
    """Store the result. Return the mark, and whether the stored verdicts were enough for it."""
    row, setup, submission, config = job.row, job.setup, job.submission, job.setup.config
    found_none = setup.handout.graded.keys().isdisjoint(submission.files)
    unreadable = unreadable_files(job.work.upload()) if submission.absent else ""
    if unreadable and found_none:
        return Mark.failed("unreadable", unreadable), False

    # Only a verified address is surely the one that a student was told to write in answers.py.
    submitters = [person.email for person in row.people if person.email and row.record.verified]
    hashes = round_fingerprints(setup.inputs, submission, job.own, submitters)
    stored = stored_result(setup.out, row.name)
    known = _still_valid(stored, hashes)
    if reused := known.keys() == hashes.keys():
        result = Result(config, rounds(config, config.enabled), known, upload_notes=job.notes)
    else:
        with _room_on_disk():
            secrets = [*setup.secrets, job.folder]
            result = grade(
                job.upload(), config, secrets=secrets, submitters=submitters, known=known
            )
    if known:
        kept = stored["extra_data"]["edits"]
        result.edits.update({name: kept[name] for name in kept if name in known})

    data = to_gradescope(result)
    if (mark := Mark.of(data)).error:
        return mark, False
    if result.score < config.total_points and (why := newer_syntax(submission)):
        why = f"{why}. Run searchlab on a newer Python to mark it"
        return Mark.failed("newer Python", why), False
    no_code = found_none and not any(i.path.name.endswith(CODE) for i in job.work.upload().items)
    parts = {name: config.public_part(name) for name in mark.parts}
    places = {name: submission.files.get(part.file or "", "") for name, part in parts.items()}
    begun, whole = parts_begun(result), digest(sorted(job.own.items()))
    mark = replace(
        mark,
        missing_protections=result.missing_protections,
        faults=faults_in(result),
        concerns=concerns_about(result, submission, no_code, unreadable),
        to_mark=copy_answers(job, parts, begun),
        code_copies=copy_code(job),
        work={ALL_FILES: whole} | {name: job.own.get(at, whole) for name, at in places.items()},
        written=hash_written(job, [parts[name] for name in begun]),
        settings=setup.marking,
    )
    if reused:
        data["execution_time"] = stored.get("execution_time", 0)
    data["extra_data"] |= {
        "fingerprint": digest(hashes),
        "rounds": {n: j.to_json() | {"fingerprint": hashes[n]} for n, j in result.judged.items()},
        "edits": result.edits,
        "mark": msgspec.to_builtins(mark),
        "notes": result.notes,
        "merged": {r.part: as_tests(r) for r in result.reports if len(result.by_part[r.part]) > 1},
        "code": code_to_show(job, result),
    }
    setup.out.write(result_name(row.name), json.dumps(data, indent=2, allow_nan=False) + "\n")
    return mark, reused


@contextmanager
def _room_on_disk() -> Iterator[None]:
    """Raise OSError if the disk filled. The grading loop only prints the errors that it meets."""
    errors, usual = list[BaseException](), sys.excepthook
    sys.excepthook = lambda kind, error, trace: errors.append(error)
    try:
        need_room()
        yield
    finally:
        sys.excepthook = usual
        need_room()
    if full := next(filter(is_full, errors), None):
        raise full
    for error in errors:
        traceback.print_exception(error)


def _still_valid(stored: dict[str, Any], hashes: dict[str, str]) -> dict[str, Judgement]:
    with suppress(LookupError, TypeError):  # another version wrote it
        return {
            name: Judgement.from_json(judged)
            for name, judged in stored["extra_data"]["rounds"].items()
            if judged["fingerprint"] == hashes.get(name)
        }
    return {}
