"""The rounds that make up a grade, and the result that their verdicts add up to."""

from collections.abc import Sequence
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
    # What is hidden runs last, so that it cannot affect any visible result.
    return sorted(planned, key=lambda planned: VISIBILITIES.index(planned.visibility))


@dataclass(frozen=True)
class Result:
    """The judgements so far. It is always complete: a round that has none is reported cut short."""

    config: Course
    plan: Sequence[Round]
    judged: dict[str, Judgement]  # by the key of the round
    #: For the staff alone, by the same key: the edit, if any, that mends each finding.
    edits: dict[str, Sequence[str]] = field(default_factory=dict)
    upload_notes: Sequence[str] = ()
    missing_protections: frozenset[str] = frozenset()
    seconds: float = 0

    @cached_property
    def by_round(self) -> list[Report]:
        return [
            Report.of(step, self._judgement(step), self.config.slip_policy) for step in self.plan
        ]

    @property
    def notes(self) -> list[str]:
        """For the student, so only those of visible rounds."""
        visible = (self._judgement(step) for step in self.plan if step.visibility == "visible")
        warnings = (warning for judgement in visible for warning in judgement.warnings)
        return list(dict.fromkeys([*self.upload_notes, *warnings]))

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

    def _judgement(self, step: Round) -> Judgement:
        return self.judged.get(step.key) or Judgement.of([CUT_SHORT] * len(step.part.checks))
