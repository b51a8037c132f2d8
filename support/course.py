"""The course's settings, as far as students see them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from importlib import import_module
from pathlib import Path

from support.checks.part import Part, Settings
from support.checks.plain_module import part_of
from support.checks.scoring import SlipPolicy
from support.checks.student import Limits

SETTINGS = Path(__file__).with_name("course.json")  # written when the handout is built
GRADING_PYTHON = (3, 15)  # what the staff zip installs


@dataclass(frozen=True)
class Course:
    points: dict[str, float]  # for each part that students write, in order
    files: dict[str, str]  # the file that each of them grades, if it grades one
    limits: Limits
    modules: dict[str, str] = field(default_factory=dict)  # of those parts and the given ones
    settings: dict[str, Settings] = field(default_factory=dict)
    slips: SlipPolicy = field(default_factory=SlipPolicy)
    submit_to: str = "the grader"
    shipped: dict[str, str] = field(default_factory=dict)  # each file of code -> its fingerprint

    @classmethod
    def load(cls) -> Course:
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
