"""Tells when a function is wholly another algorithm than the one that was asked for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from support.checks.parts.searches import replay
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.evidence import Evidence, Priority, least
from support.checks.parts.searches.run import Algorithm
from support.checks.report import paragraph
from support.checks.verdict import Verdict

ANOTHER_ALGORITHM = "another-algorithm"
# The share of its points that a passed check keeps.
OTHER_PRIORITY, OTHER_KIND = 0.8, 0.35


@dataclass(frozen=True)
class Rival:
    name: str
    replay: Callable[[Case], replay.Replay]
    by_priority: bool = True


RIVALS = (
    Rival("a breadth-first search", replay.breadth_first, by_priority=False),
    Rival("a depth-first search", replay.DepthFirst, by_priority=False),
    Rival("a uniform-cost search", lambda case: replay.LeastFirst(case, lambda g, h: g, "")),
    Rival("a greedy search", lambda case: replay.LeastFirst(case, lambda g, h: h, "")),
    Rival("an A*", replay.a_star),
)
# With these the newest state always goes first, as in a DFS. But a DFS takes no notice of costs.
WRONG_SIGNS: tuple[Priority, ...] = (
    lambda node: node.h - node.g,
    lambda node: -node.h - node.g,
    lambda node: -node.g,
)


def rival_of(evidence: Evidence) -> Rival | None:
    """Return the algorithm whose order it keeps on every tree, if that is not the right one."""
    out_of_turn = set(evidence.breaking("order")) & set(evidence.on_trees)
    if not out_of_turn or any(run.repeats for run in evidence.on_trees):
        return None
    if any(least(evidence.tree_choices, priority) for priority in WRONG_SIGNS):
        return None
    return next((rival for rival in RIVALS if evidence.steps_like(rival.replay)), None)


def as_rival(
    rival: Rival, algorithm: Algorithm, verdicts: list[Verdict], on_order: Verdict
) -> list[Verdict]:
    """Scale down what was passed, and say why."""
    related = rival.by_priority and not algorithm.stack and algorithm.measure != "steps"
    share = OTHER_PRIORITY if related else OTHER_KIND
    heading = paragraph(
        f"Your {algorithm.name} expands states exactly as {rival.name} does. As that is another "
        f"algorithm, each check whose property it has earns only {share:.0%} of its points."
    )
    told = replace(
        on_order,
        text=f"{heading}\n\n{on_order.text}",
        diagnosis=on_order.diagnosis or ANOTHER_ALGORITHM,
    )
    return [
        replace(told, credit=share) if v.credit >= 1 else told if v.text == on_order.text else v
        for v in verdicts
    ]
