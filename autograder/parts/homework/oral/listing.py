"""Cuts a student's file down to the code that the questions are about, even if it is broken."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence, Set

from support.checks.text import printable

MOST_ROWS, ROW_WIDTH, HANGING_INDENT = 50, 72, 20  # of the printed page
MOST_LINES = 200  # of the further pages
DOCSTRING = re.compile(r"""(?<=:\n)[ \t]*r?("{3}|'{3})[\s\S]*?\1""")
TOP_LEVEL = re.compile(r"(?:(?:def|class) +)?(\w+)")

Lines = dict[int, str]  # by their numbers


def pages(source: str, functions: Sequence[str], asked: Set[int]) -> tuple[Lines, Lines]:
    """Return `functions` and all that they name: what fits beside the questions, and the rest.

    A definition is never split. Those that hold an `asked` line go on the first page first.
    """
    definitions, names = _definitions(source), list(functions)
    for name in names:
        words = re.findall(r"\w+", " ".join(definitions.get(name, {}).values()))
        names += [word for word in dict.fromkeys(words) if word in definitions.keys() - names]
    needed = [definitions[name] for name in dict.fromkeys(names) if name in definitions]
    first: Lines = {}
    further: Lines = {}
    for lines in sorted(needed, key=asked.isdisjoint):
        (first if _rows(first | lines) <= MOST_ROWS else further).update(lines)
    rest = sorted(further.items())
    if left_out := rest[MOST_LINES:]:
        rest[MOST_LINES:] = [(left_out[0][0], f"... (lines left out from here: {len(left_out)})")]
    return dict(sorted(first.items())), dict(rest)


def _rows(lines: Lines) -> int:
    """Count the printed rows. A long line wraps."""
    room = ROW_WIDTH - HANGING_INDENT
    return sum(max(1, math.ceil((len(line) - HANGING_INDENT) / room)) for line in lines.values())


def _definitions(source: str) -> dict[str, Lines]:
    """Return the lines of each top-level name, less comments and docstrings."""
    bare = DOCSTRING.sub(lambda match: "\n" * match[0].count("\n"), source)
    definitions: dict[str, Lines] = {}
    current: Lines = {}
    is_decorated = False
    for number, line in enumerate(bare.split("\n"), 1):
        start = TOP_LEVEL.match(line)
        if start or line.startswith("@"):
            current = current if is_decorated else {}
            is_decorated = not start
        if start and (start[0] != start[1] or re.match(r"\w+ *[:=]", line)):
            definitions[start[1]] = current
        if line.strip() and not line.lstrip().startswith("#"):
            current[number] = printable(line.expandtabs(4).rstrip(), 200)
    return definitions
