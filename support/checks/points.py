"""Adds points up and shares them out, so that no hundredth is lost."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise


def total(points: Iterable[float]) -> float:
    """Add up points without the noise of floating point."""
    return round(sum(points), 6)


def share_out(points: float, weights: Sequence[float]) -> list[float]:
    """Divide `points` in hundredths, as far as they go, so that the shares add up exactly."""
    weights = weights if any(weights) else [1] * len(weights)
    marks = [points * so_far / sum(weights) for so_far in accumulate(weights)]
    marks = [points if mark > points - 0.005 else round(mark, 2) for mark in marks]
    return [total((high, -low)) for low, high in pairwise([0, *marks])]
