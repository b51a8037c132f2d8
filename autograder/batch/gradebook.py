"""The gradebook: a row for each person."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence

from autograder.batch.people import Person
from autograder.batch.rows import Row
from autograder.course.config import Config

BEFORE_PARTS = ("submission", "name", "sid", "email", "score")
AFTER_PARTS = ("export_score", "error", "late", "extension", "late_penalty", "final_score", "look")
ENCODING = "utf-8-sig"  # the byte order mark makes Excel read the names as UTF-8


def to_csv(rows: Sequence[Row], config: Config) -> bytes:
    stream, parts = io.StringIO(), config.enabled
    writer = csv.writer(stream)
    writer.writerow([*BEFORE_PARTS, *parts, *AFTER_PARTS])
    for row in rows:
        rest = [
            *map(figure, (row.score, *map(row.mark.parts.get, parts), row.record.score)),
            as_text(row.mark.error),
            "LATE" if row.lateness.late else "",
            row.lateness.extension,
            *map(figure, (row.penalty, row.final_score)),
            ", ".join(dict.fromkeys(concern.kind for concern in row.concerns)),
        ]
        for person in row.record.people or [Person()]:
            texts = map(as_text, (row.name, person.name, person.sid, person.email))
            writer.writerow([*texts, *rest])
    return stream.getvalue().encode(ENCODING, "backslashreplace")


def read(content: bytes) -> tuple[list[str], list[dict[str, str]]]:
    """Return the headings and the lines. Raise ValueError if it is not a table."""
    try:
        headings, *lines = csv.reader(io.StringIO(content.decode(ENCODING), newline=""))
    except csv.Error as error:
        raise ValueError(error) from None
    return headings, [dict(zip(headings, line, strict=True)) for line in lines]


def figure(value: float | None) -> str:
    return "" if value is None else f"{round(value, 6):.10g}"


def as_text(value: str) -> str:
    """Keep a spreadsheet from running a value as a formula."""
    value = value.replace("\0", "")
    risky = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    return f"'{value}" if risky else value


def from_text(cell: str) -> str:
    return cell[1:] if as_text(cell[1:]) == cell else cell
