"""How a part declares a mistake that it can name."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from support.checks.trouble import Place


@dataclass(frozen=True, eq=False)
class Mistake:
    """A mistake, with the behaviour that gives it away, its place and its price.

    The two tests take the part's own records: a search's Run and Evidence, or for
    `check_function` one Call and the list of all of them. A part that can tell its mistakes in
    some other way leaves them out, and names the mistake in `Verdict.of`.
    """

    id: str  # the diagnosis in results and the key in `prices`, so it must not change
    hint: str = ""  # for the student: what we saw
    rules: tuple[str, ...] = ()  # a search that makes it breaks one of these
    shown_by: Callable[[Any], Any] = lambda failing_case: True
    proven_by: Callable[[Any], Any] = lambda all_cases: True
    _: KW_ONLY
    question: str = ""  # for the student: it leads to the fault
    price: float | None = None  # as a share of the part; with None it costs the checks that fail
    summary: str = ""  # for the staff; by default the hint
    cases: Sequence[Any] = ()  # that a search is run on, to bring this mistake out
    #: Returns its lines, given an object with which to trace the code. See diagnosis/trace.py.
    located_by: Callable[[Any], Sequence[Place]] | None = None
    #: The ids of mistakes that cause this one too. Beside one of them, only that one is charged.
    follows_from: tuple[str, ...] = ()
    #: True if it can be named for failures that an earlier mistake has explained already.
    independent: bool = False
    #: True if it says how the code fails but not why, so that a slip is sought first.
    symptom: bool = False
    wrong_figures: bool = False  # True if the student's own figures differ from those we would show

    def __post_init__(self) -> None:
        if self.price is not None and not 0 <= self.price <= 1:
            raise ValueError(f"the price of {self.id} must be a share from 0 to 1")
