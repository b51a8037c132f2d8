"""Draws a variant's graphs and mazes, as text and as SVG.

Six states stand in two rows of three, in the order of `Case.states`, so that no edges cross.
"""

import math
from collections.abc import Iterator, Mapping, Sequence

from support.checks.parts.searches.case import Case

Point = tuple[int, int]  # (row, column)

RADIUS, SPACING, MARGIN, CELL = 19, 130, 24, 34  # in pixels


def _places(graph: Case) -> dict[str, Point]:
    return {state: divmod(index, 3) for index, state in enumerate(graph.states)}


def _edges(graph: Case) -> Iterator[tuple[Point, Point, float]]:
    place = _places(graph)
    for source, out in graph.edges.items():
        for target, cost in out.items():
            yield place[source], place[target], cost


def graph_as_text(graph: Case) -> str:
    canvas = [[" "] * 17 for _ in range(7)]
    for state, (row, column) in _places(graph).items():
        canvas[6 * row][8 * column] = state
    for source, target, cost in _edges(graph):
        down, right = target[0] - source[0], target[1] - source[1]
        line = "-" if not down else "|" if not right else "/"
        head = ("v" if down > 0 else "^") if down else ">" if right > 0 else "<"
        middle = 3 * (source[0] + target[0]), 4 * (source[1] + target[1])
        for offset, mark in enumerate([line, line, f"{cost:g}", line, head], -2):
            canvas[middle[0] + offset * down][middle[1] + offset * right] = mark
    return "\n".join("".join(row).rstrip() for row in canvas)


def edges_as_text(graph: Case) -> str:
    return "\n".join(
        "   ".join(f"{source} -{cost:g}-> {target}" for target, cost in out.items())
        for source, out in graph.edges.items()
        if out
    )


def graph_as_svg(graph: Case) -> str:
    shapes = []
    for source, target, cost in _edges(graph):
        (x, y), (to_x, to_y) = _pixels(source), _pixels(target)
        length, angle = math.hypot(to_x - x, to_y - y), math.atan2(to_y - y, to_x - x)
        tip, middle = length - RADIUS, ((x + to_x) / 2, (y + to_y) / 2)
        shapes.append(
            f'<g transform="translate({x} {y}) rotate({math.degrees(angle):.0f})">'
            f'<path class="edge" d="M{RADIUS} 0H{tip - 10:.0f}"/>'
            f'<path class="head" d="M{tip:.0f} 0l-13 -6v12z"/></g>'
        )
        shapes.append(_disc(middle, 12, "cost", f"{cost:g}"))
    for state, place in _places(graph).items():
        shapes.append(_disc(_pixels(place), RADIUS, "end" if state in "SG" else "state", state))
    size = 2 * MARGIN + 2 * SPACING, 2 * MARGIN + SPACING
    return _svg(*size, "A graph, whose edges are listed below", shapes)


def maze_as_svg(rows: Sequence[str]) -> str:
    shapes = []
    for r, row in enumerate(rows):
        for c, mark in enumerate(row):
            box = f'x="{c * CELL + 1}" y="{r * CELL + 1}" width="{CELL}" height="{CELL}"'
            shapes.append(f'<rect class="{_kind(mark)}" {box}/>')
            if mark not in "#.":
                shapes.append(_label(((c + 0.5) * CELL + 1, (r + 0.5) * CELL + 1), mark))
    size = len(rows[0]) * CELL + 2, len(rows) * CELL + 2
    return _svg(*size, f"A maze with the rows {', '.join(rows)}", shapes)


def key_as_html(key: Mapping[str, str]) -> str:
    items = (
        f'<li><b class="{_kind(mark)}">{mark.strip("#.")}</b>{meaning}</li>'
        for mark, meaning in key.items()
    )
    return f'<ul class="key">{"".join(items)}</ul>'


def _kind(mark: str) -> str:
    return "wall" if mark == "#" else "end" if mark in "SPG" else "state"


def _pixels(place: Point) -> tuple[int, int]:
    return MARGIN + SPACING * place[1], MARGIN + SPACING * place[0]


def _disc(centre: tuple[float, float], radius: int, kind: str, label: str) -> str:
    circle = f'<circle class="{kind}" cx="{centre[0]:g}" cy="{centre[1]:g}" r="{radius}"/>'
    return circle + _label(centre, label)


def _label(centre: tuple[float, float], text: str) -> str:
    return f'<text x="{centre[0]:g}" y="{centre[1]:g}" dy=".35em">{text}</text>'


def _svg(width: int, height: int, title: str, shapes: Sequence[str]) -> str:
    frame = f'width="{width}" viewBox="0 0 {width} {height}" role="img" aria-label="{title}"'
    return f"<svg {frame}>{''.join(shapes)}</svg>"
