"""Grades one submission from end to end: takes it in, and runs the grading loop in a sandbox."""

import os
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from autograder.course import Course
from autograder.course.build_id import describe_build
from autograder.grading.rounds import Result
from autograder.intake import take_in
from autograder.intake.newer_syntax import newer_syntax
from autograder.sandbox import Sandbox
from support.checks.findings import Judgement
from support.checks.grading.loop import Round, grade_rounds
from support.checks.part import Context
from support.checks.student import Clock, Limits
from support.checks.uploads.listing import Upload


def grade(
    source: Path | Upload,
    course: Course,
    only: Sequence[str] = (),
    checkpoint: Callable[[Result], None] = lambda result: None,
    secrets: Sequence[Path] = (),
    spare_core: bool = False,
    submitters: Sequence[str] = (),
    known: Mapping[str, Judgement] | None = None,
) -> Result:
    """Grade the folder or zip `source`. `checkpoint` gets a complete result after each step.

    `secrets` stay closed to the student's code even if they lie among the system's files. With a
    `spare_core`, parts that use none of the graded files run meanwhile, in a sandbox of their own.
    Rounds that are `known`, from an earlier Result.judged, are scored but not run again.
    """
    began, limits, known = time.monotonic(), course.worker_limits, known or {}
    deadline, plan = began + limits.deadline_seconds, course.rounds(only)
    to_run = [step for step in plan if step.key not in known]
    aside = [step for step in to_run if spare_core and not step.part.file]
    judged = {step.key: known[step.key] for step in plan if step.key in known}
    result = Result(plan, course.slip_policy, describe_build(course), judged)
    checkpoint(result)
    saving, contexts = threading.Lock(), list[Context]()

    def run(steps: Sequence[Round]) -> None:
        nonlocal result
        closed = [p for p in (source, *secrets) if isinstance(p, Path)]
        with (
            closing(sandbox_for(course, folder, limits, closed)) as sandbox,
            closing(Context(submission, sandbox.launch, limits, Clock(0))) as context,
        ):
            contexts.append(context)
            for step, judgement in grade_rounds(steps, context, time_left, for_staff=keep_edits):
                with saving:
                    result = replace(
                        result,
                        judged=result.judged | {step.key: judgement},
                        missing_protections=result.missing_protections | sandbox.missing,
                        seconds=time.monotonic() - began,
                    )
                    checkpoint(result)

    def keep_edits(step: Round, edits: Sequence[str]) -> None:
        result.edits[step.key] = edits  # every copy of the result shares this dict

    def time_left() -> float:
        return deadline - time.monotonic()

    def give_up() -> None:
        """End the other thread soon, so that an interrupt need not wait for it."""
        nonlocal deadline
        deadline = 0
        for context in contexts:
            context.clock.deadline = 0

    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="searchlab-")))
        submission, notes = take_in(course, source, folder, only)
        submission = replace(submission, submitters=tuple(submitters))
        if too_new := newer_syntax(submission):
            notes.append(f"{too_new}.")
        result = replace(result, upload_notes=notes)
        thread = cleanup.enter_context(ThreadPoolExecutor(1))
        cleanup.callback(give_up)
        meanwhile = thread.submit(run, aside) if aside else None
        if in_turn := [step for step in to_run if step not in aside]:
            run(in_turn)
        if meanwhile:
            meanwhile.result()
    if not to_run:
        checkpoint(result)  # with the notes on the upload
    return result


def sandbox_for(course: Course, folder: Path, limits: Limits, secrets: Sequence[Path]) -> Sandbox:
    """Return a sandbox for the submission in `folder`, to which the course's files are closed."""
    closed = [folder, course.file, course.seed_file, *course.named.values(), *secrets]
    return Sandbox(folder, limits, closed, course.own_files)


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
