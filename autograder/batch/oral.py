"""Writes each student's page for an oral check. Nothing that happens here affects a mark."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from importlib import import_module

from tqdm import tqdm

from autograder import StaffError
from autograder.batch import job
from autograder.batch.assembling import StudentWork
from autograder.batch.marks import ALL_FILES
from autograder.batch.out_folder import ALL_ORAL, oral_name, stored_result
from autograder.batch.pages import render
from autograder.batch.pool import forked_pool
from autograder.batch.rows import Row
from autograder.course import Course
from autograder.course.parts import HOMEWORK
from autograder.grading import sandbox_for
from autograder.grading.rounds import rounds
from autograder.intake import take_in
from autograder.oral_check import Noted, OralCheck, Question
from autograder.outputs import OutputFolder
from support.checks.findings import Judgement
from support.checks.part import Context
from support.checks.student import Clock
from support.checks.uploads.names import listed

SECONDS, GRACE_SECONDS = 60, 20  # on the clock, for one page: a backstop
IMPORT_SECONDS = 0.7  # of CPU time, which each of three workers loses on a statement that hangs


def need_parts(config: Course) -> None:
    if not config.searches:
        raise StaffError(
            f"--oral asks about a student's own search, but {config.file} has no part in which "
            "students write one"
        )


def write_pages(work: Mapping[Row, StudentWork], setup: job.Setup, jobs: int) -> list[str]:
    """Write a page for each of these rows that has a mark, and return warnings."""
    setup.out.refresh()
    rows, failed, warnings = [row for row in work if not row.mark.error], [], []
    with forked_pool(min(jobs, len(rows)) or 1) as pool:
        futures = [
            pool.schedule(_ask, [row, work[row], setup], timeout=SECONDS + GRACE_SECONDS)
            for row in rows
        ]
        for row, future in zip(rows, tqdm(futures, unit=" oral pages"), strict=True):
            if error := future.exception():
                why = f"searchlab failed or ran out of time ({type(error).__name__}: {error})."
                check = OralCheck([Question(why_not=why)])
                failed.append(row.name)
            else:
                check = future.result()
            try:
                page = render(
                    "oral.html", check=check, row=row, config=setup.config, work=_stamp(row)
                )
                setup.out.write(oral_name(row.name), page)
            except (StaffError, OSError) as error:
                warnings.append(f"An oral page was not written: {error}")
    if failed:
        warnings.append(f"No oral questions could be made for: {listed(failed)}")
    return warnings


def current_pages(out: OutputFolder, rows: Iterable[Row]) -> dict[str, str]:
    """Name each submission's page, if it is about the work that now has the mark."""
    names = {}
    for row in (row for row in rows if row.mark.work and not row.mark.error):
        with suppress(OSError):
            if _stamp(row).encode() in (out.folder / oral_name(row.name)).read_bytes():
                names[row.name] = oral_name(row.name)
    return names


def write_all_in_one(out: OutputFolder, names: Iterable[str], config: Course) -> list[str]:
    """Join these pages in one file for printing, and return warnings."""
    pages = ((out.folder / name).read_text("utf-8", "replace") for name in sorted(names))
    sheets = [page.partition("</style>")[2].partition("</html>")[0] for page in pages]
    try:
        out.write(ALL_ORAL, render("all-oral.html", sheets=sheets, config=config))
    except StaffError as error:
        return [f"{ALL_ORAL} was not written: {error}"]
    return []


def _stamp(row: Row) -> str:
    return row.mark.work[ALL_FILES]


def _ask(row: Row, work: StudentWork, setup: job.Setup) -> OralCheck:
    config = setup.config
    limits = replace(config.worker_limits, import_seconds=IMPORT_SECONDS)
    parts = {name: config.public_part(name) for name in config.searches}
    with job.scratch_folder() as folder:
        submission, _ = take_in(config, work.latest_upload(setup.handout), folder)
        secrets = [setup.path, setup.out.folder]
        clock = Clock(time.monotonic() + SECONDS)
        with (
            closing(sandbox_for(config, folder, limits, secrets)) as sandbox,
            closing(Context(submission, sandbox.launch, limits, clock)) as context,
        ):
            seed = f"{config.unseen.seed} oral {row.name}"
            oral = import_module(f"{HOMEWORK}.oral")
            check: OralCheck = oral.oral_check(context, parts, _findings(row, setup), seed)
            return check


def _findings(row: Row, setup: job.Setup) -> dict[str, list[Noted]]:
    stored = stored_result(setup.out, row.name)["extra_data"]
    found: dict[str, list[Noted]] = {}
    for step in rounds(setup.config, setup.config.enabled):
        findings = Judgement.from_json(stored["rounds"][step.key]).findings
        edits = dict(enumerate(stored["edits"].get(step.key, ())))
        noted = (Noted(finding, edits.get(n, "")) for n, finding in enumerate(findings))
        found.setdefault(step.name, []).extend(noted)
    return found
