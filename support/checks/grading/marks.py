"""Turns a part's verdicts and findings into points."""

from __future__ import annotations

import math
from dataclasses import dataclass

from support.checks.findings import Judgement
from support.checks.grading.loop import Round
from support.checks.points import share_out


@dataclass(frozen=True)
class SlipPolicy:
    keep: float = 0.5  # the least share of a check's points, if one small edit mends it
    show_line: bool = True

    @property
    def wanted(self) -> bool:
        return self.show_line or self.keep > 0


def marks(round: Round, judgement: Judgement, policy: SlipPolicy) -> dict[int, tuple[float, float]]:
    """Return (score, most) for each check that applies, by its position in the part."""
    credits = {check: v.credit for check, v in enumerate(judgement.verdicts) if v}
    checks = [round.part.checks[check] for check in credits]
    shares = share_out(round.points, [round.settings.weights.get(c.id, c.weight) for c in checks])
    mended = {check for finding in judgement.findings for check in finding.mends}
    return {
        check: (_score(most, credit, policy.keep if check in mended else 0), most)
        for (check, credit), most in zip(credits.items(), shares, strict=True)
    }


def _score(most: float, credit: float, keep: float) -> float:
    if credit >= 1:
        return most
    kept = math.ceil(round(100 * most * keep, 6)) / 100
    # Rounding must not turn a fault into full marks.
    return max(0.0, round(min(max(most * credit, kept), most - 0.01), 2))
