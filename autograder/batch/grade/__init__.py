"""Grades submissions on all cores. One that crashes or overruns ends only its own process."""

from concurrent.futures import TimeoutError

from autograder import StaffError
from autograder.batch.common.disk import is_full
from autograder.batch.common.rows import Mark, Row
from autograder.batch.grade.job import Setup, run_for_each
from autograder.batch.grade.one_submission import grade_one
from autograder.batch.read.download import StudentWork

GRACE_SECONDS = 60  # past a grade's own deadline, before its process is ended


def grade_all(waiting: dict[Row, StudentWork], setup: Setup) -> None:
    """Give each row its mark, and take it out of `waiting`.

    A failure that is not about one submission is raised.
    """
    seconds = setup.config.limits.deadline_seconds + GRACE_SECONDS
    with run_for_each(grade_one, waiting, setup, seconds, " submissions") as finished:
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
