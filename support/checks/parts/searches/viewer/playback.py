"""A run as a list of steps with what is wrong in it, which the page and the terminal both show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Any

from support.checks.grading.report import NOT_BEGUN
from support.checks.parts.searches.causes import Charges
from support.checks.parts.searches.explain import number
from support.checks.parts.searches.mistakes import stopped_by
from support.checks.parts.searches.replay import DepthFirst
from support.checks.parts.searches.rules import Violation, Violations, path_violation
from support.checks.parts.searches.run import Run
from support.checks.parts.searches.viewer import steps
from support.checks.parts.searches.viewer.program import Program
from support.checks.parts.searches.viewer.steps import Iteration, Misstep, Scores, Step
from support.checks.text import counted
from support.checks.trouble import Place

MOST_STEPS = 50_000
LONGEST_ROUTE = 300  # characters of a path that is written out


@dataclass(frozen=True)
class FaultNote:
    """What is said of one of the faults that `lab.py check` lists."""

    number: int
    hint: str
    places: Sequence[Place]
    step: int | None  # at which this run shows it, if we can tell
    command: str  # that plays its own case, if that can be played
    blocked: str  # if other faults hide it, which to fix first


@dataclass
class Playback:
    label: str
    returned: Run  # just as the search returned it
    charges: Charges = field(default_factory=lambda: Charges((), {}))
    may_be_long: bool = False  # whether a correct search may need more calls than we record
    remarks: Sequence[str] = ()  # more that is wrong, of which the rules know nothing
    hides_best: bool = False  # whether the best path is an answer that the student has to find
    program: Program = field(default_factory=Program)
    faults: Sequence[FaultNote] = ()

    @cached_property
    def run(self) -> Run:
        """The run as the grader reads it, with a backwards path turned round, for example."""
        return self.charges.as_meant(self.returned)

    @cached_property
    def violations(self) -> Violations:
        return self.charges.judge(self.returned)

    @property
    def deepens(self) -> bool:
        return self.run.algorithm.stack and self.run.algorithm.measure == "cost"

    @property
    def is_not_begun(self) -> bool:
        return stopped_by(self.run, *NOT_BEGUN)

    @property
    def is_wrong(self) -> bool:
        return bool(self.complaints) and not self.is_not_begun

    @cached_property
    def is_cut_off(self) -> bool:
        """Whether we stopped a search that was only long, and was still getting somewhere."""
        run = self.run
        if not (self.may_be_long and stopped_by(run, "runaway")) or self.illegal:
            return False
        if 10 * len(run.expansions) < len(run.asked):  # it asked about one state over and over
            return False
        if self.deepens:
            bounds = {each.number: each.bound for each in self.iterations}
            return len(set(bounds.values())) > len(bounds) / 2
        return not set(run.asked) <= set(run.asked[: len(run.asked) // 2])

    @property
    def illegal(self) -> Violation | None:
        """The first expansion that no correct search would make."""
        return next((each for each in self.violations.values() if each.step is not None), None)

    @cached_property
    def calls(self) -> Sequence[int]:
        """The calls that are steps. In a search that never ended, a repeated call is one too."""
        run = self.run
        if stopped_by(run, "runaway") and (self.deepens or not self.is_cut_off):
            return range(len(run.asked))
        if self.deepens and run.calls:  # whose first iterations may each be one call
            last = run.calls[-1]
            return range(last + len([*takewhile(lambda s: s == run.asked[last], run.asked[last:])]))
        return run.calls

    @property
    def calls_made(self) -> list[int]:
        """How many calls there have been at first, and by the end of each step that is shown."""
        ends = [*self.calls, self.calls[-1] + 1] if self.calls else [0]
        return ends[: MOST_STEPS + 1]

    @property
    def start(self) -> Scores:
        return self.run.replayed(0).scores(self.run.case.start)

    @property
    def store(self) -> str:
        """What the search keeps its states in."""
        if self.deepens:
            return "current path"
        return "stack" if isinstance(self.run.replayed(0), DepthFirst) else "frontier"

    @property
    def order(self) -> str:
        """What decides which state goes next."""
        formula = getattr(self.run.replayed(0), "formula", "")
        if self.deepens:
            return f"{formula} within a bound"
        return f"least {formula}" if formula else "newest first" * (self.store == "stack")

    @cached_property
    def steps(self) -> list[Step]:
        states = [self.run.asked[call] for call in self.calls[:MOST_STEPS]]
        if self.deepens:
            return steps.Iterations(self.run.case).steps(states)
        if self.store == "stack":
            return steps.stack_steps(self.run, states)
        return steps.frontier_steps(self.run.replayed(0), states)

    @property
    def iterations(self) -> list[Iteration]:
        """The iteration of each step, if the search deepens."""
        return [step.iteration for step in self.steps if step.iteration]

    @property
    def path(self) -> list[Any]:
        """The states of the returned path, valid or not."""
        return [state for state in self.run.path or () if state in self.run.case.edges]

    @property
    def cost(self) -> float | None:
        """The cost of the returned path, or None if that is not a valid one."""
        case, path = self.run.case, self.run.path
        return case.cost(path) if path and not path_violation(case, path) else None

    @cached_property
    def better_path(self) -> list[Any]:
        """The best path, if the search returned a worse one or wrongly none."""
        run = self.run
        gave_up = not (run.path or run.trouble or run.not_a_pair or run.not_a_path)
        if "best" in self.violations or (gave_up and run.case.solvable):
            return run.case.best_path(run.algorithm.measure or "steps")
        return []

    @property
    def expanded(self) -> int:
        return len(self.calls)

    @property
    def end(self) -> int:
        """The number of the step that returns."""
        return self.expanded + 1

    @cached_property
    def misstep(self) -> Misstep | None:
        """The first choice that no correct search would make, or else where the path went wrong."""
        if self.illegal:
            return steps.wrong_choice(self.run, self.calls, self.illegal)
        if not self.better_path:
            return steps.stuck(self.run)
        return steps.early_return(self.run, self.end, self.better_path) or self.second_way

    @cached_property
    def second_way(self) -> Misstep | None:
        """Where there were two ways to a state, and the search went on as if by the worse."""
        if self.store != "frontier" or not self.run.algorithm.measure:
            return None
        if "best" in self.violations and (way := steps.worse_way_in_path(self.run, self.steps)):
            return way
        if self.illegal and self.misstep:
            return steps.better_way_unused(self.run, self.steps, self.misstep)
        return None

    @property
    def marked(self) -> dict[int, Misstep]:
        """The steps to mark, in order. A second way is marked if some fault is shown there."""
        way = self.second_way
        blamed = way if way and any(fault.step == way.step for fault in self.faults) else None
        return dict(sorted({each.step: each for each in (blamed, self.misstep) if each}.items()))

    @cached_property
    def complaints(self) -> list[str]:
        """All that is wrong with this run."""
        said = [
            violation.text
            for rule, violation in self.violations.items()
            if violation.step is None and not (self.is_cut_off and rule == "answer")
        ]
        if self.misstep:
            said.insert(len(said) if self.run.trouble else 0, self.misstep.text)
        if (best := self.better_path) and not self.hides_best:
            measure = self.run.algorithm.measure
            title = {"steps": "The shortest path", "cost": "The cheapest path"}.get(measure or "")
            cost = sum(self.run.case.edges.get(a, {}).get(b, 1) for a, b in pairwise(best))
            route = f": {' > '.join(map(str, best))}"
            route = "" if self.run.case.grid or len(route) > LONGEST_ROUTE else route
            said.append(f"{title or 'One path'} has {_size(best, cost)}{route}.")
        return [*self.remarks, *said]

    @property
    def result(self) -> str:
        """What the search did, right or wrong."""
        run, count = self.run, self.expanded
        if self.is_not_begun:
            return "Nothing to judge yet."
        text = f"{count:,} expanded"
        if stopped_by(run, "runaway") and not self.is_cut_off:
            text = f"{count:,} expansions of {counted(len(set(run.asked)), 'state')}"
        if self.iterations and count <= MOST_STEPS:
            text += f" in {counted(self.iterations[-1].number, 'round')}"
        if self.is_cut_off:
            text += ", which is as far as the viewer follows a search"
        elif self.cost is not None:
            text += f", a path of {_size(self.path, self.cost)}"
            text += " once it runs from the start to the goal" * ("form" in self.violations)
        elif "answer" not in self.violations:
            text += ", no path"
        if count > MOST_STEPS:
            text += f" (the first {MOST_STEPS:,} steps are shown)"
        return f"{text}."


def _size(path: Sequence[Any], cost: float) -> str:
    return f"{counted(len(path) - 1, 'move')} and cost {number(cost)}"
