"""Makes a failing case simpler: fewer states, fewer edges and smaller numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, islice
from typing import Any

from support.audit import TOLERANCE
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.mistakes import stopped_by
from support.checks.parts.searches.run import Run, perform
from support.checks.student import StudentCode
from support.checks.trouble import HANGS
from support.distances import distances_to

BUDGET = 600  # runs of the student's search; a count, so that the result is repeatable
BATCH = 12
SLOW_TO_SHOW = (*HANGS, "memory", "deadline")  # every attempt would take the whole allowance
SMALL_NUMBERS = range(1, 10)
LARGEST_PLAIN_NUMBER = 100  # a case with only whole numbers up to this keeps them


def shrink(student: StudentCode, run: Run, still_fails: Callable[[Run], bool]) -> Run:
    """Return the smallest run found that `still_fails`."""
    spent, hangs = 0, student.clock.hangs
    candidates = _smaller(run.case)
    if stopped_by(run, *SLOW_TO_SHOW):
        return run
    while spent < BUDGET and student.clock.hangs == hangs:
        if not (batch := list(islice(candidates, BATCH))):
            break
        spent += len(batch)
        if failing := next(filter(still_fails, perform(student, run.algorithm, batch)), None):
            run, candidates = failing, _smaller(failing.case)
    return run


def with_small_numbers(student: StudentCode, run: Run, still_fails: Callable[[Run], bool]) -> Run:
    """Return a run on the same graph with small whole numbers, if the search goes the same way."""

    def is_alike(other: Run) -> bool:
        return (other.asked, other.path) == (run.asked, run.path) and still_fails(other)

    if run.after or stopped_by(run, *SLOW_TO_SHOW):
        return run
    candidates = (case for case in _renumbered(run.case) if _is_as_fair(case, run.case))
    hangs = student.clock.hangs
    while student.clock.hangs == hangs and (batch := list(islice(candidates, BATCH))):
        if alike := next(filter(is_alike, perform(student, run.algorithm, batch)), None):
            return alike
    return run


def _renumbered(case: Case) -> Iterator[Case]:
    """Yield the case with other numbers, the smallest first. They keep their order, and 0 stays."""
    numbers = sorted({*case.costs, *case.h.values()} - {0})
    if case.grid or case.about or case.has_huge_costs:
        return
    if all(n % 1 == 0 and n <= LARGEST_PLAIN_NUMBER for n in numbers):
        return
    for small in sorted(combinations(SMALL_NUMBERS, len(numbers)), key=sum):
        new: dict[float, float] = dict(zip((0, *numbers), (0, *small), strict=True))
        edges = {s: {t: new[cost] for t, cost in out.items()} for s, out in case.edges.items()}
        yield replace(case, edges=edges, h={state: new[h] for state, h in case.h.items()})


def _smaller(case: Case) -> Iterator[Case]:
    """Yield simpler cases that are as fair as `case`, the largest cuts first."""
    candidates = _smaller_mazes(case) if case.grid else _smaller_graphs(case)
    return (candidate for candidate in candidates if _is_as_fair(candidate, case))


def _is_as_fair(candidate: Case, case: Case) -> bool:
    """Say whether a correct search has to pass `candidate` for the same reasons as `case`."""
    kinds = {(c.solvable, c.start in c.goals, c.consistent) for c in (candidate, case)}
    true = distances_to(candidate.edges, candidate.goals)
    is_admissible = all(candidate.h.get(state, 0) <= true[state] + TOLERANCE for state in true)
    return len(kinds) == 1 and is_admissible


def _smaller_graphs(case: Case) -> Iterator[Case]:
    others = [state for state in case.edges if state != case.start]
    for state in others:
        yield _without(case, state)
    for state in others:
        yield _without(case, state, bypass=True)
        if state in case.edges[case.start]:
            yield _without(replace(case, start=state), case.start)
        if case.goals & case.edges[state].keys() and state not in case.goals:
            nearer = replace(case, goals=case.goals | {state}, h={})
            yield from (_without(nearer, goal) for goal in others if goal in case.goals)
    for source, target, _ in case.triples():
        out = {state: cost for state, cost in case.edges[source].items() if state != target}
        yield replace(case, edges=case.edges | {source: out})
    if any(case.h.values()):
        yield replace(case, h={})
    for source, target, cost in case.triples():
        if cost != 1:
            yield replace(case, edges=case.edges | {source: case.edges[source] | {target: 1}})


def _without(case: Case, gone: Any, bypass: bool = False) -> Case:
    """Remove a state, and what only it led to. With `bypass`, its parents inherit its edges."""
    edges = {}
    for source, out in case.edges.items():
        onward = case.edges[gone] if bypass and gone in out else {}
        merged = {target: out[gone] + cost for target, cost in onward.items()} | out
        edges[source] = {target: cost for target, cost in merged.items() if target != gone}
    kept = replace(case, edges=edges).steps_to
    return replace(
        case,
        edges={state: out for state, out in edges.items() if state in kept},
        goals=frozenset(goal for goal in case.goals if goal in kept),
        h={state: value for state, value in case.h.items() if state in kept},
    )


def _smaller_mazes(case: Case) -> Iterator[Case]:
    """Drop one row or column that does not hold the start."""
    grid = case.grid or []
    for axis, size in enumerate((len(grid), len(grid[0]))):
        for cut in set(range(size)) - {case.start[axis]}:
            rows = [
                [cost for c, cost in enumerate(row) if (r, c)[axis] != cut]
                for r, row in enumerate(grid)
            ]
            start, *goals = (
                tuple(x - (index == axis and x > cut) for index, x in enumerate(cell))
                for cell in (case.start, *sorted(case.goals))
                if cell[axis] != cut
            )
            yield Case.of_maze(case.name, [row for row in rows if row], start, goals, case.diagonal)
