"""Turns a part's findings into points, by a rubric.

    mark = points x (share of the checks' weight that passes, or fails only through priced faults)
                  x (1 - price) for each priced fault

Where a part's checks are about several functions, each function is marked so by itself.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from support.checks.findings import Finding, Judgement
from support.checks.grading.loop import Round
from support.checks.points import total

EACH_FURTHER_TYPO, MOST_FOR_TYPOS = 0.04, 0.35  # shares of the part, for each kind and in all


@dataclass(frozen=True)
class SlipPolicy:
    keep: float = 0.5  # the share of its checks that a slip in an edge case keeps; 0 credits none
    show_line: bool = True
    cap: float = 0.2  # the price of a slip that spoils ordinary answers, and the most for any

    def price(self, kinds: int) -> float:
        """The price of so many kinds of typo, if they spoil ordinary answers."""
        return max(self.cap, min(self.cap + EACH_FURTHER_TYPO * (kinds - 1), MOST_FOR_TYPOS))


class Deduction(NamedTuple):
    finding: int  # by its position in the judgement
    points: float


class Mark(NamedTuple):
    score: float
    deductions: list[Deduction]  # the largest first; they add up to the points that are lost


def mark(round: Round, judgement: Judgement, policy: SlipPolicy) -> Mark:
    """Take the costliest fault off first, and each further one off what is left."""
    rubric, findings = Rubric(round, judgement, policy), judgement.findings
    order = sorted(range(len(findings)), key=lambda n: rubric.share([findings[n]]))
    score, deductions = round.points, []
    for count, position in enumerate(order, 1):
        left = _points(round.points, rubric.share([findings[n] for n in order[:count]]))
        deductions.append(Deduction(position, total((score, -left))))
        score = left
    return Mark(score, sorted(deductions, key=lambda deduction: -deduction.points))


def _points(most: float, share: float) -> float:
    """Rounding must not turn a fault into full marks."""
    return most if share >= 1 else max(0.0, round(min(most * share, most - 0.01), 2))


class Rubric:
    def __init__(self, round: Round, judgement: Judgement, policy: SlipPolicy) -> None:
        settings, self.checks, self.policy = round.settings, round.part.checks, policy
        self.prices = {**round.part.prices, **settings.prices}
        applying = {n: check for n, check in enumerate(self.checks) if judgement.verdicts[n]}
        self.weights = {n: settings.weights.get(c.id, c.weight) for n, c in applying.items()}
        if not any(self.weights.values()):
            self.weights = dict.fromkeys(applying, 1)
        self.counting = {
            n for n, check in applying.items() if self.weights[n] and check.id not in settings.waive
        }
        self.functions: dict[str, list[int]] = {}  # the checks of each
        for position, check in applying.items():
            self.functions.setdefault(check.function, []).append(position)

    def share(self, findings: Sequence[Finding]) -> float:
        """Return the share of the part that code with just these faults earns."""
        lost = sum(self._weight_lost(findings, checks) for checks in self.functions.values())
        return round(1 - lost / sum(self.weights.values()), 9) if lost else 1

    def _weight_lost(self, findings: Sequence[Finding], checks: list[int]) -> float:
        whole = sum(self.weights[check] for check in checks)
        kept, prices = dict.fromkeys(checks, 1.0), []
        for finding in findings:
            losses = {n: share for n, share in finding.losses if n in self.counting and n in kept}
            if not losses:
                continue
            if (price := self._price(finding, losses, whole)) is None:
                kept |= {check: kept[check] * (1 - share) for check, share in losses.items()}
            else:
                prices.append(price)
        passing = sum(self.weights[check] * share for check, share in kept.items())
        return whole - passing * math.prod(1 - price for price in prices)

    def _price(self, finding: Finding, losses: dict[int, float], whole: float) -> float | None:
        """Return None for a fault that costs its checks."""
        if not self.policy.keep and finding.unexplained:
            return None  # slips cost their checks in this course, and this must not cost less
        if finding.id in self.prices:
            return self.prices[finding.id]
        if not (finding.slips and self.policy.keep):
            return None
        most = self.policy.price(finding.slips)
        if any(self.checks[check].ordinary for check in losses):
            return most
        share = sum(self.weights[check] * lost for check, lost in losses.items()) / whole
        return min(most, (1 - self.policy.keep) * share)
