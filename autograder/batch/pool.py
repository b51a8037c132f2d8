"""Runs the jobs on all cores. One that crashes or overruns takes only its own process with it."""

from __future__ import annotations

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import Future, TimeoutError, as_completed

import pebble
from tqdm import tqdm

from autograder import StaffError
from autograder.batch import job
from autograder.batch.folders import is_full_disk
from autograder.batch.marks import Mark
from autograder.batch.rows import Row

GRACE_SECONDS = 60  # past a grade's own deadline, before its process is ended


def grade_all(rows: Sequence[Row], setup: job.Setup, jobs: int) -> None:
    """Give each row its mark. A failure that is not about one submission ends the run."""
    seconds = setup.config.limits.deadline_seconds + GRACE_SECONDS
    # Forked on every Python, so that the jobs have a course's own parts as they were loaded here.
    pool = pebble.ProcessPool(min(jobs, len(rows)), context=multiprocessing.get_context("fork"))
    try:
        futures: dict[Future[Mark], Row] = {
            pool.schedule(job.run, [row, setup], timeout=seconds): row for row in rows
        }
        for future in tqdm(as_completed(futures), total=len(rows), unit=" submissions"):
            row, error = futures[future], future.exception()
            if error is None:
                row.mark = future.result()
            elif _ends_the_run(error, setup):
                raise error
            elif isinstance(error, TimeoutError):
                row.mark = Mark.failed(row.name, "hanging", f"it was stopped after {seconds:g} s")
            else:
                why = f"the grader itself failed ({type(error).__name__}: {error})"
                row.mark = Mark.failed(row.name, "our failure", why)
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _ends_the_run(error: BaseException, setup: job.Setup) -> bool:
    about_output = str(getattr(error, "filename", "")).startswith(str(setup.out.folder))
    # With no room anywhere, tempfile says that there is no folder for it.
    no_room = is_full_disk(error) or "No usable temporary directory" in str(error)
    return isinstance(error, StaffError) or about_output or no_room
