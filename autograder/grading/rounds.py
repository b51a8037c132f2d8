"""The runs that make up a grade, and the result that their verdicts add up to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.course.config import VISIBILITIES, Config
from support.checks.engine import OUR_FAULT
from support.checks.scoring import Entry, entries, total
from support.checks.verdict import Verdict

CUT_SHORT = Verdict(
    0,
    "Grading was cut short before this check. That is not a verdict on your code: "
    "please tell the course staff.",
    OUR_FAULT,
)


@dataclass(frozen=True)
class Round:
    """One run of a part. A part whose unseen cases are shown later than it has two."""

    part: str
    points: float
    seed: int | None
    visibility: str
    suffix: str = ""

    @property
    def name(self) -> str:
        """What was run, whatever its points and visibility."""
        return f"{self.part} (public cases)" if self.seed is None else self.part


def rounds(config: Config, names: Sequence[str]) -> list[Round]:
    planned, unseen = [], config.unseen
    for name in names:
        points, visibility = config.graded_points(name), config.parts[name].visibility
        later = VISIBILITIES.index(unseen.visibility) > VISIBILITIES.index(visibility)
        if later and config.staff_part(name).uses_seed:
            held = round(points * unseen.share, 2)
            planned.append(Round(name, total((points, -held)), None, visibility))
            planned.append(Round(name, held, unseen.seed, unseen.visibility, " (unseen cases)"))
        else:
            planned.append(Round(name, points, unseen.seed, visibility))
    # What is hidden runs last, so that it cannot leave a mark on anything visible.
    return sorted(planned, key=lambda planned: VISIBILITIES.index(planned.visibility))


@dataclass(frozen=True)
class Judged:
    """All that running the student's code gave in one round."""

    verdicts: Sequence[Verdict | None]
    warnings: Sequence[str] = ()

    def to_json(self) -> dict[str, Any]:
        verdicts = [verdict and verdict.to_json() for verdict in self.verdicts]
        return {"verdicts": verdicts, "warnings": self.warnings}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Judged:
        verdicts = [verdict and Verdict.from_json(verdict) for verdict in stored["verdicts"]]
        return cls(verdicts, stored["warnings"])


@dataclass
class Result:
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the student; they betray nothing hidden
    missing_protections: set[str] = field(default_factory=set)
    seconds: float = 0
    judged: dict[str, Judged] = field(default_factory=dict)  # by the name of the round
    config: Config | None = None

    @property
    def score(self) -> float:
        return total(entry.score for entry in self.entries)


def score_round(config: Config, step: Round, judged: Judged | None) -> list[Entry]:
    """Give points for a round's verdicts, or stand in for those that it has yet to give."""
    checks, weights = config.staff_part(step.part).checks, config.parts[step.part].weights
    verdicts = judged.verdicts if judged else [CUT_SHORT] * len(checks)
    return [
        replace(entry, title=entry.title + step.suffix, visibility=step.visibility)
        for entry in entries(step.part, checks, step.points, verdicts, weights, config.slip_policy)
    ]
