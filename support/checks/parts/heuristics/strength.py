"""Scores an admissible heuristic by how near it comes to the true distances.

The figure is taken on the public states, so it is the same for every seed and in the local check.
The unseen states confirm that it does not come from knowing the public answers.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from support.checks import Mistake, Verdict
from support.checks.parts.heuristics.auditing import Estimates
from support.checks.text import paragraph

TRIVIAL = Mistake(
    "trivial-heuristic",
    "Your heuristic says too little to earn points, as a constant does.",
    question="Which rule could you relax?",
)
WEAK = Mistake(
    "weak-heuristic",
    "Your heuristic is admissible, and a stronger one would earn more.",
    question="Which necessary moves does it not count yet?",
)
FITTED = Mistake(
    "fitted-to-public-states",
    "Your heuristic is much weaker on unseen states than on the public ones.",
)
MISTAKES = (TRIVIAL, WEAK, FITTED)


class Tier(NamedTuple):
    strength: float  # the least that reaches it
    credit: float
    example: str


@dataclass(frozen=True)
class Scale:
    tiers: Sequence[Tier]  # from the lowest up
    margin: float  # more than an honest heuristic loses from the public states to the unseen


def strength(estimates: Estimates, measure: str) -> float | None:
    """Return the estimates' sum as a percentage of the distances', if any state is so measured."""
    measured = [(value, case.distance) for case, value in estimates if case.measure == measure]
    if not measured:
        return None
    values, distances = zip(*measured, strict=True)
    return round(100 * math.fsum(values) / math.fsum(distances), 1)


def judge(name: str, scale: Scale, estimates: Estimates) -> tuple[Verdict, Verdict]:
    """Return the verdicts on being admissible without being trivial, and on strength."""
    figure, unseen = strength(estimates, "public") or 0, strength(estimates, "unseen")
    note = ""
    if unseen is not None and unseen < figure - scale.margin:
        note = (
            f" That is on the unseen states. We use it because it is far below your {figure}% on "
            "the public states."
        )
        figure = unseen
    credit = max((tier.credit for tier in scale.tiers if figure >= tier.strength), default=0)
    summary = f"{name} never overestimated, and reaches {figure:.1f}% of the true distances.{note}"
    text = f"{_table(scale, figure)}\n\n{paragraph(summary)}"
    mistake = None if credit == 1 else FITTED if note else WEAK if credit else TRIVIAL
    verdict = Verdict.of(mistake, text, credit)
    verdict = replace(verdict, data={"strength": figure}, repairable=False)
    return Verdict() if credit else verdict, verdict


def _table(scale: Scale, figure: float) -> str:
    rows = [
        (tier.strength, f"  {tier.strength:7.1f}%  {tier.credit:5.0%}  {tier.example}")
        for tier in scale.tiers
    ]
    rows.append((figure, f"  {figure:7.1f}%         <- yours"))
    rows.sort(key=lambda row: row[0])
    return "\n".join(["  strength  earns  reached by", *(line for _, line in reversed(rows))])
