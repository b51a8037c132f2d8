"""Reads a case that a course wrote. It states no answer: the true ones are worked out here."""

from __future__ import annotations

from typing import Any

from support.audit import Overestimate, flaws
from support.checks.parts.searches.case import Case
from support.graph import DirectedGraph

REQUIRED, OPTIONAL = ("name", "edges", "start", "goals"), ("heuristic", "public")
MOST_EDGES = 2_000
DEEPEST = 300  # steps that a recursive search is sure to manage
MOST_COST = 1e6  # beyond which rounding could break a tie differently in the student's sums


def read(table: dict[str, Any]) -> Case:
    """Return the case, or raise ValueError if a correct search could fail it."""
    _check_form(table)
    edges: dict[Any, dict[Any, float]] = {}
    for source, target, cost in table["edges"]:
        edges.setdefault(source, {})[target] = cost
        edges.setdefault(target, {})
    by_text = {str(state): state for state in edges}  # the keys of a TOML table are text
    h = {by_text.get(key, key): value for key, value in table.get("heuristic", {}).items()}
    for role, states in (("start", [table["start"]]), ("goal", table["goals"]), ("heuristic", h)):
        if unknown := [state for state in states if state not in edges]:
            raise ValueError(f"{role}: {unknown[0]!r} is in none of the edges")
    DirectedGraph.from_edges(table["edges"], table["start"], table["goals"], h)  # checks numbers
    case = Case(table["name"], edges, table["start"], frozenset(table["goals"]), h)
    if max((*case.costs, *h.values())) > MOST_COST:
        raise ValueError(f"a cost or an estimate may be {MOST_COST:,.0f} at most")
    for flaw in flaws(edges, case.goals, dict.fromkeys(edges, 0) | h):
        if isinstance(flaw, Overestimate):
            raise ValueError(f"the heuristic is {flaw}")
    return case


def _check_form(table: dict[str, Any]) -> None:
    if unknown := table.keys() - {*REQUIRED, *OPTIONAL}:
        raise ValueError(f"there is no key {min(unknown)!r}")
    if missing := [key for key in REQUIRED if key not in table]:
        raise ValueError(f"the key {missing[0]!r} is missing")
    for key, kind, words in (
        ("name", str, "text"),
        ("edges", list, "a list of [from, to, cost]"),
        ("goals", list, "a list of states"),
        ("heuristic", dict, "a table, such as { A = 3 }"),
    ):
        if key in table and not isinstance(table[key], kind):
            raise ValueError(f"{key} must be {words}")
    if len(table["edges"]) > MOST_EDGES:
        raise ValueError(f"a case may have {MOST_EDGES:,} edges at most")
    for edge in table["edges"]:
        if not isinstance(edge, list) or len(edge) != 3:
            raise ValueError(f"an edge is [from, to, cost], not {edge!r}")
    ends = [state for edge in table["edges"] for state in edge[:2]]
    if {type(state) for state in (table["start"], *table["goals"], *ends)} not in ({str}, {int}):
        raise ValueError("the states must be all text, or all whole numbers")


def check_for(case: Case) -> str:
    """Return the id of the check that is about this case's difficulty, if it has one."""
    difficulties = {
        "no-path": not case.solvable,
        "start-is-goal": case.start in case.goals,
        "falsy-states": case.has_falsy_state,
        "reopening": not case.consistent,
        "deep-path": max(case.steps_to.values()) > DEEPEST,
        "cycles": case.has_cycle,
    }
    return next((id for id, has_it in difficulties.items() if has_it), "path")
