"""What run_autograder runs: `python -m autograder.grading.gradescope /autograder`."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from autograder.course import Course
from autograder.course.build_id import describe_build
from autograder.course.loading import load_config
from autograder.grading import grade, kept_work
from autograder.grading.metadata import (
    UNREADABLE,
    Earlier,
    Metadata,
    grader_failed,
    read_metadata,
    read_submitters,
)
from autograder.grading.policy import (
    after_penalty,
    attempt_allowed,
    days_late,
    penalty_at,
    score_that_stands,
    show_time,
)
from autograder.grading.results import to_gradescope, write_json
from autograder.grading.rounds import Result, rounds
from autograder.sandbox import missing_notice
from support.checks.uploads.names import listed

NO_DATES = "The submission's dates could not be read, so no late or daily rule was applied."
NOT_COUNTED = "The grader did not finish its work, so this does not use up a submission."
OVER_THE_CAP = "Over the limit, so this was not graded and your previous result stands."
GRADED_ANYWAY = "This is over the limit, but was graded because the grader has changed."
NOT_KEPT = "This was graded again from a copy, which had no room for {}. The staff have it all."
METADATA, RESULTS = "submission_metadata.json", "results/results.json"

Data = dict[str, Any]  # a results.json


def run(root: Path) -> None:
    config, metadata, upload = load_config(), None, root / "submission"
    has_rules = config.late.enabled or config.attempts.enabled
    try:
        metadata = read_metadata(root / METADATA) if has_rules else None
    except UNREADABLE as error:
        print(f"{NO_DATES} {METADATA}: {getattr(error, 'strerror', error)}", file=sys.stderr)
    if not metadata:
        note = NO_DATES if has_rules else ""
        return write_grade(upload, root, config, lambda data: with_note(data, note))

    allowed, left = attempt_allowed(metadata, config.attempts, config.zone)
    kept = {}
    if not allowed:
        previous, why = metadata.attempts[-1], f"{OVER_THE_CAP} {left}"
        if previous.build in (None, describe_build(config)["build"]):
            data = carried_over(previous, why, config)
            return write_json(root / RESULTS, with_record(data, metadata))
        if work := kept_work.kept_in(previous.extra_data):
            return regrade(work, why, root, metadata, config)
        left = f"{GRADED_ANYWAY} {left}"
    elif config.attempts.enabled:
        kept = kept_work.keep(upload, metadata.created_at, config)

    def under_rules(data: Data) -> Data:
        data = under_late_rule(with_extra(data, kept), metadata, config)
        if not allowed:
            data = no_worse_than(metadata.attempts[-1], data, config)
        free = config.attempts.enabled and grader_failed(data)
        return with_record(with_note(data, NOT_COUNTED if free else left), metadata)

    write_grade(upload, root, config, under_rules)


def write_grade(source: Path, root: Path, config: Course, finish: Callable[[Data], Data]) -> None:
    """Grade `source`, and write what `finish` makes of the result after each step."""

    def save(result: Result) -> None:
        write_json(root / RESULTS, finish(to_gradescope(result)))

    result = grade(source, config, checkpoint=save, submitters=read_submitters(root / METADATA))
    # Students do not see standard output.
    print(missing_notice(result.missing_protections))
    if sys.version_info[:2] < config.grading_python:
        print(f"Graded on Python {sys.version.split()[0]}, which is older than the handout says.")


def regrade(
    work: kept_work.KeptWork, why: str, root: Path, metadata: Metadata, config: Course
) -> None:
    """Grade the last upload that counted again, with its own time, and write that result."""
    previous, then = metadata.attempts[-1], replace(metadata, created_at=work.submitted)

    def in_place_of_previous(data: Data) -> Data:
        data = under_late_rule(with_extra(data, work.as_extra_data()), then, config)
        if work.left_out:
            data = with_note(data, NOT_KEPT.format(listed(work.left_out)))
        if work.may_need_more:
            data = no_worse_than(previous, data, config)
        again = replace(previous, score=data["score"], results=data)
        standing = previous if grader_failed(data) else again
        return with_record(carried_over(standing, why, config), metadata)

    with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
        (archive := Path(folder, "work.zip")).write_bytes(work.zip)
        write_grade(archive, root, config, in_place_of_previous)


def under_late_rule(data: Data, metadata: Metadata, config: Course) -> Data:
    kept, why = penalty_at(metadata.created_at, metadata.due, config.late, config.zone)
    data = with_note(data | {"score": after_penalty(data["score"], kept)}, why)
    is_late = metadata.due and days_late(metadata.created_at, metadata.due, config.late)
    if is_late and config.late.enabled:
        return no_worse_than(metadata.best_earlier, data, config)
    return data


def no_worse_than(best: Earlier | None, data: Data, config: Course) -> Data:
    """Let an earlier score stand, if this one is lower."""
    most = sum(test.get("max_score", 0) for test in data["tests"])
    stands = score_that_stands(data["score"], [best.earned or 0] if best else [], most)
    if hides_total(config):  # the words must not tell which of the two is better
        data = with_note(data, "If an earlier submission scored more, that score stands.")
    elif best and stands > data["score"]:
        data = with_note(
            data,
            f"That leaves {data['score']:g}. Your earlier submission of "
            f"{show_time(best.submission_time, config.zone)} scored {stands:g}, "
            "and that better score stands.",
        )
    return data | {"score": stands}


def carried_over(previous: Earlier, why: str, config: Course) -> Data:
    """Return the previous result again, with the reason on top."""
    data = dict(previous.results or {})
    if not data.get("tests") and hides_total(config):
        data["tests"] = [{"name": "previous result", "status": "passed", "visibility": "hidden"}]
    graded_output = previous.extra_data.get("graded_output", data.get("output") or "")
    return data | {
        "score": previous.earned,
        "output": f"{why}\n\n{graded_output}".strip(),
        "output_format": "text",
        "extra_data": previous.extra_data | {"graded_output": graded_output},
    }


def hides_total(config: Course) -> bool:
    """Gradescope shows the total unless some test is hidden."""
    return any(step.visibility != "visible" for step in rounds(config, config.enabled))


def with_note(data: Data, note: str) -> Data:
    return data | {"output": "\n\n".join(filter(None, [data["output"], note]))}


def with_extra(data: Data, extra: dict[str, Any]) -> Data:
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
