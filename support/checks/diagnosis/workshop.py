"""Grades and traces versions of one part's code, each only once."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from support.checks.diagnosis.experiments import EditableContext
from support.checks.diagnosis.probes import with_probes
from support.checks.diagnosis.trace import Tracing
from support.checks.diagnosis.versions import Version
from support.checks.findings import Cause, Verdicts, causes
from support.checks.part import Part
from support.checks.trouble import HANGS, Place
from support.checks.verdict import Verdict


@dataclass(frozen=True, eq=False)
class Graded:
    version: Version
    verdicts: Verdicts
    weights: Sequence[float]  # of the checks, adding up to 1

    @cached_property
    def credits(self) -> list[float]:
        return [verdict.credit if verdict else 1 for verdict in self.verdicts]

    @cached_property
    def score(self) -> float:
        return round(
            sum(c * weight for c, weight in zip(self.credits, self.weights, strict=True)), 9
        )

    @cached_property
    def causes(self) -> dict[Hashable, Cause]:
        return causes(self.verdicts)

    def cost_of(self, cause: Cause) -> float:
        return sum(cost.share * self.weights[cost.check] for cost in cause.costs)


class Workshop:
    def __init__(self, part: Part, context: EditableContext, verdicts: Verdicts) -> None:
        self.part, self.context, self.budget = part, context, context.budget
        self.code = context.edited(part.file)
        # The part's own weights, so that what is found does not depend on a course's.
        weights = [check.weight if v else 0 for check, v in zip(part.checks, verdicts, strict=True)]
        self.weights = [weight / (sum(weights) or 1) for weight in weights]
        self.original = Graded(
            self.code.original, with_probes(part, context, verdicts), self.weights
        )
        self._verdicts: dict[str, Verdicts] = {repr({}): self.original.verdicts}
        self._places: dict[tuple[Version, Hashable], Sequence[Place]] = {}

    def use(self, version: Version) -> None:
        self.context.version = version
        self.context.clock.restart(self.context.clock.deadline)

    def grade(self, version: Version) -> Graded:
        if (key := repr(version.changed)) not in self._verdicts:
            self.use(version)
            self._verdicts[key] = with_probes(
                self.part, self.context, self.part.grade(self.context)
            )
        return Graded(version, self._verdicts[key], self.weights)

    def places(self, version: Version, verdict: Verdict) -> Sequence[Place]:
        """Return where the evidence points, by the numbers that the lines have in `version`."""
        if (key := (version, verdict.cause)) not in self._places:
            self.use(version)
            found = verdict.locate(Tracing(self.code)) if verdict.locate else ()
            if not found and (trouble := verdict.trouble) and trouble.kind != "not-written":
                frames = [frame for frame in trouble.frames if not frame.role][-1:]
                role = (
                    "your code is still running here"
                    if trouble.kind in (*HANGS, "runaway")
                    else "the error is here"
                )
                found = [Place(f.file, version.number(f.file, f.line), role=role) for f in frames]
            self._places[key] = found
        return self._places[key]
