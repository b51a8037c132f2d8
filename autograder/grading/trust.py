"""Tells the staff's own code, which may run anywhere, from a student's."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

from autograder.course.config import Config
from autograder.course.parts import part_names
from autograder.course.sources import every_source, unix_lines
from autograder.course.stencil import solved_files, starter_files, stencil
from autograder.intake import take_in


def is_staff_code(source: Path, config: Config, only: Sequence[str]) -> bool:
    """Say whether each file that a worker would get is one of the solution or of the handout."""
    ours = [each.path.read_bytes() for each in every_source(config)]
    for files in (solved_files(config), starter_files(config), stencil(part_names())):
        ours += files.values()
    with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
        take_in(config, source, Path(folder), only)
        taken = [path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()]
    return set(map(unix_lines, taken)) <= set(map(unix_lines, ours))
