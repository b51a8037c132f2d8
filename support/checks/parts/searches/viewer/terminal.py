"""Shows a playback as plain text."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from support import grids
from support.boards import draw_boards
from support.checks.parts.searches import explain
from support.checks.parts.searches.viewer import listing
from support.checks.parts.searches.viewer.missteps import Misstep
from support.checks.parts.searches.viewer.playback import FaultNote, Playback
from support.checks.parts.searches.viewer.steps import Scores, Step
from support.checks.text import counted, paragraph, printable

MOST_BOARDS = 64  # of a path


def summary(playback: Playback, with_faults: bool = True) -> str:
    """Say how the run went, and which faults `lab.py check` finds in the code."""
    said = [text if "\n" in text else paragraph(text) for text in playback.complaints]
    said += [_fault(playback, fault) for fault in playback.faults if with_faults]
    heading = f"{playback.label}: {'WRONG. ' * playback.is_wrong}{playback.result}"
    return "\n".join([heading, *(_indented(text, 2) for text in said)])


def _fault(playback: Playback, fault: FaultNote) -> str:
    when = "at the end" if fault.step == playback.end else f"at step {fault.step or 0:,}"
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


def show(playback: Playback) -> str:
    case = playback.run.case
    key = (
        f"The numbers after each state are [{' '.join(playback.start)}], as a correct search would "
        f"have them after the same steps. Order: {playback.order or 'its own'}. Under each step "
        "are your own variables: all at first, then those that changed, with * at each change."
    )
    blocks = [
        f"{playback.label} on {printable(case.name, 300)}",
        "\n".join(playback.complaints),
        _problem(playback),
        listing.source(playback.program, [p for fault in playback.faults for p in fault.places]),
        paragraph(key),
        "\n".join(_steps(playback)),
        _outcome(playback),
        summary(playback),
    ]
    return "\n\n".join(filter(None, blocks))


def _problem(playback: Playback) -> str:
    case = playback.run.case
    if case.state_type == "board":
        return _boards([("start", case.start), *(("goal", goal) for goal in case.goals)])
    return explain.draw(case)


def _steps(playback: Playback) -> Iterator[str]:
    own, marked = listing.Listing(playback.program), playback.marked
    first, *moments, last = playback.program.moments_at(playback.calls_made)

    def under(lines: Iterable[str]) -> Iterator[str]:
        return (_indented(line, 9) for line in lines)

    yield f"{0:>5}  start {_scored(playback.run.case.start, playback.start)}"
    yield from under(own.describe(first))
    iterations = 0
    for number, (step, moment) in enumerate(zip(playback.steps, moments, strict=True), 1):
        if step.iteration and step.iteration.number > iterations:
            iterations = step.iteration.number
            yield f"round {step.iteration.number}, bound {explain.number(step.iteration.bound)}"
        if number in marked:
            yield _misstep(playback, marked[number])
        yield f"{number:>5}  expand {_scored(step.state, step.scores)}  ->  {_reached(step)}"
        yield from under(
            own.describe(moment, in_full=not marked.keys().isdisjoint((number, number + 1)))
        )
    if playback.end in marked:
        yield _misstep(playback, marked[playback.end])
    yield "  end"
    yield from under([*own.describe(last, in_full=True), *own.printed()])


def _misstep(playback: Playback, misstep: Misstep) -> str:
    title = "WRONG ENDING" if misstep.step == playback.end else "WRONG STEP"
    violation = playback.illegal or playback.violations.get("best")
    table = (
        explain.frontier(playback.run, violation)
        if violation and misstep.is_choice and playback.store != "current path"
        else ""
    )
    return f"\n{title}. {paragraph(misstep.text)}\n{table}".rstrip() + "\n"


def _reached(step: Step) -> str:
    def note(scores: Scores) -> str:
        return " over the bound" if step.iteration and step.iteration.turns_back(scores) else ""

    reached = (_scored(state, scores) + note(scores) for state, scores in step.reached.items())
    return "  ".join(reached) or "nothing new"


def _indented(text: str, spaces: int) -> str:
    return textwrap.indent(text, " " * spaces)


def _scored(state: Any, scores: Scores) -> str:
    return f"{printable(str(state), 1_000)} [{' '.join(map(explain.number, scores.values()))}]"


def _boards(boards: list[tuple[str, str]]) -> str:
    drawn = [(label, [*map(int, b)]) for label, b in boards if b.isdecimal() and len(b) == 9]
    return "\n\n".join(draw_boards(*drawn[i : i + 8]) for i in range(0, len(drawn), 8))


def _outcome(playback: Playback) -> str:
    case = playback.run.case
    if case.state_type == "board":
        shown = [(f"#{i}" if i else "start", b) for i, b in enumerate(playback.path[:MOST_BOARDS])]
        left_out = len(playback.path) - len(shown)
        return _boards(shown) + f"\n... and {counted(left_out, 'more board')}" * bool(left_out)
    if not case.grid:
        return f"path: {' '.join(map(str, playback.path))}" if playback.path else ""
    rows = [list(row) for row in grids.draw(case.grid, case.start, case.goals).splitlines()]
    end = playback.run.replayed()
    waiting = () if playback.store == "current path" else end.waiting
    for mark, cells in (("o", end.expanded), ("+", waiting), ("*", playback.path)):
        for row, column in set(cells) - {case.start, *case.goals}:
            rows[row][column] = mark
    return "\n".join([*map("".join, rows), f"o expanded   {'+ frontier   ' * bool(waiting)}* path"])
