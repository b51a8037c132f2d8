"""What run_autograder runs: `python -m autograder.grading.gradescope /autograder`."""

import json
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from autograder.course import Course
from autograder.course.build_id import describe_build
from autograder.course.files import read_folder
from autograder.course.loading import load_config
from autograder.grading import grade
from autograder.grading.metadata import (
    UNREADABLE,
    Earlier,
    Metadata,
    grader_failed,
    read_submitters,
)
from autograder.grading.policy import (
    after_penalty,
    days_late,
    penalty_at,
    score_that_stands,
    show_time,
)
from autograder.grading.results import to_gradescope, write_json
from autograder.grading.rounds import Result
from autograder.intake import take_in
from autograder.sandbox import missing_notice
from support.checks.files import zipped
from support.checks.uploads.names import listed

NO_DATES = "The submission's dates could not be read, so no late or daily rule was applied."
NOT_COUNTED = "The grader did not finish its work, so this does not use up a submission."
OVER_THE_CAP = "Over the limit, so this was not graded and your previous result stands."
GRADED_ANYWAY = "This is over the limit, but was graded because the grader has changed."
NOT_KEPT = "This was graded again from a copy, which had no room for {}. The staff have it all."
METADATA, RESULTS = "submission_metadata.json", "results/results.json"
KEPT_WORK = "graded_work"  # the key in a result's extra_data
MOST_BYTES = 60_000  # of the zip of kept work
MOST_NAMES = 11  # of left-out files to store: one more than a note lists, so it can tell of more

Data = dict[str, Any]  # a results.json


class KeptWork(msgspec.Struct):
    """A graded upload, kept in its result because a later run is given no earlier files.

    An upload over the daily cap gets the previous result. With this, a regrade can update that.
    """

    zip: bytes  # in base64, in a result
    submitted: datetime
    left_out: Sequence[str] = ()  # files that did not fit
    may_need_more: bool = False  # whether one of those is code, or is named by the code


def keep_work(source: Path, submitted: datetime, course: Course) -> Data:
    """Return what to add to the result's extra_data: nothing, if a graded file does not fit."""
    with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
        submission, _ = take_in(course, source, Path(folder))
        files = read_folder(Path(folder))
    starter, handed_in = course.stencil.starter, set(submission.files.values())
    own = {n: data for n, data in files.items() if n in handed_in or starter.get(n) != data}
    staff_files = (course.public_part(name).file or "" for name in course.marked_by_staff)
    graded = handed_in.difference(map(submission.files.get, staff_files))
    code = b"\n".join(data for name, data in own.items() if name.endswith(".py"))
    used = {n for n in own if n.endswith(".py") or os.fsencode(Path(n).name) in code}

    sizes = {name: len(zipped({name: data})) for name, data in own.items()}
    order = sorted(
        own, key=lambda n: (n not in graded, n not in used, n not in handed_in, sizes[n])
    )
    room, left_out = MOST_BYTES, []
    for name in order:
        if sizes[name] <= room:
            room -= sizes[name]
        else:
            left_out.append(name)
            del own[name]
    if graded.intersection(left_out):
        return {}
    may_need_more = bool(used.intersection(left_out))
    work = KeptWork(zipped(own), submitted, left_out[:MOST_NAMES], may_need_more)
    return {KEPT_WORK: msgspec.to_builtins(work)}


class Rules:
    """Applies a course's late rule and daily cap to a results.json."""

    def __init__(self, course: Course) -> None:
        self.late, self.zone = course.late, course.zone
        # Gradescope shows the total unless some test is hidden.
        self.hides_total = any(step.visibility != "visible" for step in course.rounds())

    def after_lateness(self, data: Data, metadata: Metadata) -> Data:
        submitted, due = metadata.created_at, metadata.due
        kept, why = penalty_at(submitted, due, self.late, self.zone)
        data = with_note(data | {"score": after_penalty(data["score"], kept)}, why)
        is_late = self.late.enabled and due and days_late(submitted, due, self.late)
        return self.no_worse_than(metadata.best_earlier, data) if is_late else data

    def no_worse_than(self, best: Earlier | None, data: Data) -> Data:
        """Let an earlier score stand, if this one is lower."""
        most = sum(test.get("max_score", 0) for test in data["tests"])
        stands = score_that_stands(data["score"], [best.earned or 0] if best else [], most)
        note = ""
        if self.hides_total:  # the words must not tell which of the two is better
            note = "If an earlier submission scored more, that score stands."
        elif best and stands > data["score"]:
            note = (
                f"That leaves {data['score']:g}. Your earlier submission of "
                f"{show_time(best.submission_time, self.zone)} scored {stands:g}, "
                "and that better score stands."
            )
        return with_note(data, note) | {"score": stands}

    def carried_over(self, previous: Earlier, why: str) -> Data:
        """Return the previous result again, with the reason on top."""
        data = dict(previous.results or {})
        if not data.get("tests") and self.hides_total:
            hidden = {"name": "previous result", "status": "passed", "visibility": "hidden"}
            data["tests"] = [hidden]
        graded_output = previous.extra_data.get("graded_output", data.get("output") or "")
        return data | {
            "score": previous.earned,
            "output": f"{why}\n\n{graded_output}".strip(),
            "output_format": "text",
            "extra_data": previous.extra_data | {"graded_output": graded_output},
        }


