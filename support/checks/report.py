"""Lays entries out as text, for a terminal."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from support.checks.scoring import Entry, total

WIDTH = 78


def show_entries(entries: Iterable[Entry]) -> str:
    """Give each check a line, but a part with full marks and nothing to say just one."""
    lines: list[str] = []
    for _, group in groupby(entries, lambda entry: (entry.part, entry.visibility)):
        of_part = list(group)
        if len(of_part) > 1 and all(entry.passed and not entry.output for entry in of_part):
            points = total(entry.max_score for entry in of_part)
            of_part = [replace(of_part[0], title=f"all {len(of_part)} checks", max_score=points)]
        lines += map(_show_entry, of_part)
    return "\n".join(lines)


def _show_entry(entry: Entry) -> str:
    score = f"{entry.score:g} / {entry.max_score:g}" if entry.max_score else ""
    # "ok" would be taken for points, so a check that has none here is only a note.
    mark = "FAIL" if not entry.passed else "ok  " if entry.max_score else "note"
    heading = f"{mark} {entry.name.ljust(WIDTH - 6 - len(score))} {score}".rstrip()
    text = textwrap.indent(entry.output, " " * 5)
    return f"{heading}\n\n{text}\n" if "\n" in text else f"{heading}\n{text}".rstrip()


def show_total(entries: Sequence[Entry], label: str = "Total") -> str:
    score, most = total(e.score for e in entries), total(e.max_score for e in entries)
    return f"{label}: {score:g} / {most:g}"


def paragraph(text: str) -> str:
    return textwrap.fill(text, WIDTH - 5, break_on_hyphens=False)


def columns(rows: Sequence[Sequence[object]]) -> str:
    """Align rows of cells."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    )
