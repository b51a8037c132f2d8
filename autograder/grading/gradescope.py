"""What run_autograder runs: `python -m autograder.grading.gradescope /autograder`."""

from __future__ import annotations

import sys
import traceback
from pathlib import Path
from typing import Any

from autograder.course.config import Config
from autograder.course.loading import load_config
from autograder.grading import grade
from autograder.grading.metadata import (
    UNREADABLE,
    Earlier,
    Metadata,
    grader_failed,
    read_metadata,
    read_submitters,
)
from autograder.grading.policy import after_penalty, attempt_allowed, late_penalty, show_time
from autograder.grading.results import to_gradescope, write_json
from autograder.grading.rounds import Result, rounds
from autograder.sandbox import missing_notice
from support.course import GRADING_PYTHON

NO_DATES = "The submission's dates could not be read, so no late or daily rule was applied."
NOT_COUNTED = "The grader did not finish its work, so this does not use up a submission."


def run(root: Path) -> None:
    config, target = load_config(), root / "results" / "results.json"
    metadata_file, metadata = root / "submission_metadata.json", None
    has_rules = config.late.enabled or config.attempts.enabled
    try:
        metadata = read_metadata(metadata_file) if has_rules else None
    except UNREADABLE:
        traceback.print_exc()

    if metadata:
        allowed, why = attempt_allowed(metadata, config.attempts)
        if not allowed:
            data = carried_over(metadata.attempts[-1], why, config)
            return write_json(target, with_record(data, metadata))

    def save(result: Result) -> None:
        data = to_gradescope(result)
        if metadata:
            data = with_record(under_rules(data, metadata, config), metadata)
        elif has_rules:
            data = with_note(data, NO_DATES)
        write_json(target, data)

    submitters = read_submitters(metadata_file)
    result = grade(root / "submission", config, checkpoint=save, submitters=submitters)
    # Students do not see standard output.
    print(missing_notice(result.missing_protections))
    if sys.version_info[:2] < GRADING_PYTHON:
        print(f"Graded on Python {sys.version.split()[0]}, which is older than the handout says.")


def under_rules(data: dict[str, Any], metadata: Metadata, config: Config) -> dict[str, Any]:
    """Take the late penalty off a result, and say how many submissions are left."""
    kept, why = late_penalty(metadata, config.late)
    data = with_note(data | {"score": after_penalty(data["score"], kept)}, why)
    if kept < 1:
        data = no_worse_than(metadata.best_earlier, data, config)
    if config.attempts.enabled and grader_failed(data):
        return with_note(data, NOT_COUNTED)
    return with_note(data, attempt_allowed(metadata, config.attempts)[1])


def no_worse_than(best: Earlier | None, data: dict[str, Any], config: Config) -> dict[str, Any]:
    """Let an earlier score stand, if this late one is lower."""
    # The points may have been lowered since.
    earlier = min(best.earned or 0, sum(test["max_score"] for test in data["tests"])) if best else 0
    if hides_total(config):  # the words must not tell which of the two is better
        data = with_note(data, "If an earlier submission scored more, that score stands.")
    elif best and earlier > data["score"]:
        data = with_note(
            data,
            f"That leaves {data['score']:g}. Your earlier submission of "
            f"{show_time(best.submission_time)} scored {earlier:g}, and that better score stands.",
        )
    return data | {"score": max(data["score"], round(earlier, 6))}


def carried_over(previous: Earlier, why: str, config: Config) -> dict[str, Any]:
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


def hides_total(config: Config) -> bool:
    """Gradescope shows the total unless some test is hidden."""
    return any(step.visibility != "visible" for step in rounds(config, config.enabled))


def with_note(data: dict[str, Any], note: str) -> dict[str, Any]:
    return data | {"output": "\n\n".join(filter(None, [data["output"], note]))}


def with_record(data: dict[str, Any], metadata: Metadata) -> dict[str, Any]:
    """Keep in the result what a later run, or a class's export, could not otherwise know."""
    record = {
        "failed_runs": [moment.isoformat() for moment in sorted(metadata.failed_runs)],
        "due": metadata.due and metadata.due.isoformat(),
    }
    return data | {"extra_data": data["extra_data"] | {k: v for k, v in record.items() if v}}


if __name__ == "__main__":
    run(Path(sys.argv[1]))
