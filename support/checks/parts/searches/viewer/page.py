"""Packs playbacks, the player and its style into one HTML file."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from support.checks.parts.searches.case import Case
from support.checks.parts.searches.explain import number
from support.checks.parts.searches.viewer.iterations import deepens
from support.checks.parts.searches.viewer.labels import labels
from support.checks.parts.searches.viewer.missteps import Misstep
from support.checks.parts.searches.viewer.playback import Playback
from support.checks.parts.searches.viewer.steps import Scores
from support.roads import PLACES

WEB = Path(__file__).with_name("web")
SCRIPTS = ("common", "labels", "graph", "maze", "boards", "frames", "program", "panel", "player")
MOST_NODES = 60  # a larger graph is drawn as rows of squares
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
        "runs": [_run(playback, numbers) for playback in playbacks],
        **scene,
    }
    # Without a "<", no name can close the element that holds the data.
    packed = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    page = _read("page.html").replace("/* STYLE */", _read("page.css") + _read("scenes.css"))
    page = page.replace("/* SCRIPT */", "\n".join(_read(f"{name}.js") for name in SCRIPTS))
    return page.replace('"DATA"', packed)


def _read(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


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
            for source, out in case.edges.items()
            for target, cost in out.items()
        ],
    }


def _run(playback: Playback, numbers: Numbers) -> dict[str, Any]:
    def entry(state: Any, scores: Scores) -> list[float]:
        return [numbers[state], *(round(score, 6) for score in scores.values())]

    case, iterations = (
        playback.run.case,
        [step.iteration for step in playback.steps if step.iteration],
    )
    made = playback.calls_made
    is_board = case.state_type == "board"
    has_map = case.grid or len(numbers) <= MOST_NODES  # among squares, contours would mean nothing
    draws_h = "h" in playback.start and any(case.h.values()) and has_map and not is_board
    return {
        "label": playback.label,
        "store": playback.store,
        "deepens": deepens(playback.run.algorithm),
        "order": playback.order,
        "columns": list(playback.start),
        "h": [round(case.h.get(state, 0), 6) for state in numbers] if draws_h else None,
        "first": entry(case.start, playback.start),
        "steps": [
            [entry(step.state, step.scores), *(entry(*pair) for pair in step.reached.items())]
            for step in playback.steps
        ],
        "rounds": [(each.number, round(each.bound, 6), each.kept) for each in iterations],
        "path": [numbers[state] for state in playback.path],
        "pathEntries": [entry(*pair) for pair in _moves(playback)] if is_board else [],
        "better": [] if playback.hides_best else [numbers[state] for state in playback.better_path],
        "missteps": [
            _misstep(playback, misstep, numbers)
            for step, misstep in playback.marked.items()
            if step <= len(playback.steps) or step == playback.end
        ],
        "result": playback.result,
        "complaints": playback.complaints,
        "isWrong": playback.is_wrong,
        "faults": [
            vars(each) | {"step": _position(playback, each.step)} for each in playback.faults
        ],
        "program": vars(playback.program)
        | {"callsMade": made, "atStep": playback.program.moments_at(made)},
    }


def _moves(playback: Playback) -> Iterator[tuple[Any, Scores]]:
    """Give each board of the path its figures on that path, whatever other way leads to it."""
    replay = playback.run.replayed(0)
    for moves, board in enumerate(playback.path):
        replay.g[board] = moves
        yield board, replay.scores(board)


def _misstep(playback: Playback, misstep: Misstep, numbers: Numbers) -> dict[str, Any]:
    return {
        "step": _position(playback, misstep.step),
        "state": numbers.get(misstep.state),
        "right": [numbers[state] for state in misstep.right],
        "text": misstep.text,
        "isChoice": misstep.is_choice,
    }


def _position(playback: Playback, step: int | None) -> int | None:
    """A step beyond those that are shown is put at the end."""
    return step and min(step, len(playback.steps) + 1)
