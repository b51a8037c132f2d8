"""Lays text out for students: paragraphs, columns, and their own text made safe."""

import textwrap
from collections.abc import Sequence

WIDTH = 78


def paragraph(text: str) -> str:
    return textwrap.fill(text, WIDTH - 5, break_on_hyphens=False)


def columns(rows: Sequence[Sequence[object]]) -> str:
    """Align rows of cells."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    )


def printable(text: str, limit: int) -> str:
    """Shorten a student's text, and escape what could upset a terminal or a JSON reader."""
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text[:limit])
    return shown + ("..." if len(text) > limit else "")


def counted(amount: float, noun: str, plural: str = "") -> str:
    """Write "1 point" or "2.5 points"."""
    return f"{amount:,g} {noun if amount == 1 else plural or noun + 's'}"
