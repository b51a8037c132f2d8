"""Turns a student's own formulation into a case that `lab.py watch` can play a search on."""

from __future__ import annotations

import math
from collections import Counter

from support.checks import Context, Verdict
from support.checks.parts.formulations.estimates import unsound
from support.checks.parts.formulations.space import Instance, Space, explore
from support.checks.parts.searches.case import Case
from support.checks.text import counted, printable

MOST_STATES = 5_000
LONGEST_NAME = 1_000


def student_case(context: Context, title: str, instance: Instance) -> tuple[Case, str]:
    """Return their space with each state as its text, and any flaw of their heuristic on it."""
    student, flaw = context.student(instance.file), ""
    [(_, space)] = explore(student, [instance], "h", MOST_STATES)
    if isinstance(space, Verdict):  # a search that needs no heuristic can still be watched
        flaw = f"Your heuristic did not work, so h = 0 here.\n{space.trouble or space.text}"
        [(_, space)] = explore(student, [instance], None, MOST_STATES)
    if isinstance(space, Verdict):
        raise ValueError(f"your {instance.name} cannot be searched yet.\n\n{space.text}")
    if space.horizon < math.inf:
        raise ValueError(
            f"your {instance.name} has far too many states on {title}. Run python lab.py check"
        )
    if verdict := unsound(instance, space):
        what = str(verdict.diagnosis).replace("-", " ")
        flaw = f"Your heuristic is {what} on this problem. Run python lab.py check."
    names = _distinct_names(space)
    case = Case(
        title,
        {names[s]: {names[t]: cost for t, cost in out.items()} for s, out in space.edges.items()},
        names[0],
        frozenset(names[goal] for goal in space.goals),
        {names[state]: estimate for state, estimate in space.h.items()},
        about=f"Your own {instance.name}, which has {counted(len(names), 'state')} here.",
    )
    return case, flaw


def _distinct_names(space: Space) -> list[str]:
    """Number the states that are unequal but look the same."""
    names = [printable(" ".join(name.splitlines()), LONGEST_NAME) for name in space.names]
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} #{state}" for state, name in enumerate(names)]
