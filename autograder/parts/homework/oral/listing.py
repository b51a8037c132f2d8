"""Cuts a student's file down to the code that the questions are about. It need not parse."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from support.checks.source import read_source
from support.checks.student import Submission
from support.checks.text import printable
from support.checks.trouble import Place

MOST_ROWS, ROW_WIDTH, HANGING_INDENT = 50, 72, 20  # of the printed page
DOCSTRING = re.compile(r"""(?<=:\n)[ \t]*r?("{3}|'{3})[\s\S]*?\1""")
TOP_LEVEL = re.compile(r"(?:(?:def|class) +)?(\w+)")


def code_of(
    submission: Submission, file: str, functions: Sequence[str], quoted: Sequence[Place]
) -> tuple[str, dict[int, str]]:
    """Return the file's path, and the lines of `functions` and of all that they name."""
    path = submission.files[file]
    definitions = _definitions(read_source(submission.folder / path))
    names, lines = list(functions), dict[int, str]()
    for name in names:
        lines |= definitions.get(name, {})
        words = re.findall(r"\w+", " ".join(definitions.get(name, {}).values()))
        names += [word for word in dict.fromkeys(words) if word in definitions.keys() - names]

    # What does not fit is left out: first the helpers that were named last.
    asked = {place.line for place in quoted if place.file == path}
    essential = {n for each in definitions.values() if asked & each.keys() for n in each}
    kept, rows = {}, 0
    for number in sorted(lines, key=lambda number: number not in essential):
        rows += max(
            1, math.ceil((len(lines[number]) - HANGING_INDENT) / (ROW_WIDTH - HANGING_INDENT))
        )
        if rows <= MOST_ROWS:
            kept[number] = lines[number]
    return path, dict(sorted(kept.items()))


def _definitions(source: str) -> dict[str, dict[int, str]]:
    """Return the numbered lines of each top-level name, less comments and docstrings."""
    bare = DOCSTRING.sub(lambda match: "\n" * match[0].count("\n"), source)
    definitions: dict[str, dict[int, str]] = {}
    current: dict[int, str] = {}
    for number, line in enumerate(bare.split("\n"), 1):
        if start := TOP_LEVEL.match(line):
            current = {}
            if start[0] != start[1] or re.match(r"\w+ *[:=]", line):
                definitions[start[1]] = current
        if line.strip() and not line.lstrip().startswith(("#", "@")):
            current[number] = printable(line.expandtabs(4).rstrip(), 200)
    return definitions
