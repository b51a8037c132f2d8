"""Remembers what `lab.py check` last failed on. Every check imports this, so it imports little."""

from __future__ import annotations

import ast
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from support.checks.scoring import Entry
from support.files import write_atomically

if TYPE_CHECKING:
    from support.checks.parts.searches.case import Case
    from support.checks.parts.searches.run import Run

FILE = Path(".searchlab", "last-failure.txt")  # the case, if a search failed
CHECK_FILE = Path(".searchlab", "last-check.json")


@dataclass(frozen=True)
class Failure:
    part: str
    check: str  # its id
    name: str
    task: str  # or "", if there is no one case to run again
    inputs: Sequence[Any]  # of the task: any earlier calls, and then the failing one


def record(folder: Path, entries: Sequence[Entry]) -> str:
    """Keep a check's first failure in place of any older one, and return what to say about it."""
    failing = [entry for entry in entries if not entry.passed]
    try:
        for file in (FILE, CHECK_FILE):
            (folder / file).unlink(missing_ok=True)
        return _keep(folder, failing) if failing else ""
    except OSError as error:
        return f"Nothing could be kept for `watch last` or `debug last`: {error}"


def _keep(folder: Path, failing: list[Entry]) -> str:
    from support.checks.parts.searches.run import Run

    entry = min(failing, key=lambda e: not (isinstance(e.verdict.example, Run) or e.verdict.probes))
    task, inputs, advice = "", list[Any](), []
    if isinstance(run := entry.verdict.example, Run):
        save(folder, run)
        advice.append("To see the first failure step by step: python lab.py watch last")
    if probes := entry.verdict.probes:
        task, inputs = probes[0].task.name, list(probes[0].inputs)
    if advice or probes:
        advice.append("To run it under a debugger or breakpoint(): python lab.py debug last")
    failure = Failure(entry.part, entry.check, entry.name, task, inputs)
    write_atomically(folder / CHECK_FILE, json.dumps(asdict(failure)))
    return "\n".join(advice)


def save(folder: Path, run: Run) -> None:
    """Write Python literals, which unlike JSON keep tuples and numbers as keys."""
    case = {field.name: getattr(run.case, field.name) for field in fields(run.case)}
    text = ascii((run.algorithm.label, case | {"goals": list(run.case.goals)}))
    write_atomically(folder / FILE, text)


def failure(folder: Path) -> Failure | None:
    try:
        return Failure(**json.loads((folder / CHECK_FILE).read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, TypeError):
        return None


def load(folder: Path) -> tuple[str, Case]:
    """Return the search's label and the case."""
    from support.checks.parts.searches.case import Case

    try:
        label, case = ast.literal_eval((folder / FILE).read_text(encoding="utf-8-sig"))
        return label, Case(**case | {"goals": frozenset(case["goals"])})
    except (OSError, SyntaxError, ValueError, TypeError, KeyError):
        raise ValueError(f"there is nothing to show: {_why_no_search(failure(folder))}") from None


def _why_no_search(failed: Failure | None) -> str:
    if not failed:
        return (
            "no failed search is on record. Run python lab.py check, which keeps its first failure"
        )
    why = f'your last check failed "{failed.name}", which is not a run of a search'
    return why + ". Try python lab.py debug last" * bool(failed.task)
