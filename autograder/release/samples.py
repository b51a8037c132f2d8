"""The submissions whose verdicts are known: mutants, and other correct implementations."""

from __future__ import annotations

from dataclasses import replace

from autograder.course.config import Config
from autograder.course.parts import part_names
from autograder.course.settings import settings_of
from support.checks.part import Sample


def samples(config: Config) -> list[Sample]:
    """Ask every part. The one that plants faults in the others knows them even while it is off."""
    found = []
    for name in dict.fromkeys([*part_names(), *config.parts]):
        for sample in config.staff_part(name).samples(settings_of(config, name)):
            # Ours say nothing about a course's own part that has the name of one of ours.
            replaced = [
                p for p in part_names() if config.own_folder(p) and not config.own_folder(name)
            ]
            parts = [part for part in sample.parts if part not in replaced]
            if parts or not sample.parts:
                found.append(replace(sample, parts=tuple(parts)))
    return found
