"""Packs playbacks, the player and its style into one HTML file."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from support.checks.parts.searches.case import Case
from support.checks.parts.searches.explain import number
from support.checks.parts.searches.viewer.playback import Playback
from support.checks.parts.searches.viewer.steps import Scores
from support.roads import PLACES

WEB = Path(__file__).with_name("web")
SCRIPTS = ("common", "labels", "graph", "maze", "boards", "frames", "program", "panel", "player")
MOST_NODES = 60  # a larger graph is drawn as rows of squares
LONGEST_NAME = 30  # characters, in a table
LONGEST_WORDS = 20  # in a drawing, of a name such as "Rimnicu Vilcea"
LONGEST_LABEL = 7  # in a drawing, of any other
FEW_STATES = 20  # among more, there is room only for a number inside each state's circle
SIGNATURE = rb"(?s)default-src 'none'; style-src 'unsafe-inline'; script-src.*<title>Search</title>"
Numbers = dict[Any, int]  # the page knows a state by its number


def render(playbacks: Sequence[Playback]) -> str:
    case = playbacks[0].run.case
    states = dict.fromkeys(state for playback in playbacks for state in playback.run.case.edges)
    numbers = {state: index for index, state in enumerate(states)}
    names = [str(state) for state in states]
    scene = _scene(case, numbers)
    data = {
        "title": case.name,
        "about": case.about,
        "names": names,
        "labels": labels(names, is_drawn=scene["scene"] == "graph"),
        "start": numbers[case.start],
        "goals": [numbers[goal] for goal in case.goals if goal in numbers],
        "runs": [run_data(playback, numbers) for playback in playbacks],
        **scene,
    }
    style = read_web("page.css") + read_web("scenes.css")
    scripts = [f"{name}.js" for name in SCRIPTS]
    return fill_in("page.html", style, scripts, json.dumps(data, separators=(",", ":")))


def fill_in(template: str | Path, style: str, scripts: Sequence[str | Path], data: str) -> str:
    """Put the style, the scripts and some JSON into a page, so that it needs no other file."""
    page = read_web(template).replace("/* STYLE */", style)
    page = page.replace("/* SCRIPT */", "\n".join(map(read_web, scripts)))
    # Without a "<", no name can close the element that holds the data.
    return page.replace('"DATA"', data.replace("<", "\\u003c"))


def read_web(file: str | Path) -> str:
    """Read a file of web/, or one that is given by its full path."""
    return (WEB / file).read_text(encoding="utf-8")


def labels(names: list[str], is_drawn: bool) -> list[str]:
    """Keep the names if they fit. Otherwise abbreviate them, or failing that, number them."""
    if all(len(name) <= LONGEST_WORDS and "(" not in name for name in names):
        return names
    room = LONGEST_LABEL if is_drawn else LONGEST_NAME
    is_crowded = is_drawn and len(names) > FEW_STATES
    for short in () if is_crowded else (names, [*map(_abbreviated, names)]):
        if len(set(short)) == len(names) and all(0 < len(label) <= room for label in short):
            return short
    return [f"#{number}" for number in range(len(names))]


def _abbreviated(name: str) -> str:
    """Keep only the numbers and the initials of words: Bank(fox=True, boat=12) becomes T,12."""
    without_fields = re.sub(r"[A-Za-z_][\w.]*[(=]", " ", name)
    return ",".join(re.findall(r"-?[\d.]*\d|\b[^\W\d]", without_fields))


def _scene(case: Case, numbers: Numbers) -> dict[str, Any]:
    if case.state_type == "board":
        return {"scene": "boards"}
    if case.grid:
        return {"scene": "maze", "grid": case.grid, "cells": case.states}
    if len(numbers) > MOST_NODES:
        width = int(1.3 * len(numbers) ** 0.5)
        grid = [[1] * min(width, len(numbers) - i) for i in range(0, len(numbers), width)]
        cells = [divmod(i, width) for i in numbers.values()]
        return {"scene": "maze", "grid": grid, "cells": cells}
    return {
        "scene": "graph",
        "places": [PLACES[state] for state in numbers] if numbers.keys() == PLACES.keys() else None,
        "depths": [case.steps_to.get(state, max(case.steps_to.values()) + 1) for state in numbers],
        "edges": [
            (numbers[source], numbers[target], number(cost))
            for source, target, cost in case.triples()
        ],
    }


def run_data(playback: Playback, numbers: Numbers) -> dict[str, Any]:
    def entry(state: Any, scores: Scores) -> list[float]:
        return [numbers[state], *(round(score, 6) for score in scores.values())]

    def position(step: int | None) -> int | None:
        """A step beyond those that are shown is put at the end."""
        return step and min(step, len(playback.steps) + 1)

    case, made = playback.run.case, playback.calls_made
    is_board = case.state_type == "board"
    has_map = case.grid or len(numbers) <= MOST_NODES  # among squares, contours would mean nothing
    draws_h = "h" in playback.start and any(case.h.values()) and has_map and not is_board
    # A better path of boards is not drawn: it may be a secret, or pass boards that were never met.
    better = [] if is_board else playback.better_path
    path_entries, replay = [], playback.run.replayed(0)
    for moves, board in enumerate(playback.path if is_board else ()):
        replay.g[board] = moves  # its figures are those of this path, even if another is shorter
        path_entries.append(entry(board, replay.scores(board)))
    return {
        "label": playback.label,
        "store": playback.store,
        "deepens": playback.deepens,
        "order": playback.order,
        "columns": list(playback.start),
        "h": [round(case.h.get(state, 0), 6) for state in numbers] if draws_h else None,
        "first": entry(case.start, playback.start),
        "steps": [
            [entry(step.state, step.scores), *(entry(*pair) for pair in step.reached.items())]
            for step in playback.steps
        ],
        "rounds": [(each.number, round(each.bound, 6), each.kept) for each in playback.iterations],
        "path": [numbers[state] for state in playback.path],
        "pathEntries": path_entries,
        "better": [numbers[state] for state in better],
        "missteps": [
            {
                "step": position(step),
                "state": numbers.get(misstep.state),
                "right": [numbers[state] for state in misstep.right],
                "text": misstep.text,
                "isChoice": misstep.is_choice,
            }
            for step, misstep in playback.marked.items()
            if step <= len(playback.steps) or step == playback.end
        ],
        "result": playback.result,
        "complaints": playback.complaints,
        "isWrong": playback.is_wrong,
        "faults": [vars(each) | {"step": position(each.step)} for each in playback.faults],
        "program": vars(playback.program)
        | {"callsMade": made, "atStep": playback.program.moments_at(made)},
    }
