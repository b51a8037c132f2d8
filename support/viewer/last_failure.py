"""Remembers the case that `lab.py check` last failed on."""

from __future__ import annotations

import ast
from dataclasses import fields
from pathlib import Path

from support.checks.searches.case import Case
from support.checks.searches.run import Run

FILE = Path(".searchlab", "last-failure.txt")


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
