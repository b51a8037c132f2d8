"""Scores an admissible heuristic by how near it comes to the true distances.

The figure is taken on the public states, so it is the same for every seed and in the local check.
The unseen states confirm that it does not come from knowing the public answers.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from support.checks import Mistake, Verdict
from support.checks.parts.heuristics.auditing import Estimates
from support.checks.text import paragraph

MISTAKES = (
    Mistake("trivial-heuristic", summary="The heuristic says next to nothing, as a constant does."),
    Mistake("weak-heuristic", summary="The heuristic is admissible, but below the top tier."),
    Mistake(
        "fitted-to-public-states",
        summary="The heuristic is much weaker on unseen states than on public ones.",
    ),
)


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
    diagnosis, note = "weak-heuristic", ""
    if unseen is not None and unseen < figure - scale.margin:
        note = (
            f" That is on the unseen states. We use it because it is far below your {figure}% on "
            "the public states."
        )
        figure, diagnosis = unseen, "fitted-to-public-states"
    credit = max((tier.credit for tier in scale.tiers if figure >= tier.strength), default=0)
    summary = f"{name} never overestimated, and reaches {figure:.1f}% of the true distances.{note}"
    text = f"{_table(scale, figure)}\n\n{paragraph(summary)}"
    data = {"strength": figure}
    if credit == 0:
        text += "\nThat is too low to earn points. Which rule could you relax?"
        trivial = Verdict(
            0, text, diagnosis if note else "trivial-heuristic", data, repairable=False
        )
        return trivial, trivial
    if credit < 1:
        text += "\nWhich necessary moves does it not count yet?"
    return Verdict(), Verdict(
        credit, text, diagnosis if credit < 1 else None, data, repairable=False
    )


def _table(scale: Scale, figure: float) -> str:
    rows = [
        (tier.strength, f"  {tier.strength:7.1f}%  {tier.credit:5.0%}  {tier.example}")
        for tier in scale.tiers
    ]
    rows.append((figure, f"  {figure:7.1f}%         <- yours"))
    rows.sort(key=lambda row: row[0])
    return "\n".join(["  strength  earns  reached by", *(line for _, line in reversed(rows))])