def run(root: Path) -> None:
    course, upload = load_config(), root / "submission"
    if not (course.late.enabled or course.attempts.enabled):
        return write_grade(upload, root, course, lambda data: data)
    try:
        stored = json.loads((root / METADATA).read_bytes())
        metadata = msgspec.convert(stored, Metadata, strict=False)
    except UNREADABLE as error:
        print(f"{NO_DATES} {METADATA}: {getattr(error, 'strerror', error)}", file=sys.stderr)
        return write_grade(upload, root, course, lambda data: with_note(data, NO_DATES))

    rules, allowed, left, kept = Rules(course), True, "", {}
    if course.attempts.enabled:
        allowed, left = metadata.daily_cap(course.attempts.per_day, course.zone)
        kept = keep_work(upload, metadata.created_at, course) if allowed else {}
    if not allowed:
        previous, why = metadata.attempts[-1], f"{OVER_THE_CAP} {left}"
        if previous.build in (None, describe_build(course)["build"]):
            data = rules.carried_over(previous, why)
            return write_json(root / RESULTS, with_record(data, metadata))
        if previous.extra_data.get(KEPT_WORK):
            return regrade(why, root, metadata, course)
        left = f"{GRADED_ANYWAY} {left}"

    def under_rules(data: Data) -> Data:
        data = rules.after_lateness(with_extra(data, kept), metadata)
        if not allowed:
            data = rules.no_worse_than(previous, data)
        free = course.attempts.enabled and grader_failed(data)
        return with_record(with_note(data, NOT_COUNTED if free else left), metadata)

    write_grade(upload, root, course, under_rules)


def write_grade(source: Path, root: Path, course: Course, finish: Callable[[Data], Data]) -> None:
    """Grade `source`, and write what `finish` makes of the result after each step."""

    def save(result: Result) -> None:
        write_json(root / RESULTS, finish(to_gradescope(result)))

    result = grade(source, course, checkpoint=save, submitters=read_submitters(root / METADATA))
    # Students do not see standard output.
    print(missing_notice(result.missing_protections))
    if sys.version_info[:2] < course.grading_python:
        print(f"Graded on Python {sys.version.split()[0]}, which is older than the handout says.")


def regrade(why: str, root: Path, metadata: Metadata, course: Course) -> None:
    """Grade the last upload that counted again, with its own time, and write that result."""
    previous, rules = metadata.attempts[-1], Rules(course)
    kept = previous.extra_data[KEPT_WORK]
    work = msgspec.convert(kept, KeptWork)
    then = replace(metadata, created_at=work.submitted)

    def in_place_of_previous(data: Data) -> Data:
        data = rules.after_lateness(with_extra(data, {KEPT_WORK: kept}), then)
        if work.left_out:
            data = with_note(data, NOT_KEPT.format(listed(work.left_out)))
        if work.may_need_more:
            data = rules.no_worse_than(previous, data)
        again = replace(previous, score=data["score"], results=data)
        standing = previous if grader_failed(data) else again
        return with_record(rules.carried_over(standing, why), metadata)

    with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
        (archive := Path(folder, "work.zip")).write_bytes(work.zip)
        write_grade(archive, root, course, in_place_of_previous)


def with_note(data: Data, note: str) -> Data:
    return data | {"output": "\n\n".join(filter(None, [data["output"], note]))}


def with_extra(data: Data, extra: Data) -> Data:
    return data | {"extra_data": data["extra_data"] | extra}


def with_record(data: Data, metadata: Metadata) -> Data:
    """Store the failed runs and the deadline, which a later run or a batch is not told."""
    record = {
        "failed_runs": [moment.isoformat() for moment in sorted(metadata.failed_runs)],
        "due": metadata.due and metadata.due.isoformat(),
    }
    return with_extra(data, {key: value for key, value in record.items() if value})


if __name__ == "__main__":
    run(Path(sys.argv[1]))
