"""Tells when a function is wholly another algorithm than the one that was asked for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from support.checks import Mistake, Verdict
from support.checks.parts.searches import replay
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.evidence import Evidence, Priority, least
from support.checks.parts.searches.run import Algorithm
from support.checks.text import paragraph

ANOTHER_ALGORITHM = Mistake(
    "another-algorithm", summary="Your function is wholly another search than the one asked for."
)
# The share of its points that a passed check keeps.
OTHER_PRIORITY, OTHER_KIND = 0.8, 0.35


@dataclass(frozen=True)
class OtherAlgorithm:
    name: str
    replay: Callable[[Case], replay.Replay]
    by_priority: bool = True


OTHERS = (
    OtherAlgorithm("a breadth-first search", replay.breadth_first, by_priority=False),
    OtherAlgorithm("a depth-first search", replay.DepthFirst, by_priority=False),
    OtherAlgorithm(
        "a uniform-cost search", lambda case: replay.LeastFirst(case, lambda g, h: g, "")
    ),
    OtherAlgorithm("a greedy search", lambda case: replay.LeastFirst(case, lambda g, h: h, "")),
    OtherAlgorithm("an A*", replay.a_star),
)
# With these the newest state always goes first, as in a DFS. But a DFS takes no notice of costs.
WRONG_SIGNS: tuple[Priority, ...] = (
    lambda node: node.h - node.g,
    lambda node: -node.h - node.g,
    lambda node: -node.g,
)


def other_algorithm(evidence: Evidence) -> OtherAlgorithm | None:
    """Return the algorithm whose order it keeps on every tree, if that is not the right one."""
    out_of_turn = set(evidence.breaking("order")) & set(evidence.on_trees)
    if not out_of_turn or any(run.repeats for run in evidence.on_trees):
        return None
    if any(least(evidence.tree_choices, priority) for priority in WRONG_SIGNS):
        return None
    return next((other for other in OTHERS if evidence.steps_like(other.replay)), None)


def scaled_down(
    other: OtherAlgorithm, algorithm: Algorithm, verdicts: list[Verdict], on_order: Verdict
) -> list[Verdict]:
    """Scale down what was passed, and say why."""
    related = other.by_priority and not algorithm.stack and algorithm.measure != "steps"
    share = OTHER_PRIORITY if related else OTHER_KIND
    heading = paragraph(
        f"Your {algorithm.name} expands states exactly as {other.name} does. As that is another "
        f"algorithm, each check whose property it has earns only {share:.0%} of its points."
    )

    # The first check that this cause costs has the clearest case, such as a path that is too dear.
    on_order = next(v for v in verdicts if v.cause == on_order.cause)
    shared = [not v.failed or v.cause == on_order.cause for v in verdicts]
    first = verdicts[shared.index(True)]
    first_credit = first.credit if first.failed else share

    def explain() -> Verdict:
        told = on_order.explain() if on_order.explain else on_order
        diagnosis = told.diagnosis or ANOTHER_ALGORITHM.id
        text = f"{heading}\n\n{told.text}"
        return replace(told, credit=first_credit, text=text, diagnosis=diagnosis, repairable=False)

    return [
        replace(on_order, credit=v.credit if v.failed else share, explain=explain, repairable=False)
        if same
        else replace(v, repairable=False, explain=v.explain and partial(_never_a_slip, v.explain))
        for v, same in zip(verdicts, shared, strict=True)
    ]


def _never_a_slip(explain: Callable[[], Verdict]) -> Verdict:
    return replace(explain(), repairable=False)
