"""Lays entries out as text, for a terminal."""

import textwrap
from collections.abc import Iterable, Sequence

from support.checks.engine import Entry

WIDTH = 78


def show_entries(entries: Iterable[Entry]) -> str:
    lines = []
    for entry in entries:
        score = f"{entry.score:g} / {entry.max_score:g}" if entry.max_score else ""
        mark = "ok  " if entry.passed else "FAIL"
        lines.append(f"{mark} {entry.name.ljust(WIDTH - 6 - len(score))} {score}".rstrip())
        text = textwrap.indent(entry.verdict.text, " " * 5)
        if text:
            lines.append(f"\n{text}\n" if "\n" in text else text)
    return "\n".join(lines)


def show_total(entries: Sequence[Entry], label: str = "Total") -> str:
    score, most = sum(e.score for e in entries), sum(e.max_score for e in entries)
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
