"""The first question: in which order does your search expand the states of this graph?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from autograder.oral_check import Question
from autograder.parts.homework.oral.trials import (
    MOST_EXPANSIONS,
    Trial,
    may_use_heap,
    place_of_repeats,
    steps,
)
from support.checks.parts.searches.explain import listed, number
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import Run
from support.checks.text import columns

MOST_ORDERS = 6
OF_THE_SEARCH = ("answer", "order", "repeat", "stop", "best")  # the rules, less the statistics


def question(trial: Trial) -> Question:
    run, name = trial.run, f"`{trial.algorithm.name}`"
    if not trial.runs:
        orders = sorted({listed(each) for each in _correct_orders(run, [])})
        why = "does not run here" if trial.is_written else "is not written"
        return Question(
            f"Your {name} {why}. In which order could a correct one expand this graph's states?",
            _table(run),
            "\n".join(orders[:MOST_ORDERS] + ["..."] * (len(orders) > MOST_ORDERS)),
            ["Our rules allow each of these. They do not come from the student's code."],
        )
    if trial.other:
        return Question(
            f"The order of your {name} changes from run to run. Which line causes that? Give one "
            "order in which it could expand the states of this graph.",
            _table(run),
            f"{listed(run.expansions)}\n{listed(trial.other.expansions)}",
            ["Two runs gave these orders, and there may be more."],
        )
    return Question(
        f"In which order does your {name} expand the states of this graph? To expand a state is "
        "to ask for its successors.",
        _table(run),
        listed(run.expansions),
        list(_remarks(run)),
    )


def _table(run: Run) -> str:
    case, with_costs = run.case, not run.algorithm.replay(run.case).unit
    rows = [["state", *["h"] * with_costs, "successors" + " (cost)" * with_costs]]
    for state, out in case.edges.items():
        moves = (to + f" ({number(cost)})" * with_costs for to, cost in out.items())
        rows.append([state, *[number(case.h[state])] * with_costs, ", ".join(moves) or "none"])
    return f"{columns(rows)}\n\nStart S, goal G.\nSuccessors come in this order."


def _remarks(run: Run) -> Iterator[str]:
    if run.path:
        yield f"It returns the path {listed(run.path)}."
    for step in steps(run):
        if step.ties:
            yield f"It takes {step.state} where {' or '.join(step.ties)} could go next."
        for state in step.met_again:
            way = "a cheaper way" if state in step.improved else "another way"
            yield f"{step.state} is {way} to {state}, which was reached before."
    if may_use_heap(run) and any(step.ties for step in steps(run)):
        yield (
            "A heap settles a tie by its inner layout, so accept either choice and what follows "
            "from it, here and in question 2, unless their code breaks the tie, as a counter does."
        )
    if place := place_of_repeats(run):
        yield f"In this order, a waiting state that is reached again {place}."
    if wrong := [each.text for rule, each in judge(run).items() if rule in OF_THE_SEARCH]:
        yield f"It goes wrong here: “{' '.join(wrong[0].split())}”"


def _correct_orders(run: Run, so_far: list[Any]) -> Iterator[list[Any]]:
    """Yield each order, with the goal in brackets, since it need not be expanded."""
    for state in replace(run, asked=so_far, path=None).replayed().legal():
        if state in run.case.goals or len(so_far) == MOST_EXPANSIONS:
            yield [*so_far, f"({state})"]
        else:
            yield from _correct_orders(run, [*so_far, state])
