"""Judges a trace made by hand with the replay that judges code, so ties are free."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from support.checks import Verdict
from support.checks.parts.questions.reading import TraceStep, Unreadable
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.replay import (
    DepthFirst,
    LeastFirst,
    Replay,
    a_star,
    breadth_first,
)
from support.checks.text import columns, paragraph

FOR_A_START = 0.5  # the most that a trace with an illegal step can earn
FOR_FIGURES = 0.5  # the share that g, h and f carry, where they are asked for


@dataclass(frozen=True)
class Search:
    replay: Callable[[Case], Replay]
    early_goal_test: bool = False  # whether it may stop as soon as the goal is generated
    shown: Sequence[str] = ()  # the figures that explain whose turn it is
    asked: Sequence[str] = ()  # those that the student writes beside each state

    def allows(self, replay: Replay, state: str) -> bool:
        early = self.early_goal_test and state in replay.case.goals and state in replay.waiting
        return early or replay.allows(state)


def _uniform_cost(case: Case) -> Replay:
    return LeastFirst(case, lambda g, h: g, "UCS expands a waiting state with the least g.")


def _greedy(case: Case) -> Replay:
    return LeastFirst(case, lambda g, h: h, "Greedy expands a waiting state with the least h.")


SEARCHES = {
    "bfs_trace": Search(breadth_first, early_goal_test=True, shown=("depth",)),
    "dfs_trace": Search(DepthFirst, early_goal_test=True),
    "ucs_trace": Search(_uniform_cost, shown=("g",)),
    "greedy_trace": Search(_greedy, early_goal_test=True, shown=("h",)),
    "astar_trace": Search(a_star, shown=("g", "h", "f"), asked=("g", "h", "f")),
}


def judge(search: Search, case: Case, steps: Sequence[TraceStep]) -> Verdict:
    """Name the first illegal step. The goal may be left off the end."""
    if search.asked and (odd := [x.state for x in steps if len(x.figures) not in (0, 3)]):
        raise Unreadable(f"{odd[0]} needs three numbers after it: g, h and f")
    replay, wrong_figures, ended = search.replay(case), [], False
    for number, (state, figures) in enumerate(steps, 1):
        if fault := _fault(search, replay, state, ended):
            diagnosis, why = fault
            text = paragraph(f"Step {number} of your trace, {state}, is not legal. {why}")
            text += _waiting(search, replay) if diagnosis == "trace-out-of-turn" else ""
            return Verdict(_for_a_start(replay), text, diagnosis)
        if search.asked and state not in replay.expanded:
            wrong_figures.append(_wrong_figure(replay, number, state, figures))
        ended = state in case.goals
        replay.expand(state)
    if not ended and not any(search.allows(replay, goal) for goal in case.goals):
        text = f"Your trace stops after step {len(steps)}, before the search can take the goal."
        return Verdict(_for_a_start(replay), paragraph(text), "trace-unfinished")
    if wrong := [text for text in wrong_figures if text]:
        credit = 1 - FOR_FIGURES * len(wrong) / len(wrong_figures)
        return Verdict(credit, paragraph(f"The order is right. {wrong[0]}"), "trace-figures")
    return Verdict()


def _fault(search: Search, replay: Replay, state: str, ended: bool) -> tuple[str, str] | None:
    if ended:
        return "trace-past-goal", "The search had already stopped, at the goal."
    if search.allows(replay, state):
        return None
    if state in replay.expanded:
        return "trace-repeat", f"{state} has been expanded already."
    if state in replay.waiting:
        return "trace-out-of-turn", f"Another state must go first. {replay.rule}"
    if not replay.expanded:
        return "trace-not-waiting", f"A trace begins with the start, {replay.case.start}."
    return "trace-not-waiting", f"No state that you had expanded has an edge to {state}."


def _for_a_start(replay: Replay) -> float:
    """Credit the legal steps from the third on. Anybody can guess the first two."""
    return FOR_A_START * max(0, len(replay.expanded) - 2) / (len(replay.case.edges) - 2)


def _waiting(search: Search, replay: Replay) -> str:
    if not search.shown:
        return f"\n\nWaiting at that step: {' '.join(replay.waiting)}"
    rows = [["state", *search.shown]]
    rows += [[x, *(f"{replay.scores(x)[y]:g}" for y in search.shown)] for x in replay.waiting]
    return "\n\nWaiting at that step:\n" + textwrap.indent(columns(rows), "  ")


def _wrong_figure(replay: Replay, number: int, state: str, figures: Sequence[float]) -> str:
    if not figures:
        return f"But step {number}, {state}, has no g, h and f beside it."
    meanings = {
        "g": f"the cost of the cheapest way to {state} that the search has found by then",
        "h": f"the estimate that your questions give for {state}",
        "f": "g + h",
    }
    for (name, meaning), figure in zip(meanings.items(), figures, strict=True):
        if figure != replay.scores(state)[name]:
            return f"But at step {number}, {state}, {name} is not {figure:g}: it is {meaning}."
    return ""
