"""The submissions whose verdicts are known: mutants, and other correct implementations."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from autograder.course import Course
from autograder.course.parts import part_names
from support.checks.part import Sample, Settings
from support.checks.student import Limits

# The other limits are on a student's tests, which only the solution has.
LIMITS_ON_CODE = ("case_seconds", "import_seconds", "memory_mb", "deadline_seconds")


def samples(course: Course) -> Iterator[Sample]:
    """Ask every part, even if it is off: the tests part holds the samples of the searches."""
    # Our samples do not apply to a course's own part that has the name of one of ours.
    replaced = [name for name in part_names() if course.part(name).own_folder]
    for part in map(course.part, dict.fromkeys([*part_names(), *course.parts])):
        for sample in part.staff.samples(course.settings(part.name)):
            parts = [name for name in sample.parts if part.own_folder or name not in replaced]
            if parts or not sample.parts:
                yield replace(sample, parts=tuple(parts))


def affected_samples(course: Course) -> Iterator[Sample]:
    """Yield the course's own samples, and ours in the parts where it may change their verdicts."""
    parts = map(course.part, part_names())
    ours = [each for p in parts if not p.own_folder for each in p.staff.samples(Settings())]
    for sample in samples(course):
        if not any(sample.name == each.name and sample.files == each.files for each in ours):
            yield sample
        elif affected := [name for name in sample.parts if _may_change(course, name, sample)]:
            yield replace(sample, parts=tuple(affected))


def _may_change(course: Course, name: str, sample: Sample) -> bool:
    """A waived check can let a mutant pass. New cases or lower limits can fail correct code."""
    if sample.faulty:
        return bool(course.part(name).waive)
    lower = (getattr(course.limits, key) < getattr(Limits, key) for key in LIMITS_ON_CODE)
    return bool(course.part(name).cases) or any(lower)
