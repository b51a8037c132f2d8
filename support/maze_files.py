"""The two text formats of a maze. Each reader returns (costs, start, goals)."""

import re

from support.grids import Cell

Layout = tuple[list[list[int]], Cell, list[Cell]]

MAX_CELLS = 4_000_000
MAX_CHARACTERS = 2 * MAX_CELLS  # of a file, in which each cell may have a line to itself
DRAWING = {"#": 0, ".": 1, " ": 1, "S": 1, "G": 1} | {str(cost): cost for cost in range(1, 10)}
# Water cannot be entered from land, so for a walker it is a wall.
TERRAIN = dict.fromkeys(".GS", 1) | dict.fromkeys("@OTW", 0)


def read_drawing(text: str, most_cells: int = MAX_CELLS) -> Layout:
    """Read a maze drawn with # . 1-9 S G. Indentation and blank lines around it are ignored."""
    rows = _rows(text.removeprefix("\ufeff").replace("\N{NO-BREAK SPACE}", " "), most_cells)
    indent = min((len(row) - len(row.lstrip()) for row in rows.values() if row), default=0)
    rows = {number: row[indent:] for number, row in rows.items()}
    width = max(map(len, rows.values()), default=0)
    _refuse_if_larger(width * len(rows), most_cells)
    # Trailing spaces are open cells, as far as the widest row reaches. Once an editor has
    # stripped them the row is merely short, and nothing says what it held.
    typed = text.splitlines()
    for number, row in rows.items():
        if len(typed[number - 1]) >= indent + width:
            rows[number] = row.ljust(width)
    costs = _costs(rows, DRAWING, width)
    marked = [(mark, (r, c)) for r, row in enumerate(rows.values()) for c, mark in enumerate(row)]
    starts = [cell for mark, cell in marked if mark == "S"]
    if not starts:
        raise ValueError("the maze has no start: mark one cell with S")
    if len(starts) > 1:
        raise ValueError(f"the maze has more than one start S: at {starts[0]} and {starts[1]}")
    return costs, starts[0], [cell for mark, cell in marked if mark == "G"]


def read_map(text: str, most_cells: int = MAX_CELLS) -> Layout:
    """Read a Moving AI map. Its first and last open cells stand in for a start and a goal."""
    header = re.match(r"\s*type\s+octile\s+height\s+(\d+)\s+width\s+(\d+)\s+map\b", text, re.I)
    if not header:
        raise ValueError("a map begins with the lines 'type octile', 'height H', 'width W', 'map'")
    rows = _rows("\n" * header[0].count("\n") + text[header.end() :], most_cells)
    _refuse_if_larger(int(header[2]) * len(rows), most_cells)
    costs = _costs(rows, TERRAIN, int(header[2]))
    if len(costs) != int(header[1]):
        raise ValueError(f"the header says height {header[1]}, but there are {len(costs)} rows")
    cells = [(r, c) for r, row in enumerate(costs) for c, cost in enumerate(row) if cost]
    if not cells:
        raise ValueError("the map has no open cell to start from")
    return costs, cells[0], cells[-1:]


def _refuse_if_larger(cells: int, most_cells: int) -> None:
    if cells > most_cells:
        raise ValueError(f"the maze is too large: it may have at most {most_cells:,} cells")


def _rows(text: str, most_cells: int) -> dict[int, str]:
    """Map line numbers to lines, from the first that holds something to the last."""
    if len(text) > MAX_CHARACTERS:
        _refuse_if_larger(len(text), most_cells)
    lines = text.rstrip().splitlines()
    first = len(lines) - len(text.strip().splitlines())
    _refuse_if_larger(len(lines) - first, most_cells)
    return {number: line.rstrip() for number, line in enumerate(lines[first:], first + 1)}


def _costs(rows: dict[int, str], legend: dict[str, int], width: int) -> list[list[int]]:
    for number, row in rows.items():
        if unknown := [mark for mark in row if mark not in legend]:
            raise ValueError(
                f"line {number} has the unknown character {unknown[0]!r}; "
                f"use only {' '.join(mark for mark in legend if mark != ' ')}"
            )
    for number, row in rows.items():
        if len(row) != width:
            raise ValueError(
                f"the maze is ragged: line {number} has {len(row)} cells, not {width}. "
                "Write open cells at the end of a row as dots"
            )
    return [[legend[mark] for mark in row] for row in rows.values()]
