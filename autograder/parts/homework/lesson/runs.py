"""Runs a search for the lesson, on the replay that judges a student's code and traces."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from support.checks.parts.questions.traces import SEARCHES
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.replay import Replay

NAMES = {
    "bfs": "BFS",
    "dfs": "DFS",
    "ucs": "Uniform-cost search",
    "greedy": "Greedy search",
    "astar": "A*",
}


@dataclass(frozen=True)
class Step:
    """How things stand after one state is taken."""

    taken: Any  # None before the first
    path: list[Any]  # from the start to `taken`
    g: dict[Any, float]
    waiting: list[Any]  # the next to be taken comes first
    expanded: frozenset[Any]


def run(search: str, case: Case) -> list[Step]:
    """Return the steps, from before the start is taken until a goal is."""
    replay = SEARCHES[f"{search}_trace"].replay(case)
    paths = {case.start: [case.start]}
    steps = [Step(None, [], dict(replay.g), [case.start], frozenset())]
    while steps[-1].taken not in case.goals:
        state = steps[-1].waiting[0]
        if state not in case.goals:
            paths |= {child: [*paths[state], child] for child in replay.expand(state)}
        waiting = [each for each in _in_turn(search, replay) if each != state]
        steps.append(Step(state, paths[state], dict(replay.g), waiting, frozenset(replay.expanded)))
    return steps


def _in_turn(search: str, replay: Replay) -> list[Any]:
    """Sort the frontier. Of two states that tie, the one that has waited longer goes first."""
    if search == "dfs":
        return list(reversed(replay.waiting))
    return sorted(replay.waiting, key=lambda state: list(replay.scores(state).values())[-1])


def priority(search: str, case: Case, step: Step, state: Any) -> str:
    """Return what the search writes on a state that it has reached. BFS and DFS write nothing."""
    g, h = step.g[state], case.h.get(state, 0)
    return {"ucs": f"{g}", "greedy": f"{h}", "astar": f"{g}+{h}={g + h}"}.get(search, "")
