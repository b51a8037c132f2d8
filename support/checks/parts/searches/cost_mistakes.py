"""The mistakes of a search that orders its frontier by cost, as A* does."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import accumulate
from typing import Any

from support.checks import Mistake
from support.checks.parts.searches.evidence import Evidence, Node, Priority
from support.checks.parts.searches.mistakes import (
    ENDLESS,
    OVERWRITES_PARENT,
    endless_runs,
    stopped_by,
)
from support.checks.parts.searches.run import Run


def by_priority(id: str, hint: str, *priorities: Priority, wrong_figures: bool = True) -> Mistake:
    def proven_by(evidence: Evidence) -> bool:
        return evidence.ordered_by(*priorities)

    return Mistake(id, hint, ("order", "best"), proven_by=proven_by, wrong_figures=wrong_figures)


def rounded(way: Any, weight: float) -> list[Priority]:
    """The places where a student might round."""

    def as_it_goes(node: Node) -> float:
        return [*accumulate(node.edges, lambda g, cost: way(g + cost), initial=0.0)][
            -1
        ] + weight * node.h

    return [
        lambda node: sum(map(way, node.edges)) + weight * node.h,
        lambda node: way(node.g) + weight * node.h,
        lambda node: way(node.g + weight * node.h),
        as_it_goes,
    ]


def stops_on_sight(run: Run) -> bool:
    """Say whether the last expansion is the first that generated a goal."""
    sightings = [bool(run.case.goals & run.case.edges[state].keys()) for state in run.expansions]
    return sightings[-1:] == [True] and not any(sightings[:-1])


def owes_a_reopening(run: Run) -> bool:
    end = run.replayed()
    return any(state in end.expanded for state in end.waiting)


IGNORES_HEURISTIC = by_priority(
    "ignores-heuristic",
    "Your expansions are ordered by g alone, as if every h were 0. Where does the heuristic "
    "enter your priority?",
    lambda node: node.g,
    wrong_figures=False,
)


def priorities(weight: float) -> tuple[Mistake, ...]:
    """The ways to get g + weight * h wrong."""
    return (
        IGNORES_HEURISTIC,
        by_priority(
            "greedy",
            "Your expansions are ordered by h alone, which makes this a greedy search. Where does "
            "the cost of the path so far enter your priority?",
            lambda node: node.h,
            wrong_figures=False,
        ),
        Mistake(
            "orders-by-state",
            "Your expansions follow the order of the states' own names, whatever their f. Is the "
            "priority the first item of each entry? PriorityQueue.put(item, x) does not take x as "
            "a priority: its second argument is `block`.",
            ("order", "best"),
            proven_by=lambda e: e.ordered_by_name,
        ),
        by_priority(
            "ignores-costs",
            "Your expansions are ordered as if every move cost 1. Where do the costs that "
            "get_successors returns enter g?",
            lambda node: len(node.edges) + weight * node.h,
        ),
        by_priority(
            "last-edge-left-out",
            "Your priority for a successor uses the g of its parent: the cost of the last move is "
            "missing from f. Which g do you add h to?",
            lambda node: sum(node.edges[:-1]) + weight * node.h,
        ),
        by_priority(
            "parents-heuristic",
            "Your priority for a successor uses the heuristic of its parent. Which state do you "
            "pass to problem.heuristic?",
            lambda node: node.g + weight * sum(node.hs[-1:]),
        ),
        by_priority(
            "only-last-edge",
            "Your g is the cost of the last move alone. What did it cost to get to the parent?",
            lambda node: sum(node.edges[-1:]) + weight * node.h,
        ),
        by_priority(
            "heuristic-adds-up",
            "Your g also contains the estimates of the states along the path. Do you build a "
            "successor's g on its parent's g, or on its parent's f?",
            lambda node: node.g + weight * (sum(node.hs) + node.h),
        ),
        Mistake(
            "scales-heuristic",
            f"Your expansions are ordered by g + w * h for some w other than {weight:g}. Even a "
            "small factor changes the search. Is h taken as the problem gives it, and just once?",
            ("order", "best"),
            proven_by=lambda e: e.misorders and e.weights[0] <= e.weights[1],
            wrong_figures=True,
        ),
        by_priority(
            "rounds-costs",
            "Your expansions are ordered as if costs were rounded. Costs may be fractions, and a "
            "small difference still decides. Where does a number lose its fraction?",
            *(
                key
                for way in (int, round, math.ceil, *(lambda x, n=n: round(x, n) for n in (1, 2)))
                for key in rounded(way, weight)
            ),
        ),
    )


CHEAPEST_PATHS = (
    Mistake(
        "goal-test-at-generation",
        "You returned as soon as a goal was generated, while a state with a lower f was still "
        "waiting. When is it safe to say that no cheaper path exists?",
        ("best",),
        stops_on_sight,
        lambda e: e.searches and e.solved and all(map(stops_on_sight, e.solved)),
    ),
    Mistake(
        "parent-not-updated",
        "Your expansions are right, so you do notice cheaper ways to a state. But your path still "
        "goes through the parent that found it first. What else must change when g improves?",
        ("best",),
        proven_by=lambda e: e.parents_are("first") and not e.breaking("order"),
    ),
    Mistake(
        "never-improves",
        "Once you have seen a state you ignore every other way to it, even a cheaper one. Is the "
        "first path that reaches a state always its best?",
        ("best", "order"),
        proven_by=lambda e: e.parents_are("first") and e.keeps_first_priority(improve_g=False),
    ),
    replace(
        OVERWRITES_PARENT, proven_by=lambda e: e.right_on_trees and OVERWRITES_PARENT.proven_by(e)
    ),
    Mistake(
        "priority-not-updated",
        "When you find a cheaper way to a waiting state, it keeps its old place in the queue. How "
        "does the frontier learn of the lower f?",
        ("best", "order"),
        proven_by=lambda e: e.breaking("order") and e.keeps_first_priority(improve_g=True),
    ),
    Mistake(
        "never-reopens",
        "You found a cheaper way to a state that you had already expanded, and did not expand it "
        "again. With a heuristic that is not consistent, is a closed state really finished?",
        ("best",),
        lambda run: not run.case.consistent and owes_a_reopening(run),
        lambda e: (
            e.sound_on_trees and e.only_when(lambda case: not case.consistent, "best", "order")
        ),
    ),
    Mistake(
        "zero-cost-cycle",
        "You treat an equally cheap way to a state as an improvement, so a zero-cost cycle "
        "never ends. When is a new path really better than the one you have?",
        ("repeat", "answer"),
        lambda run: 0 in run.case.costs and stopped_by(run, *ENDLESS),
        lambda e: (
            e.solved
            and all(0 in run.case.costs for run in endless_runs(e))
            and not e.breaking("best")
        ),
        mended_at="[<>]",
    ),
)
