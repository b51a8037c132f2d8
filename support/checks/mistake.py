"""How a part declares a mistake that it can name."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any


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
    repairable: bool = True  # False if no small edit could mend it, so that none is tried
    #: A pattern that the lines of a repair must match, before or after it, for the hint to stand.
    mended_at: str = ""
    wrong_figures: bool = False  # True if the student's own figures differ from those we would show
