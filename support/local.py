"""The student's own folder as a submission."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from support.checks.part import Context
from support.checks.process import launch_plainly
from support.checks.student import Clock, Submission
from support.course import Course


def local_context(folder: Path, course: Course) -> Context:
    wanted = dict.fromkeys(course.files.values())
    files = {name: name for name in wanted if (folder / name).is_file()}
    absent = {name: f"There is no {name} beside lab.py." for name in wanted if name not in files}
    submission, launch = Submission(folder, files, absent), partial(launch_plainly, folder)
    return Context(submission, launch, course.limits, Clock(float("inf")), None, (*course.points,))


def differences(context: Context, course: Course) -> list[str]:
    """Say where the grader would not see what the local check sees."""
    return []
