"""Grades the submissions, and notes for the staff each one's faults and the reasons to look at it.

It runs only the rounds whose stored verdicts are stale.
"""

import json
import sys
import traceback
from collections.abc import Iterator
from concurrent.futures import TimeoutError
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import Any

import msgspec

from autograder import StaffError
from autograder.batch.folders import is_full_disk, need_room, result_name
from autograder.batch.grade.job import Job, Setup, run_for_each
from autograder.batch.read.download import CODE, StudentWork, unpacked
from autograder.batch.rows import ALL_FILES, Concern, Mark, PricedFault, Row, digest
from autograder.course.build_id import describe_build
from autograder.grading import grade
from autograder.grading.results import to_gradescope
from autograder.grading.rounds import Result
from autograder.intake.newer_syntax import newer_syntax
from support.checks.findings import SLIP, UNKNOWN, Judgement
from support.checks.grading.report import NOT_WRITTEN, NOTHING_THERE
from support.checks.grading.wording import as_tests, sentence
from support.checks.student import Submission
from support.checks.trouble import HANGS, MESSAGES
from support.checks.uploads.listing import MAX_ZIP_BYTES, Refused, Upload
from support.checks.uploads.names import listed

GRACE_SECONDS = 60  # past a grade's own deadline, before its process is ended
OUT_OF_TIME = {*HANGS, "deadline"}
UNNAMED = (UNKNOWN, SLIP, "error")  # two faults with such an id need have nothing in common
# General wording, for the errors whose own message is mostly about one student's case.
TROUBLES = {
    "missing": "A function or class that is graded is not defined.",
    "no-file": "A graded file is missing, empty, too large, unreadable or doubled.",
    "syntax": "The code has a syntax error.",
    "runaway": "The code went on past its budget of steps, and was stopped.",
    "wrong-type": "A function returned the wrong kind of value.",
    "typo": "The code has typos, so it does not run as written.",
    "missed-faults": "The tests let some of our faulty programs pass.",
}


def grade_all(waiting: dict[Row, StudentWork], setup: Setup) -> None:
    """Give each row its mark, and take it out of `waiting`.

    A failure that is not about one submission is raised.
    """
    seconds = setup.course.limits.deadline_seconds + GRACE_SECONDS
    with run_for_each(_grade_one, waiting, setup, seconds, " submissions") as finished:
        for row, future in finished:
            if (error := future.exception()) is None:
                row.mark, row.reused = future.result()
            elif isinstance(error, StaffError) or is_full_disk(error) or setup.out.caused(error):
                raise error
            elif isinstance(error, TimeoutError):
                row.mark = Mark.failed("hanging", f"it was stopped after {seconds:g} s")
            else:
                why = f"the grader itself failed ({type(error).__name__}: {error})"
                row.mark = Mark.failed("our failure", why)
            del waiting[row]


