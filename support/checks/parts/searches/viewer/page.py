"""Packs traces, the player and its style into one HTML file."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from support.checks.parts.searches.case import Case
from support.checks.parts.searches.explain import number
from support.checks.parts.searches.viewer.labels import labels
from support.checks.parts.searches.viewer.missteps import Misstep
from support.checks.parts.searches.viewer.rounds import deepens
from support.checks.parts.searches.viewer.steps import Scores
from support.checks.parts.searches.viewer.trace import Trace
from support.roads import PLACES

WEB = Path(__file__).with_name("web")
SCRIPTS = ("common", "labels", "graph", "maze", "boards", "frames", "program", "panel", "player")
MOST_NODES = 60  # a larger graph is drawn as rows of squares
SIGNATURE = rb"(?s)default-src 'none'; style-src 'unsafe-inline'; script-src.*<title>Search</title>"
Numbers = dict[Any, int]  # the page knows a state by its number


def render(traces: Sequence[Trace]) -> str:
    case = traces[0].run.case
    states = dict.fromkeys(state for trace in traces for state in trace.run.case.edges)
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
        "runs": [run_data(trace, numbers) for trace in traces],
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


def run_data(trace: Trace, numbers: Numbers) -> dict[str, Any]:
    def entry(state: Any, scores: Scores) -> list[float]:
        return [numbers[state], *(round(score, 6) for score in scores.values())]

    case, rounds = trace.run.case, [step.round for step in trace.steps if step.round]
    made = trace.calls_made
    is_board = case.state_type == "board"
    has_map = case.grid or len(numbers) <= MOST_NODES  # among squares, contours would mean nothing
    draws_h = "h" in trace.start and any(case.h.values()) and has_map and not is_board
    # Among boards it is not drawn, and may pass through some that the search never met.
    better = [] if is_board else trace.better_path
    return {
        "label": trace.label,
        "store": trace.store,
        "deepens": deepens(trace.run.algorithm),
        "order": trace.order,
        "columns": list(trace.start),
        "h": [round(case.h.get(state, 0), 6) for state in numbers] if draws_h else None,
        "first": entry(case.start, trace.start),
        "steps": [
            [entry(step.state, step.scores), *(entry(*pair) for pair in step.reached.items())]
            for step in trace.steps
        ],
        "rounds": [(each.number, round(each.bound, 6), each.kept) for each in rounds],
        "path": [numbers[state] for state in trace.path],
        "pathEntries": [entry(*pair) for pair in _moves(trace)] if is_board else [],
        "better": [numbers[state] for state in better],
        "missteps": [
            _misstep(trace, misstep, numbers)
            for step, misstep in trace.marked.items()
            if step <= len(trace.steps) or step == trace.end
        ],
        "result": trace.result,
        "complaints": trace.complaints,
        "isWrong": trace.is_wrong,
        "faults": [vars(each) | {"step": _position(trace, each.step)} for each in trace.faults],
        "program": vars(trace.program)
        | {"callsMade": made, "atStep": trace.program.moments_at(made)},
    }


def _moves(trace: Trace) -> Iterator[tuple[Any, Scores]]:
    """Give each board of the path its figures on that path, whatever other way leads to it."""
    replay = trace.run.replayed(0)
    for moves, board in enumerate(trace.path):
        replay.g[board] = moves
        yield board, replay.scores(board)


def _misstep(trace: Trace, misstep: Misstep, numbers: Numbers) -> dict[str, Any]:
    return {
        "step": _position(trace, misstep.step),
        "state": numbers.get(misstep.state),
        "right": [numbers[state] for state in misstep.right],
        "text": misstep.text,
        "isChoice": misstep.is_choice,
    }


def _position(trace: Trace, step: int | None) -> int | None:
    """A step beyond those that are shown is put at the end."""
    return step and min(step, len(trace.steps) + 1)
