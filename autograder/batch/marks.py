"""The little that is kept in memory about each result, so that a large class stays small."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from support.checks.grading.loop import OUR_FAULT
from support.checks.points import total


class Concern(NamedTuple):
    """A reason for the staff to look at a submission."""

    kind: str
    why: str


class PricedFault(NamedTuple):
    """A finding as the staff see it, with the edit that students are never shown."""

    part: str
    id: str
    where: str
    points: float
    repair: str


@dataclass(frozen=True)
class Mark:
    name: str
    score: float = 0
    parts: dict[str, float] = field(default_factory=dict)
    mistakes: set[tuple[str, str]] = field(default_factory=set)  # (diagnosis, part)
    caught: set[str] = field(default_factory=set)  # mutants
    survived: set[str] = field(default_factory=set)
    error: str = ""  # why there is no score to rely on
    reused: bool = False  # whether it took no run of the student's code
    missing_protections: set[str] = field(default_factory=set)
    undiagnosed: set[tuple[str, str]] = field(default_factory=set)  # (check, part), if it failed
    faults: tuple[PricedFault, ...] = ()
    concerns: tuple[Concern, ...] = ()
    to_mark: dict[str, str] = field(default_factory=dict)  # by part, the file that staff mark

    @classmethod
    def of(cls, name: str, result: dict[str, Any]) -> Mark:
        """Read a results.json."""
        parts: dict[str, float] = {}
        mistakes, caught, survived = set(), set(), set()
        for test in result["tests"]:
            part, extra = test["tags"][0], test["extra_data"]
            parts[part] = total((parts.get(part, 0), test["score"]))
            ids = [extra[key] for key in ("diagnosis", "further_diagnosis") if key in extra]
            mistakes |= {(id, part) for id in ids}
            caught.update(extra.get("caught", ()))
            survived.update(extra.get("survived", ()))
        if ours := sorted(part for diagnosis, part in mistakes if diagnosis == OUR_FAULT):
            return cls.failed(name, "our failure", f"the grader itself failed in {', '.join(ours)}")
        return cls(name, result["score"], parts, mistakes, caught, survived)

    @classmethod
    def failed(cls, name: str, kind: str, error: str) -> Mark:
        return cls(name, error=error, concerns=(Concern(kind, f"Not graded: {error}."),))