def _grade_one(job: Job) -> tuple[Mark, bool]:
    """Store the result. Return the mark, and whether the stored verdicts were enough for it."""
    row, setup, submission, course = job.row, job.setup, job.submission, job.setup.course
    found_none = setup.handout.graded.keys().isdisjoint(submission.files)
    unreadable = _unreadable_files(job.work.upload()) if submission.absent else ""
    if unreadable and found_none:
        return Mark.failed("unreadable", unreadable), False

    # Only a verified address is surely the one that a student was told to write in answers.py.
    submitters = [person.email for person in row.people if person.email and row.record.verified]
    whole = digest(sorted(job.own.items()))
    hashes = {
        key: each.fingerprint(submission, whole, submitters) for key, each in setup.inputs.items()
    }
    stored = setup.out.result(row.name)
    known = _still_valid(stored, hashes)
    if reused := known.keys() == hashes.keys():
        plan, build = course.rounds(), describe_build(course)
        result = Result(plan, course.slip_policy, build, known, upload_notes=job.notes)
    else:
        with _room_on_disk():
            secrets = [*setup.secrets, job.folder]
            result = grade(
                job.upload(), course, secrets=secrets, submitters=submitters, known=known
            )
    if known:
        kept = stored["extra_data"]["edits"]
        result.edits.update({name: kept[name] for name in kept if name in known})

    data = to_gradescope(result)
    if (mark := Mark.of(data)).error:
        return mark, False
    if result.score < course.total_points and (why := newer_syntax(submission)):
        why = f"{why}. Run searchlab on a newer Python to mark it"
        return Mark.failed("newer Python", why), False
    no_code = found_none and not any(i.path.name.endswith(CODE) for i in job.work.upload().items)
    parts = {name: course.public_part(name) for name in mark.parts}
    places = {name: submission.files.get(part.file or "", "") for name, part in parts.items()}
    begun = _parts_begun(result)
    mark = replace(
        mark,
        missing_protections=result.missing_protections,
        faults=_faults_in(result),
        concerns=concerns_about(result, submission, no_code, unreadable),
        to_mark=job.copy_answers(parts, begun),
        code_copies=job.copy_code(),
        work={ALL_FILES: whole} | {name: job.own.get(at, whole) for name, at in places.items()},
        written=job.hash_written(parts[name] for name in begun),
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
        "code": job.code_to_show(result.judged.values()),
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
    if full := next(filter(is_full_disk, errors), None):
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


def _faults_in(result: Result) -> tuple[PricedFault, ...]:
    faults = []
    for report in result.reports:
        missed_some = any(entry.verdict.data.get("survived") for entry in report.entries)
        for each in report.faults:
            key = each.round.key
            finding = result.judged[key].findings[each.position]  # with lines hidden from students
            id = "missed-faults" if finding.id == UNKNOWN and missed_some else finding.id
            words = report.round.part.summaries.get(id) or _trouble(id)
            if id in UNNAMED:
                words = sentence(report, each)
            repair = dict(enumerate(result.edits.get(key, ()))).get(each.position, "")
            is_mistake = each.is_mistake and {id, finding.diagnosis}.isdisjoint(NOT_WRITTEN)
            places = ((f"{p.file}, line {p.line}", p.source) for p in finding.places)
            where, source = next(places, ("", ""))
            details = where, source, repair, is_mistake, finding.unexplained
            faults.append(PricedFault(report.part, id, words, each.points, *details))
    return tuple(faults)


def _trouble(id: str) -> str:
    message = MESSAGES.get(id, "").replace("({detail})", "").partition("{detail}")[0].strip(" :")
    return TROUBLES.get(id) or message or id.replace("-", " ").capitalize()


def _unreadable_files(upload: Upload) -> str:
    """Say what cannot be opened or read in an upload, if anything."""
    with closing(unpacked(upload)):
        problems, room = list(upload.notes), MAX_ZIP_BYTES
        for item in upload.items:
            try:
                if (room := room - item.size) >= 0:
                    item.read()
            except Refused as refusal:
                problems.append(str(refusal))
    return "; ".join(problem.rstrip(".") for problem in problems[:3])


def _parts_begun(result: Result) -> set[str]:
    """Name the parts in which the student has written something."""
    return {
        report.part
        for report in result.reports
        if any(not entry.verdict.failed for entry in report.entries)
        or any(fault.finding.diagnosis not in NOTHING_THERE for fault in report.faults)
    }


def concerns_about(
    result: Result, submission: Submission, no_code: bool, unreadable: str
) -> tuple[Concern, ...]:
    absent = [why for name, why in submission.absent.items() if name not in submission.unusable]
    found = [Concern("unreadable", f"{unreadable}.")] if unreadable else []
    found += [Concern(kind, submission.absent[name]) for name, kind in submission.unusable.items()]
    diagnoses = {diagnosis for report in result.reports for diagnosis in report.diagnoses}
    if absent and no_code:
        found.append(Concern("empty", absent[0]))
    elif absent:
        found.append(Concern("missing file", " ".join(absent)))
    elif not (result.score or submission.unusable) and diagnoses and diagnoses <= NOTHING_THERE:
        found.append(Concern("empty", "Nothing is written yet. Is it the untouched handout?"))
    if submission.copies:
        where = listed(submission.copies)
        found.append(Concern("copied checks", f"It holds a copy of our checking code: {where}."))
    if submission.outdated:
        why = f"Their handout has other public checks for {', '.join(submission.outdated)}."
        found.append(Concern("old handout", why))
    hanging = {
        name.split()[0]: None
        for name, judged in result.judged.items()
        if any(finding.diagnosis in OUT_OF_TIME for finding in judged.findings)
    }
    if hanging:
        found.append(Concern("hanging", f"It ran out of time in {', '.join(hanging)}."))
    unexplained = {r.part: None for r in result.reports if any(f.for_review for f in r.faults)}
    if unexplained:
        why = f"We found no cause for a fault that costs half or more of {', '.join(unexplained)}."
        found.append(Concern("unexplained", why))
    return tuple(found)
