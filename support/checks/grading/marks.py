"""Turns a part's verdicts and findings into points.

The mark is the score of the repaired program, less a price for each slip. It is never less than
the score of the program as it stands.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from support.checks.findings import Finding, Judgement
from support.checks.grading.loop import Round
from support.checks.points import share_out, total


@dataclass(frozen=True)
class SlipPolicy:
    keep: float = 0.5  # the share of what a slip costs that the student keeps
    show_line: bool = True
    cap: float = 0.2  # the most that one slip costs, as a share of the part

    @property
    def wanted(self) -> bool:
        return self.show_line or self.keep > 0


class Marks(NamedTuple):
    """Checks are given by their positions in the part. One that does not apply is left out."""

    most: dict[int, float]
    scores: dict[int, float]
    prices: list[float]  # of each finding


def marks(round: Round, judgement: Judgement, policy: SlipPolicy) -> Marks:
    credits = {check: v.credit for check, v in enumerate(judgement.verdicts) if v}
    checks = [round.part.checks[check] for check in credits]
    shares = share_out(round.points, [round.settings.weights.get(c.id, c.weight) for c in checks])
    most = dict(zip(credits, shares, strict=True))
    scores = {check: _score(most[check], credit) for check, credit in credits.items()}
    prices = [_price(finding, most, policy) for finding in judgement.findings]
    if judgement.repaired and policy.keep:
        scores = _with_slips(judgement, most, scores, prices)
    return Marks(most, scores, prices)


def _score(most: float, credit: float) -> float:
    """Rounding must not turn a fault into full marks."""
    return most if credit >= 1 else max(0.0, round(min(most * credit, most - 0.01), 2))


def _price(finding: Finding, most: dict[int, float], policy: SlipPolicy) -> float:
    firm = sum(most.get(c.check, 0) * c.share for c in finding.costs if not c.forgivable)
    forgivable = sum(most.get(c.check, 0) * c.share for c in finding.costs if c.forgivable)
    if policy.keep:
        forgivable = min((1 - policy.keep) * forgivable, policy.cap * total(most.values()))
    return round(firm + forgivable, 2)


def _with_slips(
    judgement: Judgement, most: dict[int, float], scores: dict[int, float], prices: list[float]
) -> dict[int, float]:
    """Share what the repairs earn among the checks that they mend."""
    repaired = {check: _score(most[check], judgement.repaired[check]) for check in most}
    pairs = zip(judgement.findings, prices, strict=True)
    slips = [(finding, price) for finding, price in pairs if finding.found_by == "repair"]
    earned = total(repaired.values()) - sum(price for _, price in slips) - total(scores.values())
    firm = {cost.check for finding, _ in slips for cost in finding.costs if not cost.forgivable}
    room = {
        check: max(0.0, min(repaired[check], most[check] - 0.01) - scores[check])
        for check in most
        if check not in firm
    }
    earned = round(min(earned, sum(room.values())), 2)
    if earned <= 0:
        return scores
    gains = dict(zip(room, share_out(earned, list(room.values())), strict=True))
    return {
        check: round(score + min(gains[check], room[check]), 2) if room.get(check) else score
        for check, score in scores.items()
    }
