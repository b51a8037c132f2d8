"""Tells a search that was stopped for being long from one that would never have ended."""

from __future__ import annotations

from support.checks.parts.searches.viewer.rounds import deepens
from support.checks.parts.searches.viewer.trace import Trace


def excused_if_long(trace: Trace) -> Trace:
    """On a board or in a maze file, a correct search may need more calls than we record."""
    trouble = trace.run.trouble
    if trouble and trouble.kind == "runaway" and not trace.illegal:
        trace.cut = _was_advancing(trace)
    return trace


def _was_advancing(trace: Trace) -> bool:
    """Say whether it kept meeting new states or, if it deepens, kept raising its bound."""
    run = trace.run
    if 10 * len(run.expansions) < len(run.asked):  # it asked about one state over and over
        return False
    if deepens(run.algorithm):
        bounds = {step.round.number: step.round.bound for step in trace.steps if step.round}
        return len(set(bounds.values())) > len(bounds) / 2
    return not set(run.asked) <= set(run.asked[: len(run.asked) // 2])
