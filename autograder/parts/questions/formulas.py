"""The formulas that count states, and the bound on a weighted search, with their usual mistakes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import factorial, isclose

from support.checks import Verdict
from support.checks.text import paragraph

Function = Callable[..., float]
Values = Mapping[tuple[float, ...], float]
NEAR_MISS = 0.25  # the credit for a formula that has one of the known mistakes


@dataclass(frozen=True)
class Formula:
    right: Function
    hint: str
    mistakes: Mapping[str, Function]  # by what is said about each


FORMULAS = {
    "hanoi_states": Formula(
        lambda discs, pegs: pegs**discs,
        "What do you have to know about each disc, to know the whole state?",
        {
            "It has the discs and the pegs swapped.": lambda n, k: n**k,
            "It is right for three pegs only.": lambda n, k: 3**n,
        },
    ),
    "delivery_states": Formula(
        lambda cells, parcels: cells * 3**parcels,
        "The courier and each parcel vary independently of one another.",
        {
            "It gives a parcel two conditions, but there are three.": lambda c, p: c * 2**p,
            "It leaves out where the courier is.": lambda c, p: 3**p,
        },
    ),
    "dots_states": Formula(
        lambda cells, dots: cells * 2**dots,
        "The player and each dot vary independently of one another.",
        {
            "It counts how many dots are left, but not which.": lambda c, d: c * (d + 1),
            "It lets any cell hold a dot.": lambda c, d: c * 2**c,
            "It leaves out where the player is.": lambda c, d: 2**d,
        },
    ),
    "sliding_boards": Formula(
        lambda rows, columns: factorial(rows * columns) // 2,
        "Try the puzzle of 2 by 2 by hand. What share of all its boards can you reach?",
        {
            "It counts every board, but sliding cannot reach all.": lambda r, c: factorial(r * c),
            "It leaves out where the blank is.": lambda r, c: factorial(r * c - 1) // 2,
        },
    ),
    "cost_bound": Formula(
        lambda weight, cheapest: weight * cheapest,
        "How high can g + w * h be, for a waiting state on a cheapest path?",
        {},
    ),
}


def judge(name: str, values: Values) -> Verdict:
    formula = FORMULAS[name]
    wrong = _disagreements(formula.right, values)
    if not wrong:
        return Verdict()
    known = [why for why, each in formula.mistakes.items() if not _disagreements(each, values)]
    call = f"{name}({', '.join(map(str, wrong[0]))})"
    text = f"Your {call} is {values[wrong[0]]:,.15g}, which is wrong. {[*known, formula.hint][0]}"
    return Verdict(NEAR_MISS if known else 0, paragraph(text), "formula-wrong")


def _disagreements(function: Function, values: Values) -> list[tuple[float, ...]]:
    return [x for x, value in values.items() if not isclose(value, function(*x), rel_tol=1e-13)]
