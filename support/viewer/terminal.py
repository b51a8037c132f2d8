"""Shows a trace as plain text."""

from __future__ import annotations

from typing import Any

from support import grids
from support.boards import draw_boards
from support.checks.parts.searches import explain
from support.checks.report import paragraph
from support.checks.trouble import printable
from support.viewer.trace import Scores, Trace


def show(trace: Trace) -> str:
    case, illegal = trace.run.case, trace.illegal
    lines = [
        f"After each state stands [{' '.join(trace.start)}]. These are the true figures for the "
        "moves that you had\nasked for by then, which your own variables may not match."
    ]
    for index, step in enumerate(trace.steps):
        if illegal and illegal.step == index:
            table = explain.frontier(trace.run, illegal)
            lines += ["", f"FIRST ILLEGAL STEP. {paragraph(illegal.text)}", table, ""]
        reached = "  ".join(_scored(*pair) for pair in step.reached.items()) or "nothing new"
        lines.append(f"{index + 1:>5}  expand {_scored(step.state, step.scores)}  ->  {reached}")
    heading = f"{trace.label} on {printable(case.name, 80)}"
    problem = _boards([case.start]) if case.state_type == "board" else explain.draw(case)
    blocks = [heading, problem, "\n".join(lines), _outcome(trace), trace.summary]
    return "\n\n".join(filter(None, blocks))


def _scored(state: Any, scores: Scores) -> str:
    return f"{printable(str(state), 40)} [{' '.join(map(explain.number, scores.values()))}]"


def _boards(boards: list[str]) -> str:
    drawn = [
        (f"#{i}" if i else "start", [*map(int, b)])
        for i, b in enumerate(boards)
        if b.isdecimal() and len(b) == 9
    ]
    return "\n\n".join(draw_boards(*drawn[i : i + 8]) for i in range(0, len(drawn), 8))


def _outcome(trace: Trace) -> str:
    case = trace.run.case
    if case.state_type == "board":
        return _boards(trace.path[:64])
    if not case.grid:
        return f"path: {' '.join(map(str, trace.path))}" if trace.path else ""
    rows = [list(row) for row in grids.draw(case.grid, case.start, case.goals).splitlines()]
    end = trace.run.replayed()
    for mark, cells in (("o", end.expanded), ("+", end.waiting), ("*", trace.path)):
        for row, column in set(cells) - {case.start, *case.goals}:
            rows[row][column] = mark
    return "\n".join([*map("".join, rows), "o expanded   + frontier   * path"])
