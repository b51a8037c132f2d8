"""Grades a class: sources -> jobs -> marks -> gradebook and report."""

from __future__ import annotations

import multiprocessing
import sys
from pathlib import Path

import pebble
from tqdm import tqdm

from autograder import StaffError
from autograder.batch import gradebook, job, report
from autograder.batch.marks import Mark
from autograder.batch.metadata import Record, read_metadata
from autograder.batch.sources import Class, find_class
from autograder.course.config import Config
from autograder.grading import cores
from autograder.sandbox import missing_notice

GRACE_SECONDS = 60  # past a grade's own deadline, before its process is ended


def grade_class(path: Path, out: Path, config: Config, jobs: int | None = None) -> list[Mark]:
    if jobs is not None and jobs < 1:
        raise StaffError(f"--jobs must be 1 or more, not {jobs}")
    found = find_class(path, out)
    records, warnings = read_metadata(found)
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    (out / "results").mkdir(mode=0o700, exist_ok=True)
    marks = _grade_all(found, out, config, jobs or cores())
    if lacking := [mark.name for mark in marks if "no-file" in dict(mark.mistakes)]:
        warnings.append(f"A graded file is missing, unreadable or doubled in: {', '.join(lacking)}")
    rows = [(mark, records.get(mark.name, Record())) for mark in marks]
    gradebook.write(out / "gradebook.csv", rows, config)
    report.write(out / "report.html", rows, config, warnings)

    warnings += [f"{mark.name} was not graded: {mark.error}" for mark in marks if mark.error]
    notice = missing_notice({name for mark in marks for name in mark.missing_protections})
    for line in filter(None, (*warnings, notice)):
        print(line, file=sys.stderr)
    failed, kept = sum(bool(mark.error) for mark in marks), sum(mark.reused for mark in marks)
    print(f"{len(marks) - failed - kept} graded, {kept} unchanged, {failed} failed.")
    print(f"Wrote results/, gradebook.csv and report.html in {out}")
    return marks


def _grade_all(found: Class, out: Path, config: Config, jobs: int) -> list[Mark]:
    """A job that crashes or overruns takes only its own process with it."""
    grader, seconds = job.grader_fingerprint(config), config.limits.deadline_seconds + GRACE_SECONDS
    pool = pebble.ProcessPool(
        min(jobs, len(found.sources)), context=multiprocessing.get_context("fork")
    )
    marks = []
    try:
        futures = [
            pool.schedule(job.run, [source, out, config, grader], timeout=seconds)
            for source in found.sources
        ]
        with tqdm(total=len(futures), unit=" submissions") as bar:
            for future in futures:
                future.add_done_callback(lambda done: done.cancelled() or bar.update())
            for source, future in zip(found.sources, futures, strict=True):
                error = future.exception()
                why = f"{type(error).__name__}: {error}"
                marks.append(Mark(source.name, error=why) if error else future.result())
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()
    return marks
