"""Draws the lesson's graphs and mazes as SVG, in the viewer's colours and shapes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from support.checks.parts.searches.case import Case

Point = tuple[float, float]

STYLE = Path(__file__).with_name("figures.css")
# In pixels. A figure is narrow enough to be read on a phone.
WIDTH, GRAPH_HEIGHT, MARGIN, ROW, RADIUS, HEADING = 380, 200, 60, 92, 17, 34


class Step(NamedTuple):
    """What a picture shows: how things stand after one state is taken."""

    taken: Any  # None before the first
    path: list[Any]  # from the start to `taken`
    g: dict[Any, float]
    waiting: list[Any]  # the next to be taken comes first
    expanded: frozenset[Any]


def svg(height: float, description: str, shapes: str) -> str:
    """Frame `shapes` on a card, so that they can be read on a page of any colour."""
    size = f'width="{WIDTH}" height="{height:.0f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="figure" {size} '
        f'viewBox="0 0 {WIDTH} {height:.0f}" role="img" aria-label="{escape(description)}">'
        f"<style>{STYLE.read_text(encoding='utf-8')}</style>"
        f'<rect class="card" {size} rx="8"/>{shapes}</svg>\n'
    )


def graph(case: Case, step: Step, notes: Mapping[Any, str]) -> str:
    """Draw the graph as it stands after `step`, with a note beside some states."""
    places, path = _places(case), set(pairwise(step.path))
    shapes = [
        _edge(places[source], places[target], cost, "path" if (source, target) in path else "")
        for source, target, cost in case.triples()
    ]
    for state, (x, y) in places.items():
        kind = _kind(state, step)
        if state in case.goals:
            shapes.append(f'<circle class="goal" cx="{x:g}" cy="{y:g}" r="{RADIUS + 4}"/>')
        shapes.append(f'<circle class="{kind}" cx="{x:g}" cy="{y:g}" r="{RADIUS}"/>')
        shapes.append(_text((x, y), "name", state))
        outwards = -1 if y < GRAPH_HEIGHT / 2 else 1
        shapes.append(_text((x, y + 2 * RADIUS * outwards), f"note {kind}", notes.get(state, "")))
    return "".join(shapes)


def _kind(state: Any, step: Step) -> str:
    if state == step.taken:
        return "taken"
    if state in step.waiting:
        return "waiting"
    return "expanded" if state in step.expanded else "unseen"


def _places(case: Case) -> dict[Any, Point]:
    """Give each depth a column, as the viewer does."""
    depths, places = case.steps_to, {}
    spacing = (WIDTH - 2 * MARGIN) / max(depths.values())
    for state, depth in depths.items():
        column = [other for other in case.states if depths[other] == depth]
        row = column.index(state) - (len(column) - 1) / 2
        places[state] = MARGIN + depth * spacing, GRAPH_HEIGHT / 2 + row * ROW
    return places


def _edge(source: Point, target: Point, cost: float, kind: str) -> str:
    (x, y), (to_x, to_y) = source, target
    tip, angle = math.dist(source, target) - RADIUS - 4, math.atan2(to_y - y, to_x - x)
    middle = (x + to_x) / 2, (y + to_y) / 2
    return (
        f'<path class="edge {kind}" d="M{RADIUS} 0H{tip - 10:.0f}v-4l9 4l-9 4v-4" '
        f'transform="translate({x:g} {y:g}) rotate({math.degrees(angle):.1f})"/>'
        f'<circle class="card" cx="{middle[0]:g}" cy="{middle[1]:g}" r="{6 + 3 * len(str(cost))}"/>'
        + _text(middle, "cost", str(cost))
    )


def maze(case: Case, last: Step, heading: str) -> str:
    """Return a whole picture of the states that a search expanded, and the path that it found."""
    assert case.grid
    costs = {(r, c): cost for r, row in enumerate(case.grid) for c, cost in enumerate(row)}
    cell = WIDTH / (len(case.grid[0]) + 2)

    def centre(state: Point) -> Point:
        return round((state[1] + 1.5) * cell, 1), round(HEADING + (state[0] + 0.5) * cell, 1)

    def squares(kind: str, states: Iterable[Point], side: float = cell) -> str:
        corners = ((x - side / 2, y - side / 2) for x, y in map(centre, sorted(states)))
        outline = "".join(
            f"M{x:.1f} {y:.1f}h{side:.1f}v{side:.1f}h-{side:.1f}z" for x, y in corners
        )
        return f'<path class="{kind}" d="{outline}"/>'

    route = " ".join(f"{x},{y}" for x, y in map(centre, last.path))
    shapes = [
        _text((WIDTH / 2, HEADING / 2), "name", heading),
        squares("floor", costs.keys() - last.expanded),
        squares("shaded", last.expanded),
        squares("wall", (state for state, cost in costs.items() if not cost)),
        squares("mud", (state for state, cost in costs.items() if cost > 1), cell / 2),
        f'<polyline class="route" points="{route}"/>',
    ]
    for name, (x, y) in (("S", centre(last.path[0])), ("G", centre(last.path[-1]))):
        shapes += [f'<circle class="end" cx="{x}" cy="{y}" r="9"/>', _text((x, y), "end", name)]
    return svg(HEADING + (len(case.grid) + 1) * cell, heading, "".join(shapes))


def _text(place: Point, kind: str, words: str) -> str:
    x, y = place
    return f'<text class="{kind}" x="{x:g}" y="{y:g}" dy=".35em">{escape(words)}</text>'
