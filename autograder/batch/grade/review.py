"""What the staff should know of a result: its faults, and the reasons to look at it."""

from contextlib import closing

from autograder.batch.common.rows import Concern, PricedFault
from autograder.batch.read.download import unpacked
from autograder.grading.rounds import Result
from support.checks.findings import SLIP, UNKNOWN
from support.checks.grading.report import NOT_WRITTEN, NOTHING_THERE
from support.checks.grading.wording import sentence
from support.checks.student import Submission
from support.checks.trouble import HANGS, MESSAGES
from support.checks.uploads.listing import MAX_ZIP_BYTES, Refused, Upload
from support.checks.uploads.names import listed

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


def faults_in(result: Result) -> tuple[PricedFault, ...]:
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


def unreadable_files(upload: Upload) -> str:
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


def parts_begun(result: Result) -> set[str]:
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
