"""A part in which students formulate problems, be they our nine or a course's own."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from support.checks import Check, Command, Context, Mistake, Part
from support.checks.parts.formulations.space import Instance
from support.checks.parts.formulations.watching import student_case
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.viewer import WATCH

MISTAKES = (
    Mistake("state-holds-too-much", summary="States that are the same situation are not equal."),
    Mistake(
        "state-holds-too-little", summary="A goal is reached too cheaply, in too small a space."
    ),
    Mistake("too-many-states", summary="The space is larger than the problem's."),
    Mistake("too-few-states", summary="The space is smaller than the problem's."),
    Mistake("illegal-move", summary="Some state has a move that the rules do not allow."),
    Mistake("missing-move", summary="Some state lacks a move that the rules allow."),
    Mistake("wrong-cost", summary="The moves have the wrong costs."),
    Mistake("wrong-goal", summary="The wrong states are goals."),
    Mistake("unhashable-state", summary="A state cannot go in a set."),
    Mistake("not-admissible", summary="The heuristic overestimates."),
    Mistake("not-consistent", summary="The heuristic falls by more than a move costs."),
    Mistake("weak-heuristic", summary="The heuristic is weaker than was asked for."),
)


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
