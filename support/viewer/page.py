"""Packs traces, the player and its style into one HTML file."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from support.checks.parts.searches.case import Case
from support.checks.parts.searches.replay import DepthFirst
from support.viewer.trace import Scores, Trace

HERE = Path(__file__).parent
MOST_NODES = 60  # a larger graph is drawn as rows of squares


def render(traces: Sequence[Trace]) -> str:
    case = traces[0].run.case
    states = dict.fromkeys(state for trace in traces for state in trace.run.case.edges)
    numbers = {state: index for index, state in enumerate(states)}
    data = {
        "title": case.name,
        "about": case.about,
        "names": [str(state) for state in states],
        "start": numbers[case.start],
        "goals": [numbers[goal] for goal in case.goals if goal in numbers],
        "runs": [_run(trace, numbers) for trace in traces],
        **_scene(case, numbers),
    }
    # Without a "<", no name can close the element that holds the data.
    packed = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    page = _read("page.html").replace("/* STYLE */", _read("page.css"))
    page = page.replace("/* SCRIPT */", _read("scenes.js") + _read("player.js"))
    return page.replace('"DATA"', packed)


def _read(name: str) -> str:
    return (HERE / name).read_text(encoding="utf-8")


def _scene(case: Case, numbers: dict[Any, int]) -> dict[str, Any]:
    if case.state_type == "board":
        return {"scene": "boards"}
    if case.grid:
        return {"scene": "maze", "grid": case.grid, "cells": case.states}
    if len(numbers) > MOST_NODES:
        width = int(1.3 * len(numbers) ** 0.5)
        grid = [[1] * min(width, len(numbers) - i) for i in range(0, len(numbers), width)]
        return {
            "scene": "maze",
            "grid": grid,
            "cells": [divmod(i, width) for i in numbers.values()],
        }
    return {
        "scene": "graph",
        "depths": [case.steps_to.get(state, max(case.steps_to.values()) + 1) for state in numbers],
        "edges": [
            (numbers[source], numbers[target], cost)
            for source, out in case.edges.items()
            for target, cost in out.items()
        ],
    }


def _run(trace: Trace, numbers: dict[Any, int]) -> dict[str, Any]:
    def entry(state: Any, scores: Scores) -> list[float]:
        return [numbers[state], *(round(score, 4) for score in scores.values())]

    run, illegal = trace.run, None
    if fault := trace.illegal:
        legal = [numbers[state] for state in run.replayed(fault.step).legal()]
        illegal = {"step": fault.step, "text": fault.text, "legal": legal}
    return {
        "label": trace.label,
        "columns": list(trace.start),
        "newestFirst": isinstance(run.replayed(0), DepthFirst),
        "first": entry(run.case.start, trace.start),
        "steps": [
            [entry(step.state, step.scores), *(entry(*pair) for pair in step.reached.items())]
            for step in trace.steps
        ],
        "path": [numbers[state] for state in trace.path],
        "illegal": illegal,
        "summary": trace.summary,
        "failed": bool(trace.complaint),
    }
