"""Grades one submission from end to end: intake, verdicts, slips, points."""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from autograder.course.config import Config
from autograder.grading.bench import Bench
from autograder.grading.rounds import Judged, Result, Round, rounds, score_round
from autograder.intake import take_in_for
from support.checks.uploads.listing import Upload

__all__ = ["Judged", "Result", "Round", "cores", "grade", "rounds"]


def grade(
    source: Path | Upload,
    config: Config,
    only: Sequence[str] = (),
    checkpoint: Callable[[Result], None] = lambda result: None,
    secrets: Sequence[Path] = (),
    spare_core: bool = False,
    submitters: Sequence[str] = (),
    known: Mapping[str, Judged] | None = None,
) -> Result:
    """Grade the folder or zip `source`. `checkpoint` gets a complete result after each step.

    `secrets` stay closed to the student's code even if they lie among the system's files. With a
    `spare_core`, parts that use none of the graded files run meanwhile, in a sandbox of their own.
    Rounds that are `known`, from an earlier Result.judged, are scored but not run again.
    """
    deadline = time.monotonic() + config.limits.deadline_seconds
    sheet = MarkSheet(config, rounds(config, only or config.enabled), known or {}, checkpoint)
    to_run = [step for step in sheet.plan if step.name not in sheet.judged]
    aside = [step for step in to_run if spare_core and not config.staff_part(step.part).file]
    in_turn = [step for step in to_run if step not in aside]
    sheet.save()

    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="searchlab-")))
        submission, sheet.upload_notes = take_in_for(config, source, folder, only)
        closed = [
            path for path in (source, folder, config.file, *secrets) if isinstance(path, Path)
        ]
        equipment = submission, config, closed, submitters, deadline

        if aside:
            side_bench = cleanup.enter_context(closing(Bench(*equipment)))
            thread = cleanup.enter_context(ThreadPoolExecutor(1))
            cleanup.callback(side_bench.give_up)  # or an interrupt would wait for the thread
            judged_aside = thread.submit(dict, side_bench.judge(aside))
        if in_turn:
            bench = cleanup.enter_context(closing(Bench(*equipment)))
            sheet.enter(bench.judge(in_turn), bench)
        if aside:
            sheet.enter(judged_aside.result().items(), side_bench)
        if in_turn and config.slip_policy.wanted:  # only now, when every verdict is saved
            sheet.enter(bench.locate_slips(in_turn, sheet.judged), bench)
    return sheet.result() if to_run else sheet.save()


class MarkSheet:
    """The verdicts so far, from which a complete result can be made at any moment."""

    def __init__(
        self,
        config: Config,
        plan: Sequence[Round],
        known: Mapping[str, Judged],
        checkpoint: Callable[[Result], None],
    ) -> None:
        self.config, self.plan, self.checkpoint = config, plan, checkpoint
        self.judged = {step.name: known[step.name] for step in plan if step.name in known}
        self.upload_notes: list[str] = []
        self.missing_protections: set[str] = set()
        self.began = time.monotonic()

    def enter(self, outcomes: Iterable[tuple[str, Judged]], bench: Bench) -> None:
        for name, judged in outcomes:
            self.judged[name] = judged
            self.missing_protections |= bench.sandbox.missing
            self.save()

    def save(self) -> Result:
        self.checkpoint(result := self.result())
        return result

    def result(self) -> Result:
        entries, notes = [], list(self.upload_notes)
        for step in self.plan:
            judged = self.judged.get(step.name)
            entries += score_round(self.config, step, judged)
            notes += judged.warnings if judged and step.visibility == "visible" else ()
        return Result(
            entries,
            list(dict.fromkeys(notes)),
            set(self.missing_protections),
            time.monotonic() - self.began,
            dict(self.judged),
            self.config,
        )


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
