"""The searches that are A* under another priority, and so share its replay."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from support.checks import Context, Mistake, Verdict
from support.checks.parts.searches import cost_mistakes, cost_places, generated, mistakes, named
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.cost_mistakes import CHEAPEST_PATHS, by_priority, priorities
from support.checks.parts.searches.part import grade_search
from support.checks.parts.searches.replay import Weighted
from support.checks.parts.searches.run import GREEDY, UCS, Algorithm
from support.problem import STATISTICS

WEIGHTS = (1.5, 3, 0, 1)  # those that tell mistakes apart best come first


def weighted(weight: float) -> Algorithm:
    replay = partial(Weighted, weight)
    return Algorithm(
        "weighted_astar", UCS.file, replay, "cost", max(1, weight), arguments=(weight,)
    )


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


def _is_a_star(id: str, question: str) -> Mistake:
    hint = "You expand states in order of g + h, as plain A* does."
    return by_priority(id, hint, lambda node: node.g + node.h, question=question, price=0.5)


_UCS_MISTAKES = mistakes.with_common(
    _is_a_star("uses-heuristic", "Should uniform-cost search use the heuristic?"),
    *priorities(0),
    *CHEAPEST_PATHS,
)
_GREEDY_MISTAKES = mistakes.with_common(
    _is_a_star("uses-path-cost", "Should greedy search use the cost of the path so far?"),
    cost_mistakes.IGNORES_HEURISTIC,
    replace(
        next(each for each in priorities(1) if each.id == "parents-heuristic"),
        proven_by=lambda e: e.ordered_by(lambda node: sum(node.hs[-1:])),
    ),
    cost_mistakes.NO_PRIORITY,
)


def _weighted_mistakes(weight: float) -> tuple[Mistake, ...]:
    return mistakes.with_common(
        cost_mistakes.in_the_formula(
            weight,
            "ignores-weight",
            "You expand states as if the weight were 1.",
            question=f"The weight was {weight:g}. Which of g and h should it multiply?",
            located_by=cost_places.applies_the_weight,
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
