"""Audits a formulation's heuristic over the student's own space, and measures its strength."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from support.audit import TOLERANCE, Overestimate, flaws
from support.checks import Verdict
from support.checks.parts.formulations.space import Instance, Space, explore, failure, with_probe
from support.checks.parts.formulations.task import HUGE
from support.checks.student import StudentCode
from support.checks.text import counted, paragraph

Explored = list[tuple[Instance, Space]]


def judge(student: StudentCode, answers: Sequence[Instance]) -> Verdict:
    explored: Explored = []
    for answer, space in explore(student, answers, "h"):
        if isinstance(space, Verdict):
            return with_probe(space, answer, "h", _is_sound)
        if verdict := unsound(answer, space):
            return with_probe(verdict, answer, "h", _is_sound)
        explored.append((answer, space))
    return strength(explored)


def strength(explored: Explored) -> Verdict:
    if not any(space.goals and 0 not in space.goals for _, space in explored):
        text = "We can check the heuristic only when your moves reach a goal."
        return Verdict(0, text, repairable=False)
    measure = both_legs if explored[0][0].is_our("PickupDelivery") else beats_zero
    return replace(measure(explored), repairable=False)


def _is_sound(answer: Instance, space: Space) -> bool:
    return not unsound(answer, space)


def unsound(answer: Instance, space: Space) -> Verdict | None:
    h = {state: space.h.get(state, 0) for state in range(len(space.names))}
    h |= {state: math.inf for state in h if h[state] == HUGE}
    known = {s: {t: cost for t, cost in space.edges[s].items() if t in h} for s in h}
    flaw = next(iter(flaws(known, space.goals & h.keys(), h)), None)
    if flaw is None:
        return None
    if isinstance(flaw, Overestimate):
        diagnosis = "not-admissible"
        shown = paragraph(
            f"At the last of these states, h = {flaw.estimate:g}, but a goal costs only "
            f"{flaw.true_cost:g} to reach."
        )
    else:
        diagnosis = "not-consistent"
        shown = (
            f"A move from the last of these costs {flaw.cost:g}, and h falls by {flaw.fall:g}:\n"
            f"  {space.show(flaw.successor)}"
        )
    return failure(answer, diagnosis, space.witness(flaw.state), shown)


def both_legs(explored: Explored) -> Verdict:
    """At each depth, the sorted estimates must reach those that the two legs give."""
    for answer, space in explored:
        # In a space of another shape, only the start is sure to be the same state.
        for depth, floor in enumerate(answer.floor[: None if space.kinds == answer.kinds else 1]):
            states = (state for state, steps in space.steps_to.items() if steps == depth)
            level = sorted((space.h.get(state, 0), state) for state in states)
            for (estimate, state), least in zip(level, floor, strict=False):
                if estimate < least - TOLERANCE:
                    question = (
                        "It must reach the Manhattan distance of the trip that is left. Which "
                        "cells must still be visited, and in which order?"
                    )
                    shown = paragraph(
                        f"At the last of these states, h = {estimate:g}. That state, or another "
                        f"one {counted(depth, 'move')} from the start, needs at least {least:g}."
                    )
                    path = space.witness(state)
                    return failure(answer, "weak-heuristic", path, shown, question=question)
    return Verdict()


def beats_zero(explored: Explored) -> Verdict:
    """Some state that A* has to expand with h = 0 must be one that it now need not."""
    for _, space in explored:
        best = space.kinds.optimum[0] - TOLERANCE
        if any(g < best <= g + space.h.get(state, 0) for state, g in space.cost_to.items()):
            return Verdict()
    answer = explored[0][0]
    easier = "one of its rules were dropped"
    easier = "there were no walls, or only one dot" if answer.is_our("EatAllDots") else easier
    shown = "With your heuristic, A* expands as many states as with h = 0."
    question = f"What would the problem cost if {easier}?"
    return failure(answer, "weak-heuristic", shown, question=question)
