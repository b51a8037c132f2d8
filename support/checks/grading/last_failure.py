"""Remembers the case on which `lab.py check` last failed, for `watch last` and `debug last`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from support.checks.files import write_atomically
from support.checks.grading.report import Entry

FILE = Path(".searchlab", "last-check.json")


@runtime_checkable
class Watchable(Protocol):
    """A verdict's example that `lab.py watch` can play."""

    def saved(self) -> str: ...


@dataclass(frozen=True)
class LastFailure:
    part: str
    check: str  # its id
    name: str
    task: str  # or "", if there is no one case to run again
    inputs: Sequence[Any]  # of the task: any earlier calls, and then the failing one
    example: str = ""  # as a Watchable saved itself


def record(folder: Path, entries: Sequence[Entry]) -> str:
    """Keep a check's first failure in place of any older one, and return what to say about it."""
    failing = [entry for entry in entries if not entry.passed]
    try:
        (folder / FILE).unlink(missing_ok=True)
        return _keep(folder, failing) if failing else ""
    except OSError as error:
        return f"Nothing could be kept for `watch last` or `debug last`: {error}"


def _keep(folder: Path, failing: list[Entry]) -> str:
    with_case = (e for e in failing if isinstance(e.verdict.example, Watchable) or e.verdict.probes)
    entry = next(with_case, failing[0])
    task, inputs, example, advice = "", list[Any](), "", []
    if isinstance(entry.verdict.example, Watchable):
        example = entry.verdict.example.saved()
        advice.append("To see the first failure step by step: python lab.py watch last")
    if probes := entry.verdict.probes:
        task, inputs = probes[0].task.name, list(probes[0].inputs)
    if example or probes:
        advice.append("To run it under a debugger or breakpoint(): python lab.py debug last")
    failure = LastFailure(entry.part, entry.check, entry.name, task, inputs, example)
    write_atomically(folder / FILE, json.dumps(asdict(failure)))
    return "\n".join(advice)


def load(folder: Path) -> LastFailure | None:
    try:
        return LastFailure(**json.loads((folder / FILE).read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, TypeError):
        return None
