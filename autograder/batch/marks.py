"""What the grader made of one submission, kept small so that a large class stays small."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from autograder.grading.metadata import diagnoses
from support.checks.grading.loop import OUR_FAULT
from support.checks.points import total

ALL_FILES = ""  # in place of a part's name


class Concern(NamedTuple):
    """A reason for the staff to look at a submission."""

    kind: str
    why: str


class PricedFault(NamedTuple):
    """A finding as the staff see it, with the edit that students are never shown."""

    part: str
    id: str
    words: str
    points: float
    where: str = ""
    source: str = ""  # the line that stands there
    repair: str = ""
    is_mistake: bool = True  # False for work that is not begun
    unexplained: bool = False


@dataclass(frozen=True)
class Mark:
    score: float = 0
    parts: dict[str, float] = field(default_factory=dict)
    caught: frozenset[str] = frozenset()  # mutants
    survived: frozenset[str] = frozenset()
    address: str = ""  # the student whose `questions` were answered
    error: str = ""  # why there is no score to rely on
    reused: bool = False  # whether it took no run of the student's code
    missing_protections: frozenset[str] = frozenset()
    faults: tuple[PricedFault, ...] = ()
    concerns: tuple[Concern, ...] = ()
    to_mark: dict[str, str] = field(default_factory=dict)  # by part, the file that staff mark
    code_copies: tuple[str, ...] = ()  # in the folder code/
    work: dict[str, str] = field(default_factory=dict)  # a hash for each part, and of ALL_FILES
    written: dict[str, str] = field(default_factory=dict)  # a hash for each file with work in it
    settings: str = ""  # a hash of the grader and the course's marking

    @classmethod
    def of(cls, result: dict[str, Any]) -> Mark:
        """Read a results.json."""
        parts: dict[str, float] = {}
        caught, survived, broken, address = set(), set(), set(), ""
        for test in result["tests"]:
            part, extra = test["tags"][0], test["extra_data"]
            parts[part] = total((parts.get(part, 0), test.get("score", 0)))
            if OUR_FAULT in diagnoses(test):
                broken.add(part)
            caught.update(extra.get("caught", ()))
            survived.update(extra.get("survived", ()))
            address = extra.get("student", address) if part == "questions" else address
        if broken:
            where = ", ".join(sorted(broken))
            return cls.failed("our failure", f"the grader itself failed in {where}")
        return cls(result["score"], parts, frozenset(caught), frozenset(survived), address)

    @classmethod
    def failed(cls, kind: str, error: str) -> Mark:
        return cls(error=error, concerns=(Concern(kind, f"Not graded: {error}."),))
