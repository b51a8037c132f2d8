"""Lays text out for students: paragraphs, columns, and their own text made safe."""

import re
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


def shortened(text: str, limit: int) -> str:
    """Cut a long text after its last whole sentence or line that fits, and mark the cut."""
    if len(text) <= limit:
        return text
    ends = [end.end() for end in re.finditer(r"[.?!](?=\s)|(?=\n)", text[: limit + 1])]
    return f"{text[: ends[-1]]} ..." if ends and ends[-1] > limit / 2 else f"{text[:limit]}..."


def printable(text: str, limit: int) -> str:
    """Shorten a student's text, and escape what could upset a terminal or a JSON reader."""
    shown = shortened(text, limit)
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in shown)


def listed(words: Sequence[str]) -> str:
    """Write "a", "a and b" or "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(amount: float, noun: str, plural: str = "") -> str:
    """Write "1 point" or "2.5 points"."""
    return f"{amount:,g} {noun if amount == 1 else plural or noun + 's'}"
