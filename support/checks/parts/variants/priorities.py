"""The searches that are A* under another priority, and so share its replay."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from support.checks import Context, Mistake, Verdict
from support.checks.parts.searches import (
    cost_places,
    generated,
    mistakes,
    named,
)
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.cost_mistakes import (
    CHEAPEST_PATHS,
    IGNORES_HEURISTIC,
    NO_PRIORITY,
    by_priority,
    in_the_formula,
    priorities,
)
from support.checks.parts.searches.grading import grade_search
from support.checks.parts.searches.replay import LeastFirst
from support.checks.parts.searches.run import Algorithm
from support.problem import STATISTICS

FILE = "more_search.py"
WEIGHTS = (1.5, 3, 0, 1)  # those that tell mistakes apart best come first


class Greedy(LeastFirst):
    """Once any g has improved, correct searches differ in how often they come back to a state."""

    def __init__(self, case: Case) -> None:
        super().__init__(case, lambda g, h: h, "Greedy expands a waiting state with the least h.")

    def expand(self, state: Any) -> list[Any]:
        known = len(self.g)
        reached = super().expand(state)
        self.countable &= len(self.g) == known + len(reached)
        return reached


class Weighted(LeastFirst):
    """Once an expanded state's g has improved, searches that reopen it part from the others."""

    def __init__(self, weight: float, case: Case) -> None:
        f = f"f = g + {weight:g} * h" if weight else "g"
        rule = f"This search expands a waiting state with the least {f}."
        super().__init__(case, lambda g, h: g + weight * h, rule)

    def expand(self, state: Any) -> list[Any]:
        reached = super().expand(state)
        if any(successor in self.expanded for successor in reached):
            self.ordered = self.countable = False
        return reached


def weighted(weight: float) -> Algorithm:
    replay = partial(Weighted, weight)
    return Algorithm("weighted_astar", FILE, replay, "cost", max(1, weight), arguments=(weight,))


UCS = Algorithm("ucs", FILE, partial(Weighted, 0), "cost")
GREEDY = Algorithm("greedy", FILE, Greedy)


def checks(
    name: str, path: str, order: str, families: Iterable[generated.Family]
) -> tuple[SearchCheck, ...]:
    """The four checks of one search: its path, its order, the edge cases and its statistics."""
    return (
        SearchCheck(
            f"{name} finds {path}",
            1.25,
            (*named.CHEAPEST, *named.PATHS),
            tuple((family, 4 if family is generated.wide_tree else 12) for family in families),
            rules=("best", "interface"),
            id=f"{name}-path",
            function=name,
        ),
        SearchCheck(
            f"{name} {order}",
            2.25,
            (*named.LEAST_F, *named.WIDE_AND_DEEP, *named.STOPPING, *named.CYCLES),
            rules=("order", "repeat", "stop"),
            reads="expansions",
            id=f"{name}-order",
            function=name,
        ),
        SearchCheck(
            f"{name} handles no path and unusual states",
            0.5,
            (*named.AFRESH, *named.NO_PATH, *named.START_IS_GOAL, *named.FALSY, *named.UNORDERABLE),
            rules=("afresh",),
            id=f"{name}-edge-cases",
            function=name,
        ),
        SearchCheck(
            f"{name} reports its statistics",
            0.5,
            named.STATISTICS,
            rules=STATISTICS,
            reads="statistics",
            id=f"{name}-statistics",
            function=name,
        ),
    )


_FAMILIES = (
    generated.wide_tree,
    generated.tree,
    generated.acyclic,
    generated.cyclic,
    generated.maze,
)
_UCS = checks("ucs", "the cheapest path", "expands the least g first", _FAMILIES)
_GREEDY = checks("greedy", "a path", "expands the least h first", _FAMILIES)
_WEIGHTED = checks(
    "weighted_astar",
    "a path that is cheap enough for its weight",
    "expands the least f first",
    _FAMILIES,
)
CHECKS = (*_UCS, *_GREEDY, *_WEIGHTED)

_IS_A_STAR = "You expand states in order of g + h, as plain A* does."
_UCS_MISTAKES = mistakes.with_common(
    by_priority(
        "uses-heuristic",
        _IS_A_STAR,
        lambda node: node.g + node.h,
        question="Should uniform-cost search use the heuristic?",
        price=0.5,
    ),
    *priorities(0),
    *CHEAPEST_PATHS,
)
_GREEDY_MISTAKES = mistakes.with_common(
    by_priority(
        "uses-path-cost",
        _IS_A_STAR,
        lambda node: node.g + node.h,
        question="Should greedy search use the cost of the path so far?",
        price=0.5,
    ),
    IGNORES_HEURISTIC,
    replace(
        next(each for each in priorities(1) if each.id == "parents-heuristic"),
        proven_by=lambda e: e.ordered_by(lambda node: sum(node.hs[-1:])),
    ),
    NO_PRIORITY,
)


def _weighted_mistakes(weight: float) -> tuple[Mistake, ...]:
    return mistakes.with_common(
        in_the_formula(
            weight,
            "ignores-weight",
            "You expand states as if the weight were 1.",
            cost_places.applies_the_weight,
            question=f"The weight was {weight:g}. Which of g and h should it multiply?",
            price=0.35,
        ),
        by_priority(
            "weights-path-cost",
            "You expand states in order of weight * g + h.",
            lambda node: weight * node.g + node.h,
            question="What should the weight multiply?",
            price=0.35,
        ),
        *priorities(weight),
        *CHEAPEST_PATHS,
    )


MISTAKES = (*_UCS_MISTAKES, *_GREEDY_MISTAKES, *_weighted_mistakes(WEIGHTS[0]))


def grade(context: Context) -> list[Verdict]:
    verdicts = grade_search(context, UCS, _UCS, _UCS_MISTAKES)
    verdicts += grade_search(context, GREEDY, _GREEDY, _GREEDY_MISTAKES)
    return verdicts + _grade_weighted(context)


def _grade_weighted(context: Context) -> list[Verdict]:
    """One mistake looks different under each weight, so the first weight to fail explains it."""
    merged = [Verdict()] * len(_WEIGHTED)
    for weight in WEIGHTS:
        verdicts = grade_search(context, weighted(weight), _WEIGHTED, _weighted_mistakes(weight))
        faults = (fault for each in merged if each.failed for fault in (each, *each.also))
        in_order = (f for f in faults if f.mistake and {"order", "best"} & {*f.mistake.rules})
        known = next((replace(fault, also=()) for fault in in_order), None)
        merged = [
            (known or new) if new.failed and not old.failed else old
            for old, new in zip(merged, verdicts, strict=True)
        ]
        if all(verdict.failed for verdict in merged):
            break
    return merged
