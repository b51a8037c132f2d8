"""Writes the gradebook: a row for each person."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from pathlib import Path

from autograder.batch.marks import Mark
from autograder.batch.metadata import Person, Record
from autograder.course.config import Config


def write(path: Path, rows: Sequence[tuple[Mark, Record]], config: Config) -> None:
    parts = config.enabled
    # The byte order mark makes Excel read the names as UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["submission", "name", "sid", "email", "score", *parts, "export_score", "error"]
        )
        for mark, record in rows:
            scores = [mark.score, *map(mark.parts.get, parts)]
            figures = [*([None] * len(scores) if mark.error else scores), record.score]
            for person in record.people or [Person()]:
                texts = map(as_text, (mark.name, person.name, person.sid, person.email))
                numbers = ("" if figure is None else f"{figure:g}" for figure in figures)
                writer.writerow([*texts, *numbers, as_text(mark.error)])


def as_text(value: str) -> str:
    """Keep a spreadsheet from running a value as a formula."""
    value = value.replace("\0", "")
    risky = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    return f"'{value}" if risky else value
