"""A sandbox in which rounds are run one after another, within the time for the whole grade."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.course.config import Config
from autograder.course.parts import PUBLIC_FILE, module_name
from autograder.grading.rounds import Judged, Round
from autograder.sandbox import Sandbox
from support.checks.engine import import_warnings, judge_part
from support.checks.part import Context
from support.checks.slips import locate_slips
from support.checks.student import Clock, Submission


class Bench:
    def __init__(
        self,
        submission: Submission,
        config: Config,
        secrets: Sequence[Path],
        submitters: Sequence[str],
        deadline: float,
    ) -> None:
        self.config, self.deadline = config, deadline
        own_parts = {
            module_name(name, folder): folder / PUBLIC_FILE
            for name in config.parts
            if (folder := config.own_folder(name))
        }
        limits = config.worker_limits
        self.sandbox = Sandbox(submission.folder, limits, secrets, own_parts)
        self.context = Context(submission, self.sandbox.launch, limits, Clock(0))
        self.context.parts, self.context.submitters = (*config.enabled,), (*submitters,)

    def judge(self, steps: Sequence[Round]) -> Iterator[tuple[str, Judged]]:
        """Yield the name and the verdicts of each round."""
        for step, seconds in self._in_turn(steps):
            verdicts = judge_part(self.config.staff_part(step.part), self.context, seconds)
            yield step.name, Judged(verdicts, import_warnings(self.context))

    def locate_slips(
        self, steps: Sequence[Round], judged: Mapping[str, Judged]
    ) -> Iterator[tuple[str, Judged]]:
        """Yield each round that has a failure again, with the slips that were found."""
        failing = [s for s in steps if any(v and v.probes for v in judged[s.name].verdicts)]
        for step, seconds in self._in_turn(failing):
            part, before = self.config.staff_part(step.part), judged[step.name]
            verdicts = locate_slips(part, self.context, before.verdicts, seconds)
            yield step.name, replace(before, verdicts=verdicts)

    def give_up(self) -> None:
        """Make a thread that is working here return soon."""
        self.deadline = self.context.clock.deadline = 0

    def close(self) -> None:
        self.context.close()
        self.sandbox.close()

    def _in_turn(self, steps: Sequence[Round]) -> Iterator[tuple[Round, float]]:
        """Set each round up. It may take twice its even share, so that the later ones get time."""
        for index, step in enumerate(steps):
            self.context.seed = step.seed
            self.context.settings = self.config.settings(step.part, step.seed is not None)
            yield step, (self.deadline - time.monotonic()) * 2 / (len(steps) - index + 1)
