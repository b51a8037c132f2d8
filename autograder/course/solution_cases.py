"""Has a part work out its cases by running the course's solution."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from autograder.course.config import Config
from autograder.course.named import write_files
from autograder.course.sources import sources
from autograder.course.validation import about
from support.checks.part import Context, Table
from support.checks.process import OnCopy
from support.checks.student import Clock, Limits, Submission


def cases_from_solution(config: Config, name: str) -> Sequence[Table]:
    work_out = config.staff_part(name).cases_from_solution if name in config.on else None
    if not work_out:
        return ()
    # The markers stay in, so that an error names the line that the author sees.
    files = tuple((file, source.path.read_bytes()) for file, source in sources(config).items())
    with about(config.file, f"parts.{name}"):
        return _run(work_out, files, config.worker_limits)


@cache
def _run(
    work_out: Callable[[Context], Sequence[Table]],
    files: tuple[tuple[str, bytes], ...],
    limits: Limits,
) -> Sequence[Table]:
    solution = Submission(Path(), {file: file for file, _ in files if file.endswith(".py")})
    launch = partial(OnCopy, lambda folder: write_files(folder, dict(files)))
    with closing(Context(solution, launch, limits, Clock(float("inf")))) as context:
        return work_out(context)
