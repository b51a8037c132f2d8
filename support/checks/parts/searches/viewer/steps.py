"""A run step by step: what a correct search holds after each, and the steps that go wrong.

Steps count from 1, and the return is the last.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from support.audit import TOLERANCE
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.explain import number
from support.checks.parts.searches.mistakes import stopped_by
from support.checks.parts.searches.replay import DepthFirst, Replay
from support.checks.parts.searches.rules import Violation
from support.checks.parts.searches.run import Run
from support.checks.text import counted

MOST_NAMED = 3  # of the states that could have gone next
MOST_IN_A_ROW = 100  # calls about one state, beyond which a search that was stopped was stuck on it
Scores = dict[str, float]  # of a state. The first is its g or depth, and the last its priority


class Iteration(NamedTuple):
    number: int
    bound: float
    kept: int  # how much of the current path stays in front of the expanded state


class Step(NamedTuple):
    state: Any
    scores: Scores
    #: What joined the frontier or got a better g. In an iteration, the successors still to try.
    reached: dict[Any, Scores]
    iteration: Iteration | None = None  # only for a search that deepens


class Misstep(NamedTuple):
    step: int
    state: Any | None  # that was taken, or else that there were two ways to
    right: list[Any]  # what could have gone next instead
    text: str
    is_choice: bool = True  # if so, it is shown as things stood before the step


class Way(NamedTuple):
    """One way to a state, and the step that finds it."""

    step: int
    parent: Any
    length: float  # from the start


def frontier_steps(replay: Replay, states: Sequence[Any]) -> list[Step]:
    steps = []
    for state in states:
        reached = {successor: replay.scores(successor) for successor in replay.expand(state)}
        steps.append(Step(state, replay.scores(state), reached))
    return steps


def stack_steps(run: Run, states: Sequence[Any]) -> list[Step]:
    """List what each step of a DFS pushes, with the state that goes on top last."""
    replay, steps = DepthFirst(run.case), []
    replay.reading = reading = _when_it_marks(run, states)
    depths = replay.depths[reading]
    for state in states:
        again = state in replay.expanded
        pushed = replay.expand(state)
        if reading == "latest" and not again:
            pushed = [each for each in run.case.edges[state] if each not in replay.expanded]
        reached = {successor: {"depth": depths[successor]} for successor in pushed}
        steps.append(Step(state, {"depth": depths[state]}, reached))
    # The first step that pushes several states shows which of them this search takes first.
    forks = ((step, after) for step, after in pairwise(steps) if len(step.reached) > 1)
    if next((after.state == next(iter(step.reached)) for step, after in forks), False):
        return [step._replace(reached=dict(reversed(step.reached.items()))) for step in steps]
    return steps


def _when_it_marks(run: Run, states: Sequence[Any]) -> str:
    """Say whether a DFS marks at push ("first") or at pop ("latest"), from its order and path."""
    replay = DepthFirst(run.case)
    replay.after(states)

    def fits_path(reading: str) -> int:
        depths = replay.depths[reading]
        return sum(depths.get(state) == depth for depth, state in enumerate(run.path or ()))

    return max(replay.readings, key=fits_path, default=replay.reading)


def is_within(bound: float, scores: Scores) -> bool:
    return scores["f"] <= bound + TOLERANCE


class Iterations:
    """Follows an IDA*. An iteration's bound is the least f that the one before left untried."""

    def __init__(self, case: Case) -> None:
        self.case, self.number, self.bound = case, 0, case.h.get(case.start, 0)
        self.path: list[Step] = []  # a successor leaves its parent's `reached` when it is tried
        self.entered: list[Step] = []  # all that have been on the path in this iteration

    def steps(self, states: Sequence[Any]) -> list[Step]:
        pairs = zip_longest(states, states[1:], fillvalue=self.case.start)
        return [self._step(state, upcoming) for state, upcoming in pairs]

    def _step(self, state: Any, upcoming: Any) -> Step:
        on_path = [step.state for step in self.path]
        if not self.path or (state == self.case.start and self._iteration_is_over(upcoming)):
            left = (scores["f"] for step in self.entered for scores in step.reached.values())
            self.bound = max(self.bound, min(left, default=self.bound))
            self.number, self.path, self.entered = self.number + 1, [], []
            self._enter(state, self._scores(state, 0))
        elif state in on_path:
            del self.path[on_path.index(state) + 1 :]
        else:
            self._enter(state, self._back_up_for(state))
        tip, iteration = self.path[-1], Iteration(self.number, self.bound, len(self.path) - 1)
        return Step(state, tip.scores, dict(tip.reached), iteration)

    def _iteration_is_over(self, upcoming: Any) -> bool:
        """Tell a new iteration from a second look at the start."""
        untried = self.path[0].reached
        repeats = upcoming != self.case.start and upcoming not in untried and len(self.entered) > 1
        return repeats or not any(is_within(self.bound, scores) for scores in untried.values())

    def _back_up_for(self, state: Any) -> Scores:
        """Cut the path back to the latest parent that offers `state` within the bound."""
        offers = {i: at.reached[state] for i, at in enumerate(self.path) if state in at.reached}
        if not offers:  # no correct search gets here, and the step is marked as illegal
            tip = self.path[-1]
            return self._scores(state, tip.scores["g"] + self.case.edges[tip.state].get(state, 0))
        within = [index for index, scores in offers.items() if is_within(self.bound, scores)]
        parent = within[-1] if within else min(offers, key=lambda index: offers[index]["f"])
        self.bound = max(self.bound, offers[parent]["f"])  # the student's was at least this high
        del self.path[parent + 1 :]
        return self.path[parent].reached.pop(state)

    def _enter(self, state: Any, scores: Scores) -> None:
        on_path = {state, *(step.state for step in self.path)}
        untried = {
            successor: self._scores(successor, scores["g"] + cost)
            for successor, cost in self.case.edges[state].items()
            if successor not in on_path
        }
        self.path.append(Step(state, scores, untried))
        self.entered.append(self.path[-1])

    def _scores(self, state: Any, g: float) -> Scores:
        h = self.case.h.get(state, 0)
        return {"g": g, "h": h, "f": g + h}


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
    if left == goal or (goal is not None and not _goes_before(replay, left, goal)):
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
    """List the ways to a state that these steps find. Each is better than the one before."""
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


def _goes_before(replay: Replay, state: Any, goal: Any) -> bool:
    if goal not in replay.g:
        return False
    first, second = ([*replay.scores(each).values()][-1] for each in (state, goal))
    return first < second - TOLERANCE


def _scored(replay: Replay, state: Any) -> str:
    name, value = [*replay.scores(state).items()][-1]
    return f"{state} ({name} = {number(value)})"
