"""Judges yes-or-no answers: the statements, and claims about heuristics with their witnesses."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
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
QUALITIES = ("admissible", "consistent", "dominates")
WITHOUT_WITNESS = 0.5  # what a right no is worth
# The statements, with the reason for each. Those of one topic agree, so a variant has five of each.
TRUE = {
    "many-goals": "The goal test may accept any number of states.",
    "goal-test": "A search only ever asks whether one given state is a goal.",
    "endless-paths": "A path may go round a cycle any number of times.",
    "many-paths": "Each time that two paths split and meet again, the number of paths doubles.",
    "bfs-equal-costs": "With equal costs, the fewest moves are also the cheapest.",
    "bfs-infinite": "Only finitely many states are as near to the start as that goal.",
    "ucs-zero-costs": "UCS needs only that no move makes a path cheaper.",
    "ucs-order": "A state on a cheapest path is always waiting, and would go first.",
    "larger-of-two": "At each state it equals one of the two, and neither is too high.",
    "mean-of-two": "If neither falls by more than a move costs, their mean cannot.",
}
FALSE = {
    "moves-in-state": "One cell, reached after different numbers of moves, is then many states.",
    "dots-as-count": "What is still to do depends on which dots are left.",
    "add-constant": "It adds more to a path of many moves than to a path of few.",
    "square-costs": "Compare one move that costs 3 with two that cost 2 each.",
    "dfs-equal-costs": "DFS returns the first path that it comes to, however long.",
    "dfs-infinite": "DFS can follow an endless line of moves and never come back.",
    "greedy-admissible": "Greedy search ignores what a path has cost so far.",
    "greedy-perfect": "The state nearest to the goal may lie beyond a very expensive move.",
    "astar-overestimate": "There is no guarantee, but the path may still be a cheapest one.",
    "astar-fewest-moves": "A* minimises cost, and a cheapest path may have many moves.",
}


class Trial(NamedTuple):
    """A claim, tried at one state or along one edge."""

    refutes: bool
    figures: str


Trials = dict[str, dict[Witness, Trial]]  # by what the claim is about: "h1", or "h1 >= h2"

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


class ItemMark(NamedTuple):
    """The mark for one yes-or-no answer."""

    truth: bool  # the right answer
    worth: float = 1  # 1 if it was given, 0 if none was, and -1 if the other was
    text: str = ""
    diagnosis: str | None = None


def _left_open(truth: bool, what: str) -> ItemMark:
    return ItemMark(truth, 0, f"You have not answered {what}.", "answer-incomplete")


def _added_up(marks: Sequence[ItemMark]) -> Verdict:
    """True and false items carry half each, so the same answer to all of them earns nothing."""
    faults = sorted((mark for mark in marks if mark.text), key=lambda mark: mark.worth or 1)
    if not faults:
        return Verdict()
    halves = [[mark.worth for mark in marks if mark.truth is truth] for truth in (True, False)]
    credit = sum(sum(half) / len(half) for half in halves) / 2
    text = "\n".join(paragraph(fault.text) for fault in faults)
    return Verdict(max(0, credit), text, faults[0].diagnosis)


def judge_statements(statements: Sequence[str], said: Mapping[int, bool]) -> Verdict:
    marks = []
    for number, name in enumerate(statements, 1):
        truth, reason = name in TRUE, (TRUE | FALSE)[name]
        if number not in said:
            marks.append(_left_open(truth, f"statement {number}"))
        elif said[number] == truth:
            marks.append(ItemMark(truth))
        else:
            text = f"Statement {number} is not {str(said[number]).lower()}. {reason}"
            marks.append(ItemMark(truth, -1, text, "statement-wrong"))
    return _added_up(marks)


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
    columns = {h: {state: estimate(h, state) for state in states} for h in delivery.formulas}
    return HeuristicTable(graph, columns)


def trials(table: HeuristicTable, quality: str) -> Trials:
    """Try each claim of one question everywhere. It holds if no trial refutes it."""
    edges, h = table.graph.edges, table.h
    found: Trials = {}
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


def witnesses(tried: Mapping[Witness, Trial]) -> list[Witness]:
    return [witness for witness, trial in tried.items() if trial.refutes]


def questions_on(variant: Variant) -> dict[str, Trials]:
    """Return the trials for each question about heuristics, by its name."""
    tables = {"table": variant.table, "delivery": as_table(variant.delivery)}
    return {f"{name}_{q}": trials(tables[name], q) for name, q in product(tables, QUALITIES)}


def right_claim(tried: Mapping[Witness, Trial]) -> str:
    return next((f"no {' '.join(witness)}" for witness in witnesses(tried)), "yes")


def judge_claims(name: str, variant: Variant, claims: Mapping[str, Claim]) -> Verdict:
    quality, tried = name.split("_")[1], questions_on(variant)[name]
    return _added_up([_mark(each, quality, tried[each], claims.get(each)) for each in tried])


def _mark(
    subject: str, quality: str, tried: Mapping[Witness, Trial], claim: Claim | None
) -> ItemMark:
    truth = not witnesses(tried)
    what = f"{subject} everywhere" if quality == "dominates" else f"{subject} is {quality}"
    if claim is None:
        return _left_open(truth, f"whether {what}")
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
        text = f"You answered no, but it is true that {what}. {why}"
        return ItemMark(truth, -1, text, "claim-wrong")
    text = f"Your no is right: it is false that {what}. {why}"
    return ItemMark(truth, WITHOUT_WITNESS, text, "witness-wrong")
