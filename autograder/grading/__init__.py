"""Grades one submission from end to end: takes it in, and runs the grading loop in a sandbox."""

from __future__ import annotations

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
from autograder.grading.rounds import MarkSheet, Result, rounds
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
    config: Course,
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
    deadline, limits = time.monotonic() + config.limits.deadline_seconds, config.worker_limits
    sheet = MarkSheet(config, rounds(config, only or config.enabled), known or {})
    to_run = [step for step in sheet.plan if step.key not in sheet.judged]
    aside = [step for step in to_run if spare_core and not step.part.file]
    checkpoint(sheet.result())
    saving, contexts = threading.Lock(), list[Context]()

    def run(steps: Sequence[Round]) -> None:
        closed = [p for p in (source, *secrets) if isinstance(p, Path)]
        with (
            closing(sandbox_for(config, folder, limits, closed)) as sandbox,
            closing(Context(submission, sandbox.launch, limits, Clock(0))) as context,
        ):
            contexts.append(context)
            for step, judgement in grade_rounds(steps, context, time_left, for_staff=keep_edits):
                with saving:
                    sheet.judged[step.key] = judgement
                    sheet.missing_protections |= sandbox.missing
                    checkpoint(sheet.result())

    def keep_edits(step: Round, edits: Sequence[str]) -> None:
        with saving:
            sheet.edits[step.key] = edits

    def time_left() -> float:
        return deadline - time.monotonic()

    def give_up() -> None:
        """Make the other thread end soon, or an interrupt would have to wait for it."""
        nonlocal deadline
        deadline = 0
        for context in contexts:
            context.clock.deadline = 0

    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="searchlab-")))
        submission, sheet.upload_notes = take_in(config, source, folder, only)
        submission = replace(submission, submitters=tuple(submitters))
        if too_new := newer_syntax(submission):
            sheet.upload_notes.append(f"{too_new}.")
        thread = cleanup.enter_context(ThreadPoolExecutor(1))
        cleanup.callback(give_up)
        meanwhile = thread.submit(run, aside) if aside else None
        if in_turn := [step for step in to_run if step not in aside]:
            run(in_turn)
        if meanwhile:
            meanwhile.result()
    if not to_run:
        checkpoint(sheet.result())  # with the notes on the upload
    return sheet.result()


def sandbox_for(config: Course, folder: Path, limits: Limits, secrets: Sequence[Path]) -> Sandbox:
    """Return a sandbox for the submission in `folder`, to which the course's files are closed."""
    closed = [folder, config.file, config.seed_file, *config.named.values(), *secrets]
    return Sandbox(folder, limits, closed, config.own_files)


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
