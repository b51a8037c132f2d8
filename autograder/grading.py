"""Grades one submission from end to end: intake, sandbox, parts."""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.config import VISIBILITIES, Config, staff_part
from autograder.intake import take_in
from autograder.sandbox import Sandbox
from support.checks.engine import OUR_FAULT, Entry, entries, import_warnings, run_part
from support.checks.part import Context, Verdict
from support.checks.student import Clock

CUT_SHORT = Verdict(
    0,
    "Grading was cut short before this check. That is not a verdict on your code: "
    "please tell the course staff.",
    OUR_FAULT,
)


@dataclass
class Result:
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the student; they betray nothing hidden
    missing_protections: set[str] = field(default_factory=set)
    seconds: float = 0

    @property
    def score(self) -> float:
        return round(sum(entry.score for entry in self.entries), 2)


@dataclass(frozen=True)
class Round:
    """One run of a part. A part whose unseen cases are shown later than it has two."""

    part: str
    points: float
    seed: int | None
    visibility: str
    suffix: str = ""

    def label(self, made: list[Entry]) -> list[Entry]:
        return [replace(e, title=e.title + self.suffix, visibility=self.visibility) for e in made]


def rounds(config: Config, names: Sequence[str]) -> list[Round]:
    planned, unseen = [], config.unseen
    for name in names:
        policy = config.parts[name]
        later = VISIBILITIES.index(unseen.visibility) > VISIBILITIES.index(policy.visibility)
        if later and getattr(staff_part(name), "UNSEEN", True):
            held = round(policy.points * unseen.share, 2)
            planned.append(Round(name, policy.points - held, None, policy.visibility))
            planned.append(Round(name, held, unseen.seed, unseen.visibility, " (unseen cases)"))
        else:
            planned.append(Round(name, policy.points, unseen.seed, policy.visibility))
    # What is hidden runs last, so that it cannot leave a mark on anything visible.
    return sorted(planned, key=lambda planned: VISIBILITIES.index(planned.visibility))


def grade(
    source: Path,
    config: Config,
    only: Sequence[str] = (),
    checkpoint: Callable[[Result], None] = lambda result: None,
    secrets: Sequence[Path] = (),
    spare_core: bool = False,
) -> Result:
    """Grade the folder or zip `source`. `checkpoint` gets a complete result before each step.

    `secrets` stay closed to the student's code even if they lie among the system's files. With a
    `spare_core`, parts that use none of the graded files run meanwhile, in a sandbox of their own.
    """
    began, limits = time.monotonic(), config.worker_limits
    plan = rounds(config, only or config.enabled)
    checks = {step: staff_part(step.part).CHECKS for step in plan}
    graded = {
        step: step.label(
            entries(step.part, checks[step], step.points, [CUT_SHORT] * len(checks[step]))
        )
        for step in plan
    }
    result = Result()

    def so_far() -> Result:
        result.entries = [entry for made in graded.values() for entry in made]
        result.seconds = time.monotonic() - began
        return result

    checkpoint(so_far())
    names = dict.fromkeys((*config.enabled, *only))
    wanted = [file for file in dict.fromkeys(staff_part(name).FILE for name in names) if file]

    def work(steps: list[Round], clock: Clock, done: Callable[[Round, Context], None]) -> None:
        with closing(Sandbox(submission.folder, limits, [source, folder, *secrets])) as sandbox:
            context = Context(submission, sandbox.launch, limits, clock, None, (*config.enabled,))
            with closing(context):
                for index, step in enumerate(steps):
                    # A part may take twice its even share of the time, so the later ones get some.
                    left = limits.deadline_seconds - (time.monotonic() - began)
                    seconds = left * 2 / (len(steps) - index + 1)
                    context.seed = step.seed
                    made = run_part(step.part, staff_part(step.part), step.points, context, seconds)
                    graded[step] = step.label(made)
                    result.missing_protections.update(sandbox.missing)
                    done(step, context)

    def report(step: Round, context: Context) -> None:
        if step.visibility == "visible":
            result.notes = notes + import_warnings(context)
        checkpoint(so_far())

    aside = [step for step in plan if spare_core and not staff_part(step.part).FILE]
    with tempfile.TemporaryDirectory(prefix="searchlab-") as name, ThreadPoolExecutor(1) as thread:
        folder, side_clock = Path(name), Clock(0)
        submission, notes = take_in(source, wanted, folder)
        result.notes = notes
        side = thread.submit(work, aside, side_clock, lambda *_: None) if aside else None
        try:
            work([step for step in plan if step not in aside], Clock(0), report)
            if side:
                side.result()
                checkpoint(so_far())
        finally:
            side_clock.deadline = 0  # after an interrupt, so that the thread gives up too
    return so_far()


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
