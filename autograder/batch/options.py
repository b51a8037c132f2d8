"""What the staff ask of one run."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True)
class Options:
    """Each is named as on the command line."""

    path: Path
    out: Path
    jobs: int | None
    roster: Path | None
    column: str | None
    due: datetime | None
    extensions: Path | None
    publish: str | None
    remove: list[str]
    oral: bool
    force: bool
    unconfined: bool
