"""Judges claims that a heuristic is admissible, consistent or dominant, and their witnesses."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from support import grids
from support.checks import Verdict
from support.checks.parts.questions.reading import Claim
from support.checks.parts.questions.variant import COMPARISONS, Delivery, HeuristicTable, Variant
from support.checks.parts.searches.case import Case
from support.checks.text import paragraph
from support.distances import distances_to

Witness = tuple[str, ...]
WITHOUT_WITNESS = 0.5  # what a right no is worth


class Trial(NamedTuple):
    """A claim, tried at one state or along one edge."""

    refutes: bool
    figures: str


#: What each formula of a delivery means, given d(x,P), d(x,G) and d(P,G).
WITHOUT_PARCEL: dict[str, Callable[[float, float, float], float]] = {
    "d(x,P)": lambda p, g, leg: p,
    "d(x,G)": lambda p, g, leg: g,
    "d(P,G)": lambda p, g, leg: leg,
    "d(x,P) + d(P,G)": lambda p, g, leg: p + leg,
    "d(x,P) + d(x,G)": lambda p, g, leg: p + g,
    "d(x,G) + d(P,G)": lambda p, g, leg: g + leg,
    "max(d(x,P), d(x,G))": lambda p, g, leg: max(p, g),
    "2 * d(x,P)": lambda p, g, leg: 2 * p,
}
WITH_PARCEL: dict[str, Callable[[float, float, float], float]] = {
    "0": lambda p, g, leg: 0,
    "d(x,G)": lambda p, g, leg: g,
    "2 * d(x,G)": lambda p, g, leg: 2 * g,
}


@dataclass(frozen=True)
class ItemMark:
    """The mark for one yes-or-no answer."""

    truth: bool  # the right answer
    worth: float = 1  # 1 if it was given, 0 if none was, and -1 if the other was
    text: str = ""
    diagnosis: str | None = None


def left_open(truth: bool, what: str) -> ItemMark:
    return ItemMark(truth, 0, f"You have not answered {what}.", "answer-incomplete")


def added_up(marks: Sequence[ItemMark]) -> Verdict:
    """True and false items carry half each, so the same answer to all of them earns nothing."""
    faults = sorted((mark for mark in marks if mark.text), key=lambda mark: mark.worth or 1)
    if not faults:
        return Verdict()
    halves = [[mark.worth for mark in marks if mark.truth is truth] for truth in (True, False)]
    credit = sum(sum(half) / len(half) for half in halves) / 2
    return Verdict(
        max(0, credit), "\n".join(paragraph(x.text) for x in faults), faults[0].diagnosis
    )


def as_table(delivery: Delivery) -> HeuristicTable:
    """List the states and moves of a delivery, with each heuristic at each state."""
    grid = [[int(mark != "#") for mark in row] for row in delivery.rows]
    name = {(r, c): mark for r, row in enumerate(delivery.rows) for c, mark in enumerate(row)}
    cell = {mark: place for place, mark in name.items()}

    def moves(state: str) -> dict[str, float]:
        entered = (name[place] for place in grids.moves(grid, cell[state[0]], diagonal=False))
        return {there + ("1" if there == "P" else state[1]): 1 for there in entered}

    def estimate(h: str, state: str) -> float:
        held = int(state[1])
        formula = (WITHOUT_PARCEL, WITH_PARCEL)[held][delivery.formulas[h][held]]
        ends = ((state[0], "P"), (state[0], "G"), ("P", "G"))
        return formula(*(grids.estimate(cell[a], [cell[b]], diagonal=False) for a, b in ends))

    states = delivery.states
    graph = Case("delivery", {state: moves(state) for state in states}, "S0", frozenset(["G1"]))
    return HeuristicTable(
        graph, {h: {x: estimate(h, x) for x in states} for h in delivery.formulas}
    )


def trials(table: HeuristicTable, quality: str) -> dict[str, dict[Witness, Trial]]:
    """Try each claim of one question everywhere. It holds if no trial refutes it."""
    edges, h = table.graph.edges, table.h
    found: dict[str, dict[Witness, Trial]] = {}
    if quality == "admissible":
        for name, (x, true) in product(h, distances_to(edges, table.graph.goals).items()):
            figures = f"{name}({x}) = {h[name][x]:g}, and the goal is {true:g} away"
            found.setdefault(name, {})[x,] = Trial(h[name][x] > true, figures)
    elif quality == "consistent":
        for name, x in product(h, edges):
            for y, cost in edges[x].items():
                figures = f"{name} goes from {h[name][x]:g} to {h[name][y]:g} at a cost of {cost:g}"
                found.setdefault(name, {})[x, y] = Trial(h[name][x] - h[name][y] > cost, figures)
    else:
        for (a, b), x in product(COMPARISONS, edges):
            figures = f"{a}({x}) = {h[a][x]:g}, and {b}({x}) = {h[b][x]:g}"
            found.setdefault(f"{a} >= {b}", {})[x,] = Trial(h[a][x] < h[b][x], figures)
    return found


def trials_of(name: str, variant: Variant) -> dict[str, dict[Witness, Trial]]:
    problem, quality = name.split("_")
    return trials(variant.table if problem == "table" else as_table(variant.delivery), quality)


def witnesses(tried: Mapping[Witness, Trial]) -> list[Witness]:
    return [witness for witness, trial in tried.items() if trial.refutes]


def right_claim(tried: Mapping[Witness, Trial]) -> str:
    return next((f"no {' '.join(witness)}" for witness in witnesses(tried)), "yes")


def judge(name: str, variant: Variant, claims: Mapping[str, Claim]) -> Verdict:
    quality = name.split("_")[1]
    return added_up(
        [_mark(x, quality, tried, claims.get(x)) for x, tried in trials_of(name, variant).items()]
    )


def _mark(
    subject: str, quality: str, tried: Mapping[Witness, Trial], claim: Claim | None
) -> ItemMark:
    truth = not witnesses(tried)
    what = f"{subject} everywhere" if quality == "dominates" else f"{subject} is {quality}"
    if claim is None:
        return left_open(truth, f"whether {what}")
    if claim.holds:
        where = "an edge" if quality == "consistent" else "a state"
        text = f"You say that {what}, but there is {where} that shows otherwise."
        return ItemMark(truth) if truth else ItemMark(truth, -1, text, "claim-wrong")
    if claim.witness in witnesses(tried):
        return ItemMark(truth)
    shown = " -> ".join(claim.witness)
    if claim.witness in tried:
        why = f"Your witness {shown} does not show it: {tried[claim.witness].figures}."
    else:
        why = f"Your witness {shown} is not an edge." if shown else "You give no witness."
    if truth:
        return ItemMark(
            truth, -1, f"You answered no, but it is true that {what}. {why}", "claim-wrong"
        )
    return ItemMark(
        truth, WITHOUT_WITNESS, f"Your no is right: it is false that {what}. {why}", "witness-wrong"
    )
