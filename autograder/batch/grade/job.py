"""A job is the work on one submission. One that crashes or overruns ends only its own process."""

import multiprocessing
import os
import signal
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, as_completed
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import pebble
from tqdm import tqdm

from autograder.batch.common.rows import Row, hash_bytes
from autograder.batch.grade.fingerprints import marking_fingerprint, round_inputs
from autograder.batch.read.download import StudentWork
from autograder.course import Course
from autograder.intake import handed_out, take_in
from autograder.outputs import OutputFolder
from support.checks.uploads.listing import Upload

Outcome = TypeVar("Outcome")


class Setup:
    """What all the jobs of a run share."""

    def __init__(self, config: Course, path: Path, out: OutputFolder, jobs: int) -> None:
        self.config, self.out, self.jobs = config, out, jobs
        self.secrets = [path, out.folder]  # closed to students' code
        self.inputs = round_inputs(config)
        self.marking = marking_fingerprint(config, self.inputs)
        self.handout, starter, _ = handed_out(config)
        graded = {config.public_part(name).file for name in config.enabled}
        #: The hashes of the handout's files that are not graded, and so are no student's own.
        self.supplied = {hash_bytes(data) for name, data in starter.items() if name not in graded}

    def is_about_output(self, error: BaseException) -> bool:
        file = getattr(error, "filename", None)
        return bool(file) and Path(str(file)).absolute().is_relative_to(self.out.folder.absolute())


class Job:
    """Takes a submission into `folder`."""

    def __init__(self, row: Row, work: StudentWork, setup: Setup, folder: Path) -> None:
        self.row, self.work, self.setup, self.folder = row, work, setup, folder
        self.submission, self.notes = take_in(setup.config, self.upload(), folder)
        paths = (path for path in folder.rglob("*") if path.is_file())
        hashes = {p.relative_to(folder).as_posix(): hash_bytes(p.read_bytes()) for p in paths}
        #: The hash of each file that is the student's own.
        self.own = {name: each for name, each in hashes.items() if each not in setup.supplied}

    def upload(self) -> Upload:
        return self.work.latest_upload(self.setup.handout)


@contextmanager
def run_for_each(
    task: Callable[[Job], Outcome],
    work: Mapping[Row, StudentWork],
    setup: Setup,
    seconds: float,
    unit: str,
) -> Iterator[Iterable[tuple[Row, Future[Outcome]]]]:
    """Run `task` on each submission, with a progress bar. Provide each row as its job ends."""
    # Forked on every Python, so that the jobs have a course's own parts as they were loaded here.
    context = multiprocessing.get_context("fork")
    pool = pebble.ProcessPool(min(setup.jobs, len(work)) or 1, context=context)
    try:
        rows: dict[Future[Outcome], Row] = {
            pool.schedule(_run, [task, row, work[row], setup], timeout=seconds): row for row in work
        }
        with tqdm(as_completed(rows), total=len(rows), unit=unit) as finished:
            yield ((rows[future], future) for future in finished)
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _run(task: Callable[[Job], Outcome], row: Row, work: StudentWork, setup: Setup) -> Outcome:
    # The pool ends a job with SIGTERM. Unwinding first removes the sandbox and its processes.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
            return task(Job(row, work, setup, Path(folder)))
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, before)
