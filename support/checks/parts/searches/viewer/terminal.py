"""Shows a trace as plain text."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from support import grids
from support.boards import draw_boards
from support.checks.parts.searches import explain
from support.checks.parts.searches.viewer import listing
from support.checks.parts.searches.viewer.missteps import Misstep
from support.checks.parts.searches.viewer.steps import Scores, Step
from support.checks.parts.searches.viewer.trace import FaultNote, Trace
from support.checks.text import counted, paragraph, printable

MOST_BOARDS = 64  # of a path


def summary(trace: Trace, with_faults: bool = True) -> str:
    """Say how the run went, and which faults `lab.py check` finds in the code."""
    said = [text if "\n" in text else paragraph(text) for text in trace.complaints]
    said += [_fault(trace, fault) for fault in trace.faults if with_faults]
    heading = f"{trace.label}: {'WRONG. ' * trace.is_wrong}{trace.result}"
    return "\n".join([heading, *(_indented(text, 2) for text in said)])


def _fault(trace: Trace, fault: FaultNote) -> str:
    when = "at the end" if fault.step == trace.end else f"at step {fault.step or 0:,}"
    lines = [
        f"{place.file}, line {place.line}: {place.role}\n  {place.line} | {place.source}"
        for place in fault.places
    ]
    lines.append(paragraph(fault.hint))
    if fault.blocked:
        lines.append(fault.blocked)
    elif fault.command and not fault.step:
        lines.append(f"To see it happen: {fault.command}")
    heading = f"Fault {fault.number} in your code{f', {when}' if fault.step else ''}:"
    return "\n".join([heading, *(_indented(text, 2) for text in lines)])


def show(trace: Trace) -> str:
    case = trace.run.case
    key = (
        f"The numbers after each state are [{' '.join(trace.start)}], as a correct search would "
        f"have them after the same steps. Order: {trace.order or 'its own'}. Under each step are "
        "your own variables: all at first, then those that changed, with * at each change."
    )
    blocks = [
        f"{trace.label} on {printable(case.name, 300)}",
        "\n".join(trace.complaints),
        _problem(trace),
        listing.source(trace.program, [p for fault in trace.faults for p in fault.places]),
        paragraph(key),
        "\n".join(_steps(trace)),
        _outcome(trace),
        summary(trace),
    ]
    return "\n\n".join(filter(None, blocks))


def _problem(trace: Trace) -> str:
    case = trace.run.case
    if case.state_type == "board":
        return _boards([("start", case.start), *(("goal", goal) for goal in case.goals)])
    return explain.draw(case)


def _steps(trace: Trace) -> Iterator[str]:
    own, marked = listing.Listing(trace.program), trace.marked
    first, *moments, last = trace.program.moments_at(trace.calls_made)

    def under(lines: Iterable[str]) -> Iterator[str]:
        return (_indented(line, 9) for line in lines)

    yield f"{0:>5}  start {_scored(trace.run.case.start, trace.start)}"
    yield from under(own.describe(first))
    rounds = 0
    for number, (step, moment) in enumerate(zip(trace.steps, moments, strict=True), 1):
        if step.round and step.round.number > rounds:
            rounds = step.round.number
            yield f"round {step.round.number}, bound {explain.number(step.round.bound)}"
        if number in marked:
            yield _misstep(trace, marked[number])
        yield f"{number:>5}  expand {_scored(step.state, step.scores)}  ->  {_reached(step)}"
        yield from under(
            own.describe(moment, in_full=not marked.keys().isdisjoint((number, number + 1)))
        )
    if trace.end in marked:
        yield _misstep(trace, marked[trace.end])
    yield "  end"
    yield from under([*own.describe(last, in_full=True), *own.printed()])


def _misstep(trace: Trace, misstep: Misstep) -> str:
    title = "WRONG ENDING" if misstep.step == trace.end else "WRONG STEP"
    violation = trace.illegal or trace.violations.get("best")
    table = (
        explain.frontier(trace.run, violation)
        if violation and misstep.is_choice and trace.store != "current path"
        else ""
    )
    return f"\n{title}. {paragraph(misstep.text)}\n{table}".rstrip() + "\n"


def _reached(step: Step) -> str:
    def note(scores: Scores) -> str:
        return " over the bound" if step.round and step.round.turns_back(scores) else ""

    reached = (_scored(state, scores) + note(scores) for state, scores in step.reached.items())
    return "  ".join(reached) or "nothing new"


def _indented(text: str, spaces: int) -> str:
    return textwrap.indent(text, " " * spaces)


def _scored(state: Any, scores: Scores) -> str:
    return f"{printable(str(state), 1_000)} [{' '.join(map(explain.number, scores.values()))}]"


def _boards(boards: list[tuple[str, str]]) -> str:
    drawn = [(label, [*map(int, b)]) for label, b in boards if b.isdecimal() and len(b) == 9]
    return "\n\n".join(draw_boards(*drawn[i : i + 8]) for i in range(0, len(drawn), 8))


def _outcome(trace: Trace) -> str:
    case = trace.run.case
    if case.state_type == "board":
        shown = [(f"#{i}" if i else "start", b) for i, b in enumerate(trace.path[:MOST_BOARDS])]
        left_out = len(trace.path) - len(shown)
        return _boards(shown) + f"\n... and {counted(left_out, 'more board')}" * bool(left_out)
    if not case.grid:
        return f"path: {' '.join(map(str, trace.path))}" if trace.path else ""
    rows = [list(row) for row in grids.draw(case.grid, case.start, case.goals).splitlines()]
    end = trace.run.replayed()
    waiting = () if trace.store == "current path" else end.waiting
    for mark, cells in (("o", end.expanded), ("+", waiting), ("*", trace.path)):
        for row, column in set(cells) - {case.start, *case.goals}:
            rows[row][column] = mark
    return "\n".join([*map("".join, rows), f"o expanded   {'+ frontier   ' * bool(waiting)}* path"])
