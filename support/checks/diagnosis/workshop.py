"""Grades and traces versions of one part's code, each only once."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from support.checks.diagnosis.experiments import EditableContext, Line, Version
from support.checks.diagnosis.probes import probes_by_check
from support.checks.diagnosis.trace import Tracing
from support.checks.findings import Cause, Loss, Verdicts, causes
from support.checks.part import Part
from support.checks.trouble import HANGS, Place
from support.checks.verdict import Probe, Verdict

Locate = Callable[[Tracing], Sequence[Place]]


@dataclass(frozen=True, eq=False)
class Graded:
    version: Version
    verdicts: Verdicts
    weights: Sequence[float]  # the part's own, so that what is found does not depend on a course's
    ran: set[Line] = field(default_factory=set)  # numbered as in the student's own files

    @cached_property
    def credits(self) -> list[float]:
        return [math.prod(each.credit for each in (v, *v.also)) if v else 1 for v in self.verdicts]

    @cached_property
    def score(self) -> float:
        pairs = zip(self.credits, self.weights, strict=True)
        return round(sum(credit * weight for credit, weight in pairs), 9)

    @cached_property
    def causes(self) -> dict[Hashable, Cause]:
        return {lasting(key, cause): cause for key, cause in causes(self.verdicts).items()}

    def cost_of(self, key: Hashable) -> float:
        return sum(share * self.weights[check] for check, share in self.causes[key].losses)

    def mended_in(self, later: Graded) -> list[Loss]:
        """Return the losses that are no longer there, or no longer for the same reason."""
        pairs = enumerate(zip(self.credits, later.credits, strict=True))
        losses = {check: after - before for check, (before, after) in pairs if after > before}
        for key in self.causes.keys() - later.causes.keys():
            losses |= self.causes[key].losses
        return sorted(map(Loss._make, losses.items()))


def lasting(key: Hashable, cause: Cause) -> Hashable:
    """Return a key for a cause that stays the same from one version to the next."""
    trouble = cause.verdict.trouble
    is_hang = trouble and key is trouble and trouble.kind in HANGS  # which is stopped at any line
    if type(key) is object or is_hang:
        return cause.losses[0].check, cause.verdict.diagnosis
    return key


class Workshop:
    def __init__(self, part: Part, context: EditableContext, verdicts: Verdicts) -> None:
        self.part, self.context, self.budget = part, context, context.budget
        self.code = context.edited(part.file)
        for file in context.submission.files if part.needs else ():
            if file.endswith(".py"):  # since the part runs the code of others
                self.code.use(file)
        self.original = Graded(self.code.original, verdicts, [c.weight for c in part.checks])
        self._graded = {repr({}): self.original}
        self._places: dict[tuple[Version, Hashable], Sequence[Place]] = {}
        self._probed: dict[Graded, list[Sequence[Probe]]] = {}

    def use(self, version: Version) -> None:
        self.context.version = version
        self.context.clock.restart(self.context.clock.deadline)

    def grade(self, version: Version) -> Graded:
        if (key := repr(version.changed)) not in self._graded:
            self.use(version)
            self.context.ran = set()
            verdicts = self.part.grade(self.context)
            self._graded[key] = Graded(version, verdicts, self.original.weights, self.context.ran)
        return self._graded[key]

    def probes(self, graded: Graded, cause: Cause) -> Sequence[Probe]:
        """Return the failing cases on which to try edits of a failure that is repairable."""
        if cause.verdict.probes:
            return cause.verdict.probes
        if graded not in self._probed:
            self.use(graded.version)
            self._probed[graded] = probes_by_check(self.part, self.context, graded.verdicts)
        return self._probed[graded][cause.losses[0].check]

    def traced(self, version: Version, locate: Locate | None) -> Sequence[Place]:
        """Return the lines that a trace names, numbered as in the student's own files."""
        if (key := (version, locate)) not in self._places:
            self.use(version)
            found = locate(Tracing(self.code)) if locate else ()
            self._places[key] = [p._replace(line=version.origin(p.file, p.line)) for p in found]
        return self._places[key]

    def places(self, version: Version, verdict: Verdict) -> Sequence[Place]:
        """Return the verdict's own lines, or else its suspects, or where the code was stopped."""
        found = self.traced(version, verdict.locate) or self.traced(version, verdict.suspect)
        trouble = verdict.trouble
        if found or not trouble or trouble.kind == "not-written":
            return found
        is_endless = trouble.kind in (*HANGS, "runaway")
        role = "your code is still running here" if is_endless else "the error is here"
        return [Place(f.file, f.line, role=role) for f in trouble.frames if not f.role][-1:]
