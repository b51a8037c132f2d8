"""Finds the reasons for which the staff should look at a submission before its mark goes out."""

from __future__ import annotations

from contextlib import closing

from autograder.batch.marks import Concern
from autograder.grading.rounds import Result
from support.checks.grading.report import NOT_BEGUN
from support.checks.student import Submission
from support.checks.trouble import HANGS
from support.checks.uploads.items import Refused
from support.checks.uploads.listing import MAX_ZIP_BYTES, Upload
from support.checks.uploads.names import listed

OUT_OF_TIME = {*HANGS, "deadline"}
NOTHING_THERE = {*NOT_BEGUN, "no-file"}


def unreadable(upload: Upload) -> str:
    """Say what cannot be opened or read in an upload, if anything."""
    with closing(upload):
        while upload.open_zips():
            pass
        problems, room = list(upload.notes), MAX_ZIP_BYTES
        for item in upload.items:
            try:
                if (room := room - item.size) >= 0:
                    item.read()
            except Refused as refusal:
                problems.append(str(refusal))
    return "; ".join(problem.rstrip(".") for problem in problems[:3])


def begun(result: Result) -> set[str]:
    """Name the parts in which the student has written something."""
    return {
        report.part
        for report in result.reports
        if any(not entry.verdict.failed for entry in report.entries)
        or any(fault.finding.diagnosis not in NOTHING_THERE for fault in report.faults)
    }


def about(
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
