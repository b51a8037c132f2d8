"""The true picture of a run: what each step expands, and what a correct search then holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from support.audit import TOLERANCE
from support.checks.parts.searches.replay import DepthFirst
from support.checks.parts.searches.run import Run

Scores = dict[str, float]


@dataclass(frozen=True)
class Iteration:
    number: int
    bound: float
    kept: int  # how much of the current path stays in front of the expanded state

    def turns_back(self, scores: Scores) -> bool:
        return scores["f"] > self.bound + TOLERANCE


@dataclass(frozen=True)
class Step:
    state: Any
    scores: Scores
    reached: dict[Any, Scores]  # what joined the frontier or got a better g; in an iteration, all
    iteration: Iteration | None = None  # only for a search that deepens


def frontier_steps(run: Run, states: Sequence[Any]) -> list[Step]:
    replay, steps = run.replayed(0), []
    if isinstance(replay, DepthFirst):
        return _stack_steps(run, replay, states)
    for state in states:
        reached = {successor: replay.scores(successor) for successor in replay.expand(state)}
        steps.append(Step(state, replay.scores(state), reached))
    return steps


def _stack_steps(run: Run, replay: DepthFirst, states: Sequence[Any]) -> list[Step]:
    """List what each step pushes, with the state that goes on top last."""
    replay.reading = reading = _reading(run, states)
    depths, steps = replay.depths[reading], []
    for state in states:
        again = state in replay.expanded
        pushed = replay.expand(state)
        if reading == "latest" and not again:
            pushed = [each for each in run.case.edges[state] if each not in replay.expanded]
        reached = {successor: {"depth": depths[successor]} for successor in pushed}
        steps.append(Step(state, {"depth": depths[state]}, reached))
    forks = ((step, after) for step, after in pairwise(steps) if len(step.reached) > 1)
    if next((after.state == next(iter(step.reached)) for step, after in forks), False):
        return [Step(s.state, s.scores, dict(reversed(s.reached.items()))) for s in steps]
    return steps


def _reading(run: Run, states: Sequence[Any]) -> str:
    """Say whether a DFS marks at push ("first") or at pop ("latest"), from its order and path."""
    replay = DepthFirst(run.case)
    for state in states:
        replay.expand(state)

    def fits_path(reading: str) -> int:
        depths = replay.depths[reading]
        return sum(depths.get(state) == depth for depth, state in enumerate(run.path or ()))

    return max(replay.readings, key=fits_path, default=replay.reading)
