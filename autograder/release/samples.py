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
    """Yield the course's own samples, and our correct ones that its cases or limits may fail."""
    parts = (part for part in map(course.part, part_names()) if not part.own_folder)
    ours = [(each.name, each.files) for part in parts for each in part.staff.samples(Settings())]
    lower_limits = any(getattr(course.limits, key) < getattr(Limits, key) for key in LIMITS_ON_CODE)
    for sample in samples(course):
        stricter = [name for name in sample.parts if lower_limits or course.part(name).cases]
        if (sample.name, sample.files) not in ours:
            yield sample
        elif stricter and not sample.faulty:
            yield replace(sample, parts=tuple(stricter))
