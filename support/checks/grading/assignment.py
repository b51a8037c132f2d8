"""A course's settings, as far as its handout carries them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from importlib import import_module
from pathlib import Path

from support.checks.grading.loop import Round
from support.checks.grading.marks import SlipPolicy
from support.checks.part import Part, Settings, part_of
from support.checks.student import Limits

SETTINGS = Path(__file__).parents[2] / "course.json"  # written when the handout is built
CHECKS_FILE = "support/public-checks.json"  # what a student's zip holds of those settings


@dataclass(frozen=True)
class Assignment:
    points: dict[str, float]  # for each part that students write, in order
    files: dict[str, str]  # the file that each of them grades, if it grades one
    limits: Limits
    modules: dict[str, str] = field(default_factory=dict)  # of those parts and the given ones
    settings: dict[str, Settings] = field(default_factory=dict)
    slips: SlipPolicy = field(default_factory=SlipPolicy)
    submit_to: str = "the grader"
    submit_by_push: bool = False
    shipped: dict[str, str] = field(default_factory=dict)  # each file of code -> its fingerprint
    defines: dict[str, list[str]] = field(default_factory=dict)  # each graded file -> its names
    checks: dict[str, str] = field(default_factory=dict)  # each part -> a hash of its public checks

    @classmethod
    @cache
    def load(cls) -> Assignment:
        stored = json.loads(SETTINGS.read_text(encoding="utf-8"))
        stored["limits"] = Limits(**stored["limits"])
        stored["slips"] = SlipPolicy(**stored["slips"])
        stored["settings"] = {name: Settings(**each) for name, each in stored["settings"].items()}
        return cls(**stored)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def part(self, name: str) -> Part:
        return part_of(import_module(self.modules[name]))

    def parts(self) -> Sequence[Part]:
        return [self.part(name) for name in self.modules]

    def round(self, name: str, quick: bool = False) -> Round:
        """Return a run of a part's public cases."""
        part = self.part(name)
        if quick and part.quick_grade:
            part = replace(part, grade=part.quick_grade)
        points = self.points[name] if part.scored_locally and not part.marked_by_staff else 0
        return Round(name, part, points, self.settings.get(name, Settings()))
