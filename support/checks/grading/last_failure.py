"""Remembers the case on which `lab.py check` last failed, for `watch last` and `debug last`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from support.checks.files import write_atomically
from support.checks.grading.report import Fault

FILE = Path(".searchlab", "last-check.json")


@dataclass(frozen=True)
class LastFailure:
    part: str
    check: str  # its id
    name: str
    # These three are a Replay's.
    task: str
    inputs: Sequence[Any]
    example: str = ""
    text: str = ""  # the case and what went wrong on it, as `check` showed them

    @classmethod
    def of(cls, fault: Fault) -> LastFailure:
        entry = fault.entries[0]
        return cls(
            entry.part, entry.check, entry.name, *fault.finding.replay, fault.finding.example
        )


def record(folder: Path, failure: LastFailure | None) -> None:
    """Keep this failure in place of any older one."""
    (folder / FILE).unlink(missing_ok=True)
    if failure:
        write_atomically(folder / FILE, json.dumps(asdict(failure)))


def load(folder: Path) -> LastFailure | None:
    try:
        return LastFailure(**json.loads((folder / FILE).read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, TypeError):
        return None
