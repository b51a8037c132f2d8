"""Writes the page for the staff meeting."""

from __future__ import annotations

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from autograder.batch.marks import Mark
from autograder.batch.metadata import Record
from autograder.course.config import Config
from autograder.parts.tests.implementations import FAULTY

BINS = 10
MOST_ROWS = 15


def write(
    path: Path, rows: Sequence[tuple[Mark, Record]], config: Config, warnings: Sequence[str]
) -> None:
    marks = [mark for mark, _ in rows if not mark.error]
    scores = [mark.score for mark in marks]
    total = config.total_points
    bins = Counter(min(int(BINS * score / (total or 1)), BINS - 1) for score in scores)
    compared = [(m, record) for m, record in rows if not m.error and record.score is not None]
    changes = [(round(m.score - (record.score or 0), 2), m, record) for m, record in compared]
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: f"{round(value, 2):g}" if isinstance(value, float) else value,
    )
    page = jinja.get_template("report.html").render(
        config=config,
        quote=quote,
        total=total,
        marks=marks,
        median=statistics.median(scores or [0]),
        bins=[(total * index / BINS, bins[index]) for index in range(BINS)],
        mistakes=_mistakes(marks),
        suites=sum(bool(mark.caught) for mark in marks),
        mutants=_mutants(marks),
        compared=len(compared),
        changes=sorted((row for row in changes if row[0]), key=lambda row: -abs(row[0])),
        failed=[(mark, record) for mark, record in rows if mark.error],
        warnings=warnings,
    )
    path.write_text(page, encoding="utf-8", errors="backslashreplace")


def _mistakes(marks: Sequence[Mark]) -> list[dict[str, Any]]:
    """A submission counts once for a diagnosis, in however many parts it got it."""
    names, parts = defaultdict(set), defaultdict(set)
    for mark in marks:
        for diagnosis, part in mark.mistakes:
            names[diagnosis].add(mark.name)
            parts[diagnosis].add(part)
    return [
        {"id": id, "count": len(names[id]), "parts": sorted(parts[id]), "example": min(names[id])}
        for id in sorted(names, key=lambda id: (-len(names[id]), id))[:MOST_ROWS]
    ]


def _mutants(marks: Sequence[Mark]) -> list[tuple[int, str, str]]:
    planted = {name for mark in marks for name in mark.caught | mark.survived}
    caught = Counter(name for mark in marks for name in mark.caught)
    rows = ((caught[each.name], each.name, each.about) for each in FAULTY if each.name in planted)
    return sorted(rows)[:MOST_ROWS]
