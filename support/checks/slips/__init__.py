"""Locates a slip by repairing it: tries small edits of the student's code until the part passes.

Read in this order:

    repair.py            the plan: screen many edits on a few failing cases, confirm the survivors
    edits.py             the edits of a file, likeliest first, from the names in scope.py and
                         the kinds in expressions, reshaping, additions, statements, lines
                         and lifetimes
    edited.py            the parent's handle on edited code
    tasks.py, rerun.py   the worker's side, within the bounds of steps.py and guard.py
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from support.checks.part import Context, Part, Verdict


def locate_slips(
    part: Part,
    context: Context,
    verdicts: Sequence[Verdict | None],
    seconds: float,
    progress: Callable[[float], None] = lambda share: None,
) -> list[Verdict | None]:
    """Return the verdicts, with a `slip` on each that one small edit mends.

    The work is counted in steps, and `seconds` is only a backstop. `progress` is told the share
    of the steps that has been used.
    """
    if not any(verdict and verdict.probes for verdict in verdicts):
        return list(verdicts)
    from support.checks.slips.repair import with_slips  # which passing code never pays for

    return with_slips(part, context, verdicts, seconds, progress)
