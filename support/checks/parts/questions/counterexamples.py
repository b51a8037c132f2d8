"""Judges a graph that is meant to defeat a strategy, under every way of breaking ties."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from support.audit import TOLERANCE, Overestimate, flaws
from support.checks import Verdict
from support.checks.parts.questions.blocks import edges_as_text
from support.checks.parts.questions.reading import Unreadable
from support.checks.parts.questions.task import MOST_STATES
from support.checks.parts.searches.case import Case
from support.checks.text import paragraph, printable

Route = tuple[str, ...]


@dataclass(frozen=True)
class Strategy:
    name: str
    heuristic: str = ""  # what h has to be: "admissible" or "consistent"
    priority: Callable[[float, float], float] = lambda g, h: g + h
    reopens: bool = True
    early_goal_test: bool = False


STRATEGIES = {
    "greedy_misled": Strategy("greedy search", "consistent", lambda g, h: h),
    "overestimate_misleads": Strategy("a correct A*"),
    "early_goal_test_fails": Strategy(
        "an A* that returns on generating a goal", "consistent", early_goal_test=True
    ),
    "reopening_needed": Strategy("an A* that never reopens", "admissible", reopens=False),
}


def read_case(seen: dict[str, Any]) -> Case | None:
    """Return the graph that the worker noted, or None if it has too many states."""
    states = seen["states"] or []
    if max(seen["size"], len(states)) > MOST_STATES:
        return None
    names = [printable(state["name"], 20) for state in states]
    if len(set(names)) < len(names):  # such as 1 and "1"
        names = [f"{name}#{number}" for number, name in enumerate(names)]
    try:
        by_name = dict(zip(names, states, strict=True))
        h = {name: _amount(state["h"]) for name, state in by_name.items()}
        costs = {x: zip(names, map(_amount, by_name[x]["costs"]), strict=True) for x in names}
        edges = {x: {y: cost for y, cost in costs[x] if cost < math.inf} for x in names}
        start = names[seen["start"]]
    except (ValueError, TypeError, IndexError):
        raise Unreadable("it needs a start, and costs and estimates of 0 or more") from None
    return Case("graph", edges, start, frozenset(x for x in names if by_name[x]["goal"]), h)


def _amount(text: str) -> float:
    if not float(text) >= 0:
        raise ValueError(text)
    return float(text)


def judge(strategy: Strategy, case: Case | None) -> Verdict:
    """Name every condition that the graph misses."""
    if case is None:
        text = f"Your graph has more than {MOST_STATES} states. It may have at most six."
        return Verdict(0, text, "graph-too-large")
    missed = dict(_missed(strategy, case))
    if not missed:
        return Verdict()
    goals = " or ".join(state for state in case.edges if state in case.goals) or "none"
    estimates = ", ".join(f"h({state}) = {h:g}" for state, h in case.h.items())
    graph = f"{edges_as_text(case)}\nstart {case.start}, goal {goals}\n{estimates}".strip()
    blocks = [graph, *map(paragraph, missed.values())]
    return Verdict(0, "\n\n".join(blocks), next(iter(missed)))


def _missed(strategy: Strategy, case: Case) -> Iterator[tuple[str, str]]:
    found = flaws(case.edges, [state for state in case.edges if state in case.goals], case.h)
    too_high = [flaw for flaw in found if isinstance(flaw, Overestimate)]
    too_steep = [flaw for flaw in found if flaw not in too_high]
    unfit = {"admissible": too_high, "consistent": too_steep or too_high}.get(strategy.heuristic)
    if unfit:
        text = f"Here h has to be {strategy.heuristic}, and yours is {unfit[0]}."
        yield f"graph-not-{strategy.heuristic}", text
    if not case.solvable:
        yield "graph-no-path", "No goal can be reached from the start, so no path is returned."
        return
    least = min(case.cost_to.get(goal, math.inf) for goal in case.goals)
    routes = sorted((case.cost(route), route) for route in _returned(strategy, case))
    (cost, route), (worst, _) = routes[0], routes[-1]
    if cost <= least + TOLERANCE:
        returns = f"{strategy.name} returns {' '.join(route)}, at cost {cost:g}"
        if worst <= least + TOLERANCE:
            yield "graph-does-not-mislead", f"On this graph {returns}, and no path is cheaper."
        else:
            text = f"With one way of breaking ties, {returns}, and no path is cheaper."
            yield "graph-needs-a-tie", f"{text} It must fail for every way of breaking ties."


def _returned(strategy: Strategy, case: Case) -> frozenset[Route]:
    """Return every path that the strategy can return on a graph of a few states."""

    @cache
    def onwards(known: frozenset[Route], waiting: frozenset[str]) -> frozenset[Route]:
        """`known` holds the best way found to each state."""
        way = {route[-1]: route for route in known}
        g = {state: case.cost(route) for state, route in way.items()}
        rank = {state: strategy.priority(g[state], case.h[state]) for state in waiting}
        endings = set[Route]()
        for state in (x for x in waiting if rank[x] <= min(rank.values()) + TOLERANCE):
            better = {
                target: (*way[state], target)
                for target, cost in case.edges[state].items()
                if target not in way
                or (g[state] + cost < g[target] and (strategy.reopens or target in waiting))
            }
            if state in case.goals:
                endings.add(_by_parents(way, state))
            elif strategy.early_goal_test and (goals := case.goals & better.keys()):
                endings.update(better[goal] for goal in goals)
            else:
                endings |= onwards(
                    frozenset((way | better).values()), waiting - {state} | {*better}
                )
        return frozenset(endings)

    return onwards(frozenset([(case.start,)]), frozenset([case.start]))


def _by_parents(way: dict[str, Route], state: str) -> Route:
    """A parent may have been reached more cheaply since, and a search would return that way."""
    return (*_by_parents(way, way[state][-2]), state) if len(way[state]) > 1 else (state,)
