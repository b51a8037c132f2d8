"""Runs the jobs on all cores. One that crashes or overruns takes only its own process with it."""

from __future__ import annotations

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import Future, TimeoutError, as_completed
from contextlib import contextmanager

import pebble
from tqdm import tqdm

from autograder import StaffError
from autograder.batch import job
from autograder.batch.assembling import StudentWork
from autograder.batch.disk import is_full
from autograder.batch.marks import Mark
from autograder.batch.rows import Row

GRACE_SECONDS = 60  # past a grade's own deadline, before its process is ended


def grade_all(waiting: dict[Row, StudentWork], setup: job.Setup, jobs: int) -> None:
    """Give each row its mark, and take it out of `waiting`.

    A failure that is not about one submission is raised.
    """
    seconds = setup.config.limits.deadline_seconds + GRACE_SECONDS
    with forked_pool(min(jobs, len(waiting))) as pool:
        futures: dict[Future[Mark], Row] = {
            pool.schedule(job.run, [row, work, setup], timeout=seconds): row
            for row, work in waiting.items()
        }
        for future in tqdm(as_completed(futures), total=len(futures), unit=" submissions"):
            row, error = futures[future], future.exception()
            if error is None:
                row.mark = future.result()
            elif isinstance(error, StaffError) or is_full(error) or setup.is_about_output(error):
                raise error
            elif isinstance(error, TimeoutError):
                row.mark = Mark.failed("hanging", f"it was stopped after {seconds:g} s")
            else:
                why = f"the grader itself failed ({type(error).__name__}: {error})"
                row.mark = Mark.failed("our failure", why)
            del waiting[row]


@contextmanager
def forked_pool(jobs: int) -> Iterator[pebble.ProcessPool]:
    # Forked on every Python, so that the jobs have a course's own parts as they were loaded here.
    pool = pebble.ProcessPool(jobs, context=multiprocessing.get_context("fork"))
    try:
        yield pool
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()
