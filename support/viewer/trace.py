"""A run as a list of steps, which the page and the terminal both show."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from support.checks.parts.searches.explain import number
from support.checks.parts.searches.rules import Fault, Faults, judge, path_fault
from support.checks.parts.searches.run import Run

MOST_STEPS = 50_000
Scores = dict[str, float]


@dataclass(frozen=True)
class Step:
    state: Any
    scores: Scores
    reached: dict[Any, Scores]  # what joined the frontier, or got a better g


@dataclass(frozen=True)
class Trace:
    label: str
    run: Run
    cut: bool = False  # whether we stopped a search that was only long

    @cached_property
    def faults(self) -> Faults:
        return judge(self.run)

    @property
    def illegal(self) -> Fault | None:
        """The first expansion that no correct search would make."""
        return next((fault for fault in self.faults.values() if fault.step is not None), None)

    @property
    def start(self) -> Scores:
        return self.run.replayed(0).scores(self.run.case.start)

    @cached_property
    def steps(self) -> list[Step]:
        replay, steps = self.run.replayed(0), []
        for state in self.run.expansions[:MOST_STEPS]:
            reached = {successor: replay.scores(successor) for successor in replay.expand(state)}
            steps.append(Step(state, replay.scores(state), reached))
        return steps

    @property
    def path(self) -> list[Any]:
        """The states of the returned path, valid or not."""
        return [state for state in self.run.path or () if state in self.run.case.edges]

    @property
    def complaint(self) -> str:
        """What is wrong with the way that the search ended, if anything."""
        fault = self.faults.get("answer") or self.faults.get("best")
        return fault.text if fault and not self.cut else ""

    @property
    def summary(self) -> str:
        run, count = self.run, len(self.run.expansions)
        text = f"{count:,} expanded"
        if self.cut:
            text += ", which is as far as the viewer follows a search on a board"
        elif run.path and not path_fault(run.case, run.path):
            text += f", a path of {len(run.path) - 1:,} moves and cost {number(run.cost(run.path))}"
        elif not self.complaint:
            text += ", no path"
        if count > MOST_STEPS:
            text += f" (the first {MOST_STEPS:,} steps are shown)"
        return f"{text}. {self.complaint}".strip()
