"""How a part declares a mistake that it can name."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from support.checks.trouble import Place


@dataclass(frozen=True)
class Mistake:
    """A mistake, with the behaviour that gives it away.

    The two tests take the part's own records: a search's Run and Evidence, or for
    `check_function` one Call and the list of all of them. A part that can tell its mistakes in
    some other way leaves them out, and names the mistake in `Verdict.of`.
    """

    id: str  # the diagnosis in results, so it must not change
    hint: str = ""  # for the student: what we saw, and a question that leads to the fault
    rules: tuple[str, ...] = ()  # a search that makes it breaks one of these
    shown_by: Callable[[Any], Any] = lambda failing_case: True
    proven_by: Callable[[Any], Any] = lambda all_cases: True
    _: KW_ONLY
    summary: str = ""  # for the class report; by default the hint
    #: Returns its places, given the part's handle on a traced run. See diagnosis/trace.py.
    located_by: Callable[[Any], Sequence[Place]] | None = None
    independent: bool = False  # True if its proof holds beside other mistakes in the same check
    decides_order: bool = False  # True if it is in which state goes next, and so is not forgivable
    forgivable: bool = True  # False for a missing idea, which costs its checks however it is mended
    repairable: bool = True  # False if it is never a slip, so that no edit is tried
    #: A pattern that the lines of a repair must match, before or after it, for the hint to stand.
    mended_at: str = ""
    wrong_figures: bool = False  # True if the student's own figures differ from those we would show
