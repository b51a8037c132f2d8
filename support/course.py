"""The course's settings, as far as students see them."""

from __future__ import annotations

import json
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from support.checks.student import Limits

SETTINGS = Path(__file__).with_name("course.json")  # written when the handout is built


@dataclass(frozen=True)
class Course:
    points: dict[str, float]  # for each part that is on, in order
    files: dict[str, str]  # the file that each of them grades, if it grades one
    limits: Limits

    @classmethod
    def load(cls) -> Course:
        settings = json.loads(SETTINGS.read_text(encoding="utf-8"))
        return cls(settings["points"], settings["files"], Limits(**settings["limits"]))

    def part(self, name: str) -> ModuleType:
        return import_module(f"support.checks.parts.{name}")

    def parts(self) -> list[ModuleType]:
        return [self.part(name) for name in self.points]
