"""The pieces of a sheet of questions. Each is laid out for the terminal and for the page."""

import html
import math
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from support.checks.parts.searches.case import Case
from support.checks.text import columns, paragraph

RADIUS, SPACING, MARGIN, CELL = 19, 130, 24, 34  # in pixels
INDENT = "    "


class Block(NamedTuple):
    text: str
    html: str


def heading(text: str) -> Block:
    return Block(f"\n{text}\n{'-' * len(text)}", _element("h2", text))


def prose(text: str) -> Block:
    return Block(paragraph(text), _element("p", text))


def code(text: str) -> Block:
    return Block(textwrap.indent(text, INDENT), _element("pre", text))


def table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> Block:
    def in_html(tag: str, cells: Iterable[object]) -> str:
        return f"<tr>{''.join(_element(tag, str(cell)) for cell in cells)}</tr>"

    text = columns([headings, *([str(cell).strip("`") for cell in row] for row in rows)])
    head, body = in_html("th", headings), "".join(in_html("td", row) for row in rows)
    page = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    return Block(textwrap.indent(text, INDENT), page)


def graph(case: Case) -> Block:
    """Draw six states in two rows of three, in the order of `case.states`, so no edges cross."""
    canvas, arrows, discs = [[" "] * 17 for _ in range(7)], "", ""
    for index, source in enumerate(case.states):
        row, column = divmod(index, 3)
        x, y = MARGIN + SPACING * column, MARGIN + SPACING * row
        canvas[6 * row][8 * column] = source
        discs += _disc(x, y, RADIUS, "end" if source in "SG" else "state", source)
        for target, cost in case.edges[source].items():
            to_row, to_column = divmod(case.states.index(target), 3)
            down, right = to_row - row, to_column - column
            for along, mark in enumerate(_arrow_as_text(down, right, cost), 1):
                canvas[6 * row + along * down][8 * column + (along + 1) * right] = mark
            arrows += _arrow_as_svg(x, y, SPACING * right, SPACING * down, cost)
    drawing, edges = "\n".join("".join(row).rstrip() for row in canvas), edges_as_text(case)
    size = 2 * MARGIN + 2 * SPACING, 2 * MARGIN + SPACING
    picture = _svg(*size, "A graph, whose edges are listed below", arrows + discs)
    return _figure(drawing, edges, picture + _element("pre", edges))


def _arrow_as_text(down: int, right: int, cost: float) -> list[str]:
    line = "-" if not down else "|" if not right else "/"
    head = ("v" if down > 0 else "^") if down else ">" if right > 0 else "<"
    return [line, line, f"{cost:g}", line, head]


def _arrow_as_svg(x: int, y: int, right: int, down: int, cost: float) -> str:
    tip, angle = math.hypot(right, down) - RADIUS, math.degrees(math.atan2(down, right))
    return (
        f'<g transform="translate({x} {y}) rotate({angle:.0f})">'
        f'<path class="edge" d="M{RADIUS} 0H{tip - 10:.0f}"/>'
        f'<path class="head" d="M{tip:.0f} 0l-13 -6v12z"/></g>'
    ) + _disc(x + right / 2, y + down / 2, 12, "cost", f"{cost:g}")


def edges_as_text(case: Case) -> str:
    return "\n".join(
        "   ".join(f"{source} -{cost:g}-> {target}" for target, cost in out.items())
        for source, out in case.edges.items()
        if out
    )


def maze(rows: Sequence[str], key: Mapping[str, str]) -> Block:
    """`key` says what each mark means."""
    shapes = ""
    for r, row in enumerate(rows):
        for c, mark in enumerate(row):
            x, y = c * CELL + 1, r * CELL + 1
            box = f'x="{x}" y="{y}" width="{CELL}" height="{CELL}"'
            shapes += f'<rect class="{_kind(mark)}" {box}/>'
            if mark not in "#.":
                shapes += _label(x + CELL / 2, y + CELL / 2, mark)
    size = len(rows[0]) * CELL + 2, len(rows) * CELL + 2
    picture = _svg(*size, f"A maze with the rows {', '.join(rows)}", shapes)
    items = (f'<li><b class="{_kind(mark)}">{mark.strip("#.")}</b>{key[mark]}</li>' for mark in key)
    drawing, legend = "\n".join(map(" ".join, rows)), "   ".join(map(" ".join, key.items()))
    return _figure(drawing, legend, f'{picture}<ul class="key">{"".join(items)}</ul>')


def _kind(mark: str) -> str:
    return "wall" if mark == "#" else "end" if mark in "SPG" else "state"


def _figure(drawing: str, legend: str, in_html: str) -> Block:
    return Block(textwrap.indent(f"{drawing}\n\n{legend}", INDENT), f"<figure>{in_html}</figure>")


def _element(tag: str, text: str) -> str:
    """In the text, `backticks` mark code."""
    marked_up = re.sub(r"`(.+?)`", r"<code>\1</code>", html.escape(text))
    return f"<{tag}>{marked_up}</{tag}>"


def _disc(x: float, y: float, radius: int, kind: str, label: str) -> str:
    return f'<circle class="{kind}" cx="{x:g}" cy="{y:g}" r="{radius}"/>{_label(x, y, label)}'


def _label(x: float, y: float, text: str) -> str:
    return f'<text x="{x:g}" y="{y:g}" dy=".35em">{text}</text>'


def _svg(width: int, height: int, title: str, shapes: str) -> str:
    frame = f'width="{width}" viewBox="0 0 {width} {height}" role="img" aria-label="{title}"'
    return f"<svg {frame}>{shapes}</svg>"
