"""Remembers the case on which `lab.py check` last failed, for `watch last` and `debug last`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from support.checks.files import write_atomically
from support.checks.grading.report import Fault

FILE = Path(".searchlab", "last-check.json")


class LastFailure(NamedTuple):
    part: str
    check: str  # its id
    name: str
    task: str  # this and the next two are a Rerun's
    inputs: Sequence[Any]
    example: str = ""
    text: str = ""  # the case and what went wrong on it, as `check` showed them


def record(folder: Path, fault: Fault | None) -> None:
    """Keep this fault's case in place of any older one."""
    (folder / FILE).unlink(missing_ok=True)
    if fault:
        entry, finding = fault.entries[0], fault.finding
        failure = LastFailure(entry.part, entry.check, entry.name, *finding.rerun, finding.example)
        write_atomically(folder / FILE, json.dumps(failure._asdict()))


def load(folder: Path) -> LastFailure | None:
    try:
        return LastFailure(**json.loads((folder / FILE).read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, TypeError):
        return None
