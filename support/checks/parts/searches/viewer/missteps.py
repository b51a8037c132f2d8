"""Finds the steps at which a run goes wrong. They count from 1, and the return is the last."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from support.audit import TOLERANCE
from support.checks.parts.searches.explain import number
from support.checks.parts.searches.mistakes import stopped_by
from support.checks.parts.searches.replay import Replay
from support.checks.parts.searches.rules import Violation
from support.checks.parts.searches.run import Run
from support.checks.parts.searches.viewer.steps import Step
from support.checks.text import counted

MOST_NAMED = 3  # of the states that could have gone next
MOST_IN_A_ROW = 100  # calls about one state, beyond which a search that was stopped was stuck on it


@dataclass(frozen=True)
class Misstep:
    step: int
    state: Any | None  # that was taken, or else that there were two ways to
    right: list[Any]  # what could have gone next instead
    text: str
    is_choice: bool = True  # if so, it is shown as things stood before the step


class Way(NamedTuple):
    step: int
    parent: Any
    length: float  # from the start


def wrong_choice(run: Run, calls: Sequence[int], violation: Violation) -> Misstep:
    """Describe an expansion that no correct search would make. `calls` are those that are steps."""
    assert violation.step is not None
    step = bisect_left(calls, run.calls[violation.step]) + 1
    replay, taken = run.replayed(violation.step), run.expansions[violation.step]
    right = [] if violation.rule == "stop" else replay.legal()
    others = " or ".join(_scored(replay, state) for state in right[:MOST_NAMED])
    instead = f" {others} could have gone next." if right else ""
    return Misstep(step, taken, right, f"Step {step:,} is wrong. {violation.text}{instead}")


def stuck(run: Run) -> Misstep | None:
    """Find where a search that ran away began to take the same state again and again."""
    if not (stopped_by(run, "runaway") and len(run.asked) - run.calls[-1] > MOST_IN_A_ROW):
        return None
    step, state = run.calls[-1] + 2, run.asked[-1]
    text = f"From step {step:,} on, you expand only one state, {state}, again and again."
    return Misstep(step, state, [each for each in run.replayed().legal() if each != state], text)


def early_return(run: Run, step: int, better_path: Sequence[Any]) -> Misstep | None:
    """Find the state on the best path that was still waiting, if there was one."""
    replay, goal = run.replayed(), run.path[-1] if run.path else None
    left = next((state for state in better_path if state in replay.waiting), goal)
    if left == goal or (goal is not None and not _stood_before(replay, left, goal)):
        return None
    did = "gave up" if goal is None else f"returned {_scored(replay, goal)}"
    again = " to be expanded again, by a cheaper way" * (left in replay.expanded)
    text = f"You {did} while {_scored(replay, left)} was still waiting{again}."
    return Misstep(step, goal, [left], text)


def worse_way_in_path(run: Run, steps: Sequence[Step]) -> Misstep | None:
    """Find where a valid path takes the worse of two ways to a state, having seen them both."""
    best, length = run.replayed().g, 0.0
    expanded_at = {step.state: count for count, step in enumerate(steps, 1)}
    for parent, state in pairwise(run.path or ()):
        length += run.length([parent, state])
        if length > best.get(state, length) + TOLERANCE:
            if not (ways := _ways_to(state, steps)) or parent not in expanded_at:
                return None
            worse = Way(expanded_at[parent], parent, length)
            return _two_ways(run, state, ways[-1], worse, f"Your path goes through {parent}.")
    return None


def better_way_unused(run: Run, steps: Sequence[Step], choice: Misstep) -> Misstep | None:
    """Find where a state that a wrong choice passed over had moved up the frontier."""
    for state in choice.right:
        if len(ways := _ways_to(state, steps[: choice.step - 1])) > 1:
            later = f"At step {choice.step:,} you take {choice.state} before {state}."
            return _two_ways(run, state, ways[-1], ways[-2], later)
    return None


def _ways_to(state: Any, steps: Sequence[Step]) -> list[Way]:
    """Each is better than the one before. A state's first score is its g or its depth."""
    return [
        Way(count, step.state, next(iter(step.reached[state].values())))
        for count, step in enumerate(steps, 1)
        if state in step.reached
    ]


def _two_ways(run: Run, state: Any, better: Way, worse: Way, outcome: str) -> Misstep:
    def described(way: Way) -> str:
        by_steps = run.algorithm.measure == "steps"
        size = f"has {counted(way.length, 'move')}" if by_steps else f"costs {number(way.length)}"
        return f"way through {way.parent} {size}"

    step = max(better.step, worse.step)
    text = (
        f"Step {step:,} finds another way to {state}. The {described(better)}, and the "
        f"{described(worse)}. {outcome}"
    )
    return Misstep(step, state, [], text, is_choice=False)


def _stood_before(replay: Replay, state: Any, goal: Any) -> bool:
    if goal not in replay.g:
        return False
    first, second = ([*replay.scores(each).values()][-1] for each in (state, goal))
    return first < second - TOLERANCE


def _scored(replay: Replay, state: Any) -> str:
    name, value = [*replay.scores(state).items()][-1]
    return f"{state} ({name} = {number(value)})"
