"""What run_autograder runs: `python -m autograder.grading.gradescope /autograder`."""

from __future__ import annotations

import sys
import traceback
from pathlib import Path
from typing import Any

import msgspec

from autograder.course.config import Config, load_config
from autograder.grading import Result, grade, rounds
from autograder.grading.policy import Earlier, Metadata, attempt_allowed, late_penalty
from autograder.grading.results import to_gradescope, write_json
from autograder.sandbox import missing_notice


def run(root: Path) -> None:
    config, target = load_config(), root / "results" / "results.json"
    kept, notes = 1.0, list[str]()
    if config.late.enabled or config.attempts.enabled:
        try:
            text = (root / "submission_metadata.json").read_bytes()
            metadata = msgspec.json.decode(text, type=Metadata, strict=False)
        except (OSError, msgspec.DecodeError):
            traceback.print_exc()
            notes = [
                "The submission's dates could not be read, so no late or daily rule was applied."
            ]
        else:
            allowed, left = attempt_allowed(metadata, config.attempts)
            if not allowed:
                return write_json(target, carried_over(metadata.attempts[-1], left, config))
            kept, why = late_penalty(metadata, config.late)
            notes = [why, left]

    def save(result: Result) -> None:
        data = to_gradescope(result)
        data["score"] = round(result.score * kept, 2)
        data["output"] = "\n\n".join(filter(None, [data["output"], *notes]))
        write_json(target, data)

    result = grade(root / "submission", config, checkpoint=save)
    print(missing_notice(result.missing_protections))  # students do not see standard output


def carried_over(previous: Earlier, why: str, config: Config) -> dict[str, Any]:
    """Return the previous result again, with the reason on top."""
    data = dict(previous.results or {})
    if not data.get("tests") and any(
        r.visibility != "visible" for r in rounds(config, config.enabled)
    ):
        # Gradescope shows the total unless some test is hidden.
        data["tests"] = [{"name": "previous result", "status": "passed", "visibility": "hidden"}]
    extra = data.get("extra_data") or {}
    graded_output = extra.get("graded_output", data.get("output") or "")
    return data | {
        "score": data.get("score", 0) if previous.score is None else previous.score,
        "output": f"{why}\n\n{graded_output}".strip(),
        "output_format": "text",
        "extra_data": extra | {"graded_output": graded_output},
    }


if __name__ == "__main__":
    run(Path(sys.argv[1]))
