"""Keeps a graded upload in its result, since a later run on Gradescope is given no earlier files.

So a regrade can reach work whose result was carried over to an upload beyond the daily cap.
"""

from __future__ import annotations

import base64
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from autograder.course.config import Config
from autograder.course.sources import read_folder
from autograder.course.stencil import starter_files
from autograder.intake import take_in
from support.checks.files import zipped

KEY = "graded_work"  # in a result's extra_data
MOST_BYTES = 60_000  # of the zip


class KeptWork(NamedTuple):
    archive: bytes
    submitted: datetime

    def as_extra_data(self) -> dict[str, Any]:
        text = base64.b64encode(self.archive).decode()
        return {KEY: {"zip": text, "submitted": self.submitted.isoformat()}}


def keep(source: Path, submitted: datetime, config: Config) -> dict[str, Any]:
    """Return what to add to the result's extra_data, which is nothing if the work is too large."""
    with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
        submission, _ = take_in(config, source, Path(folder))
        files = read_folder(Path(folder))
    starter, graded = starter_files(config), submission.files.values()
    own = {
        name: data for name, data in files.items() if name in graded or starter.get(name) != data
    }
    archive = zipped(own)
    return KeptWork(archive, submitted).as_extra_data() if len(archive) <= MOST_BYTES else {}


def kept_in(extra_data: dict[str, Any]) -> KeptWork | None:
    if kept := extra_data.get(KEY):
        return KeptWork(base64.b64decode(kept["zip"]), datetime.fromisoformat(kept["submitted"]))
    return None
