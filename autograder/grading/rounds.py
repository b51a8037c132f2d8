"""The runs that make up a grade, and the result that their verdicts add up to."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from autograder.course import Course
from autograder.course.config import VISIBILITIES
from autograder.grading.merging import merged
from support.checks.findings import Judgement
from support.checks.grading.loop import OUR_FAULT, Round
from support.checks.grading.report import Report
from support.checks.points import total
from support.checks.verdict import Verdict

CUT_SHORT = Verdict(
    0,
    "Grading was cut short before this check. That is not a verdict on your code: "
    "please tell the course staff.",
    OUR_FAULT,
)


def rounds(config: Course, names: Sequence[str]) -> list[Round]:
    planned, unseen = [], config.unseen
    for name in names:
        points, visibility = config.graded_points(name), config.parts[name].visibility
        later = VISIBILITIES.index(unseen.visibility) > VISIBILITIES.index(visibility)
        part = config.staff_part(name)
        whole = Round(name, part, points, config.settings(name), unseen.seed, visibility)
        if later and part.uses_seed:
            held = round(points * unseen.share, 2)
            public = config.settings(name, secret_cases=False)
            planned += [
                replace(whole, points=total((points, -held)), settings=public, seed=None),
                replace(whole, points=held, visibility=unseen.visibility, suffix=" (unseen cases)"),
            ]
        else:
            planned.append(whole)
    # What is hidden runs last, so that it cannot leave a mark on anything visible.
    return sorted(planned, key=lambda planned: VISIBILITIES.index(planned.visibility))


@dataclass
class Result:
    by_round: list[Report] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the student; they betray nothing hidden
    missing_protections: set[str] = field(default_factory=set)
    seconds: float = 0
    judged: dict[str, Judgement] = field(default_factory=dict)  # by the key of the round
    config: Course | None = None
    #: For the staff alone, by the same key: the edit, if any, that mends each finding.
    edits: dict[str, Sequence[str]] = field(default_factory=dict)

    @cached_property
    def by_part(self) -> dict[str, list[Report]]:
        """The reports of each part's one or two rounds, that of the public cases first."""
        parts: dict[str, list[Report]] = {}
        for report in self.by_round:
            parts.setdefault(report.part, []).append(report)
        return parts

    @cached_property
    def reports(self) -> list[Report]:
        """One report for each part."""
        return [reduce(merged, reports) for reports in self.by_part.values()]

    @property
    def score(self) -> float:
        return total(report.score for report in self.reports)


class MarkSheet:
    """The judgements so far, from which a complete result can be made at any moment."""

    def __init__(
        self, config: Course, plan: Sequence[Round], known: Mapping[str, Judgement]
    ) -> None:
        self.config, self.plan = config, plan
        self.judged = {step.key: known[step.key] for step in plan if step.key in known}
        self.edits: dict[str, Sequence[str]] = {}
        self.upload_notes: list[str] = []
        self.missing_protections: set[str] = set()
        self.began = time.monotonic()

    def result(self) -> Result:
        made, notes = [], list(self.upload_notes)
        for step in self.plan:
            judgement = self.judged.get(step.key) or Judgement.of(
                [CUT_SHORT] * len(step.part.checks)
            )
            made.append(Report.of(step, judgement, self.config.slip_policy))
            notes += judgement.warnings if step.visibility == "visible" else ()
        return Result(
            made,
            list(dict.fromkeys(notes)),
            set(self.missing_protections),
            time.monotonic() - self.began,
            dict(self.judged),
            self.config,
            dict(self.edits),
        )
