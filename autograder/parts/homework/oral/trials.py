"""Runs each search on new graphs of six states, and picks the run that shows most about it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from support.checks import Context
from support.checks.parts.searches import generated
from support.checks.parts.searches.case import Case, relabel
from support.checks.parts.searches.part import SearchPart
from support.checks.parts.searches.replay import DepthFirst
from support.checks.parts.searches.run import Algorithm, Run, perform

STATES, GRAPHS, MOST_EDGES = "SABCDG", 30, 10
FEWEST_EXPANSIONS, MOST_EXPANSIONS = 2, 9  # in a run that can be asked about
UNWRITTEN = ("not-written", "missing", "no-file")


class Step(NamedTuple):
    state: Any
    ties: list[Any]  # the other states that a correct search could have taken
    met_again: list[Any]  # its successors that were waiting already
    improved: list[Any]  # those of them to which it is a cheaper way


@dataclass(frozen=True)
class Trial:
    """One search, and the run of it that the questions are about."""

    name: str  # of the part
    part: SearchPart
    cases: list[Case]
    run: Run
    other: Run | None  # another order on the same graph, if the order is random

    @property
    def algorithm(self) -> Algorithm:
        return self.run.algorithm

    @property
    def runs(self) -> bool:
        return _can_be_followed(self.run)

    @property
    def is_written(self) -> bool:
        return not (self.run.trouble and self.run.trouble.kind in UNWRITTEN)

    @property
    def note(self) -> str:
        name, trouble = self.algorithm.name, self.run.trouble
        if not self.is_written:
            return f"{name} is missing or not written."
        if self.runs:
            return f"The order of {name} is random, or that of a set." if self.other else ""
        if trouble:
            return f"{name} does not run: “{trouble.message}”"
        return f"{name} expands too few or too many states to follow."


def try_searches(context: Context, parts: Mapping[str, SearchPart], seed: str) -> list[Trial]:
    # Cycles come last, since a search is tried only until it first goes wrong.
    cases = sorted(islice(_graphs(Random(seed)), GRAPHS), key=lambda case: case.has_cycle)
    searches = [(name, each) for name, part in parts.items() for each in part.algorithms]

    def runs(algorithm: Algorithm, cases: list[Case], worker_seed: int) -> list[Run]:
        return perform(context.student(algorithm.file, worker_seed), algorithm, cases, apart=True)

    first = [runs(algorithm, cases, 1) for _, algorithm in searches]
    trials = []
    for (name, algorithm), some in zip(searches, first, strict=True):
        if not (good := [run for run in some if _can_be_followed(run)]):
            trials.append(Trial(name, parts[name], cases, some[-1], None))
            continue
        pairs = list(zip(runs(algorithm, [run.case for run in good], 0), good, strict=False))
        differing = [(run, other) for run, other in pairs if run.expansions != other.expansions]
        run, other = max(differing or pairs, key=lambda pair: _interest(pair[0]))
        trials.append(Trial(name, parts[name], cases, run, other if differing else None))
    return trials


def steps(run: Run) -> Iterator[Step]:
    replay = run.algorithm.replay(run.case)
    for state in run.expansions:
        legal, waiting = replay.legal(), set(replay.waiting)
        yield Step(
            state,
            [other for other in legal if other != state and state in legal],
            [successor for successor in run.case.edges[state] if successor in waiting],
            [successor for successor in replay.expand(state) if successor in waiting],
        )


def place_of_repeats(run: Run) -> str:
    """Say what a depth-first run does with a waiting state that it reaches again, if it shows.

    The order does not tell where their code marks a state: a recursive search may do so first.
    """
    replay = run.replayed()
    if isinstance(replay, DepthFirst) and len(replay.readings) == 1:
        return {"first": "keeps its place", "latest": "moves ahead"}[replay.readings[0]]
    return ""


def may_use_heap(run: Run) -> bool:
    return not (run.replayed(0).unit or run.algorithm.stack)


def _can_be_followed(run: Run) -> bool:
    ended = not run.trouble or run.trouble.kind == "error"
    return ended and FEWEST_EXPANSIONS <= len(run.expansions) <= MOST_EXPANSIONS


def _interest(run: Run) -> tuple[int, ...]:
    taken = list(steps(run))
    has_tie = any(step.ties for step in taken)
    marks = bool(place_of_repeats(run)) or any(step.improved for step in taken)
    meets_again = any(step.met_again for step in taken)
    return not run.trouble, len(taken) > 2, has_tie, marks, meets_again, min(len(taken), 5)


def _graphs(rng: Random) -> Iterator[Case]:
    """Yield graphs in which a state has two ways to it, and the goal is three steps away."""
    while True:
        case = generated.crowded(rng, len(STATES), degree=2, costs=(1, 1, 2, 3, 4))
        goal, *more_goals = case.goals
        edges = {
            state: {to: cost for to, cost in out.items() if to != state and state != goal}
            for state, out in case.edges.items()
        }
        case = replace(case, edges=edges)
        far = case.steps_to
        if more_goals or len(far) < len(STATES) or far[goal] < 3 or not any(case.h.values()):
            continue
        has_shortcut = any(
            to in edges[sibling] for out in edges.values() for to in out for sibling in out
        )
        if has_shortcut and sum(map(len, edges.values())) <= MOST_EDGES:
            between = [state for state in edges if state not in (case.start, goal)]
            states = [case.start, *rng.sample(between, len(between)), goal]
            case = replace(case, edges={state: edges[state] for state in states})
            yield relabel(case, dict(zip(states, STATES, strict=True)))
