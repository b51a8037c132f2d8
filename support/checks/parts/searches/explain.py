"""Shows a failing run: the problem, what the student did, and where that went wrong."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import Any

from support import grids
from support.checks import Mistake
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.rules import Violation, path_violation
from support.checks.parts.searches.run import Run
from support.checks.text import WIDTH, columns, counted, paragraph

MOST_STATES = 14  # in any one list
MOST_WAITING = 3  # rows of the frontier in an example
GAP = "   "


def explain(run: Run, violation: Violation, mistake: Mistake | None) -> str:
    # Beside figures of their own that differ, ours would make their queue look broken.
    telling = violation.rule in ("order", "best") and not (mistake and mistake.wrong_figures)
    waiting = frontier(run, violation, MOST_WAITING) if telling else ""
    blocks = [
        draw(run.case),
        f"{_compare(run, violation)}\n{waiting}".rstrip(),
        violation.text if "\n" in violation.text else paragraph(violation.text),
    ]
    return "\n\n".join(block for block in blocks if block)


def draw(case: Case) -> str:
    if case.about:
        return paragraph(case.about)
    if case.grid:
        ways = "eight" if case.diagonal else "four"
        drawing = grids.draw(case.grid, case.start, case.goals)
        return f"{drawing}\nA state is (row, column), and moves go {ways} ways."
    arrows = [
        f"{source} -{number(cost)}-> {target}"
        for source, out in case.edges.items()
        for target, cost in out.items()
    ]
    goals = [state for state in case.edges if state in case.goals]
    facts = f"start {case.start}, " + (
        f"goal {' or '.join(map(str, goals))}" if goals else "no goal"
    )
    return "\n".join([*_packed(arrows), facts])


def _packed(items: Sequence[str]) -> list[str]:
    """Put as many items on each line as fit."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1] + GAP + item) <= WIDTH - 5:
            lines[-1] += GAP + item
        else:
            lines.append(item)
    return lines


def number(value: float) -> str:
    return f"{value:.14g}" if value * 1024 % 1 == 0 else f"{value:.4g}"


def listed(states: Sequence[Any]) -> str:
    names = [str(state).replace(" ", "") for state in states[:MOST_STATES]]
    return " ".join(names) + (" ..." if len(states) > MOST_STATES else "") or "(nothing)"


def _compare(run: Run, violation: Violation) -> str:
    case, measure = run.case, run.algorithm.measure

    def priced(path: list[Any]) -> str:
        if measure is None or path_violation(case, path):
            return ""
        return (
            counted(len(path) - 1, "step")
            if measure == "steps"
            else f"cost {number(run.cost(path))}"
        )

    rows = []
    if run.algorithm.file != "search.py":  # where one part may have several searches
        arguments = "".join(f", {each}" for each in run.algorithm.arguments)
        rows.append(("call", f"{run.algorithm.name}(problem{arguments})"))
    if any(case.h.values()) and not case.grid and not run.algorithm.replay(case).unit:
        estimates = (f"h({state}) = {number(h)}" for state, h in case.h.items() if h)
        rows.append(("heuristic", ", ".join(estimates) + ", otherwise 0"))
    shown = run.expansions if violation.step is None else run.expansions[: violation.step + 1]
    is_cut = len(shown) < min(len(run.expansions), MOST_STATES + 1)
    rows.append(("you expanded", listed(shown) + " ..." * is_cut))
    if run.path is not None:
        rows.append(("your path", f"{listed(run.path) if run.path else '[]'}   {priced(run.path)}"))
    if case.solvable and violation.step is None and not case.about:
        best = case.best_path(measure or "steps")
        label = {"steps": "shortest", "cost": "cheapest", None: "a valid path"}[measure]
        if (
            not run.path
            or path_violation(case, run.path)
            or (measure and priced(best) != priced(run.path))
        ):
            rows.append((label, f"{listed(best)}   {priced(best)}"))
    return columns(rows)


def frontier(run: Run, violation: Violation, most: int = MOST_STATES) -> str:
    """Tabulate the waiting states at the illegal step, or when too costly a path was returned."""
    at_the_end = violation.step is None
    if at_the_end and not (run.path and violation.rule == "best" and not run.algorithm.stack):
        return ""
    replay = run.replayed(violation.step)
    waiting, legal = list(replay.waiting), set(replay.legal())
    if not waiting or (at_the_end and len(waiting) < 2):
        return ""
    taken = (run.path or [])[-1] if violation.step is None else run.expansions[violation.step]
    rows: list[list[Any]] = [["state", *replay.scores(waiting[0]), ""]]
    kept = sorted(waiting, key=lambda state: (state != taken, state not in legal))[:most]
    for state in (state for state in waiting if state in kept):
        notes = ["could go next"] * (state in legal and not at_the_end)
        notes += ["<- you took this"] * (state == taken)
        rows.append([state, *map(number, replay.scores(state).values()), " ".join(notes)])
    when = (
        "when you returned" if violation.step is None else f"before expansion {violation.step + 1}"
    )
    some = f", {len(kept)} of {len(waiting)} states" * (len(kept) < len(waiting))
    figures = "" if replay.unit else " (correct values)"
    return f"Waiting {when}{some}{figures}:\n" + textwrap.indent(columns(rows), "  ")
