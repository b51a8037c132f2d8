"""A part in which students formulate problems, be they our nine or a course's own."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from support.checks import Check, Command, Context, Mistake, Part
from support.checks.parts.formulations.mistakes import MISTAKES
from support.checks.parts.formulations.space import Instance
from support.checks.parts.formulations.watching import student_case
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.viewer import WATCH


@dataclass(frozen=True, kw_only=True)
class FormulationPart(Part):
    instances: Callable[[], Mapping[str, Instance]]  # by the names that `lab.py watch` takes
    mistakes: Sequence[Mistake] | Mapping[str, str] = MISTAKES
    commands: Sequence[Command] = (WATCH,)  # which says so if there is no search

    def watched(self, name: str, context: Context) -> tuple[Case, str]:
        return student_case(context, name, self.instances()[name])


def states_check(name: str, weight: float) -> Check:
    return Check(f"{name} has the right states and moves", weight, id=name)


def heuristic_check(name: str, weight: float) -> Check:
    return Check(f"{name} has a consistent, useful heuristic", weight, id=f"{name}-heuristic")
