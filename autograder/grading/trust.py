"""Tells the staff's own code, which may run anywhere, from a student's."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

from autograder.course import Course
from autograder.course.files import unix_lines
from autograder.course.parts import part_names
from autograder.course.stencil import stencil
from autograder.intake import take_in


def is_staff_code(source: Path, config: Course, only: Sequence[str]) -> bool:
    """Say whether each file that a worker would get is one of the solution or of the handout."""
    ours = [each.path.read_bytes() for each in config.every_source]
    for files in (config.stencil.solved, config.stencil.starter, stencil(part_names())):
        ours += files.values()
    with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
        take_in(config, source, Path(folder), only)
        taken = [path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()]
    return set(map(unix_lines, taken)) <= set(map(unix_lines, ours))
