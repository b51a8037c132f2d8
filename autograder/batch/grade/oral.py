"""Makes each student's questions for an oral check. Nothing that happens here affects a mark."""

import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from importlib import import_module

from autograder.batch.grade.job import Job, Setup, run_for_each
from autograder.batch.read.download import StudentWork
from autograder.batch.rows import Row, with_marks
from autograder.course.parts import HOMEWORK
from autograder.grading import sandbox_for
from autograder.oral_check import Noted, OralCheck, Question
from support.checks.findings import Judgement
from support.checks.part import Context
from support.checks.student import Clock
from support.checks.uploads.names import listed

SECONDS, GRACE_SECONDS = 60, 20  # on the clock, for one page: a backstop
IMPORT_SECONDS = 0.7  # of CPU time; short, since a hanging import costs it in three workers


def oral_checks(
    work: Mapping[Row, StudentWork], setup: Setup
) -> tuple[dict[Row, OralCheck], list[str]]:
    """Return the questions for each row that has a mark, and warnings."""
    setup.out.refresh()
    marked, checks, failed = {row: work[row] for row in with_marks(work)}, {}, set()
    with run_for_each(_ask, marked, setup, SECONDS + GRACE_SECONDS, " oral pages") as finished:
        for row, future in finished:
            if error := future.exception():
                why = f"searchlab failed or ran out of time ({type(error).__name__}: {error})."
                checks[row] = OralCheck([Question(why_not=why)])
                failed.add(row)
            else:
                checks[row] = future.result()
    names = listed(row.name for row in marked if row in failed)
    warning = f"No oral questions could be made for: {names}"
    return {row: checks[row] for row in marked}, [warning] if failed else []


def _ask(job: Job) -> OralCheck:
    course, clock = job.setup.course, Clock(time.monotonic() + SECONDS)
    limits = replace(course.worker_limits, import_seconds=IMPORT_SECONDS)
    parts = {name: course.public_part(name) for name in course.searches}
    with (
        closing(sandbox_for(course, job.folder, limits, job.setup.secrets)) as sandbox,
        closing(Context(job.submission, sandbox.launch, limits, clock)) as context,
    ):
        seed = f"{course.unseen.seed} oral {job.row.name}"
        oral = import_module(f"{HOMEWORK}.oral")  # by name, as a part is
        check: OralCheck = oral.oral_check(context, parts, _findings(job.row, job.setup), seed)
        return check


def _findings(row: Row, setup: Setup) -> dict[str, list[Noted]]:
    stored = setup.out.result(row.name)["extra_data"]
    found: dict[str, list[Noted]] = {}
    for step in setup.course.rounds():
        findings = Judgement.from_json(stored["rounds"][step.key]).findings
        edits = dict(enumerate(stored["edits"].get(step.key, ())))
        noted = (Noted(finding, edits.get(n, "")) for n, finding in enumerate(findings))
        found.setdefault(step.name, []).extend(noted)
    return found
