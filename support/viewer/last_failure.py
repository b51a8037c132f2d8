"""Remembers the case that `lab.py check` last failed on."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from support.checks.parts.searches.case import Case
from support.checks.parts.searches.run import Run
from support.checks.scoring import Entry

FILE = Path(".searchlab", "last-failure.txt")


def record(folder: Path, entries: Sequence[Entry]) -> str:
    """Keep the first failing case of a check, and return what to tell the student about it."""
    examples = (entry.verdict.example for entry in entries)
    if not (run := next((each for each in examples if isinstance(each, Run)), None)):
        return ""
    save(folder, run)
    return "To see the first failure step by step: python lab.py watch last"


def save(folder: Path, run: Run) -> None:
    """Write Python literals, which unlike JSON keep tuples and numbers as keys."""
    case = {field.name: getattr(run.case, field.name) for field in fields(Case)}
    (folder / FILE).parent.mkdir(exist_ok=True)
    text = ascii((run.algorithm.label, case | {"goals": list(run.case.goals)}))
    (folder / FILE).write_text(text, encoding="ascii")


def load(folder: Path) -> tuple[str, Case]:
    """Return the search's label and the case."""
    try:
        label, case = ast.literal_eval((folder / FILE).read_text(encoding="ascii"))
        return label, Case(**case | {"goals": frozenset(case["goals"])})
    except (OSError, SyntaxError, ValueError, TypeError, KeyError):
        raise ValueError("no failed search is on record: run python lab.py check first") from None
