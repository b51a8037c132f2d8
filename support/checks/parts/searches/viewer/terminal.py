"""Shows a playback as plain text."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import Any

from support import grids
from support.boards import draw_boards
from support.checks.parts.searches import explain
from support.checks.parts.searches.viewer.playback import FaultNote, Playback
from support.checks.parts.searches.viewer.program import Program
from support.checks.parts.searches.viewer.steps import Misstep, Scores, Step, is_within
from support.checks.parts.searches.viewer.values import GAP
from support.checks.text import counted, paragraph, printable

MOST_BOARDS = 64  # of a path
AROUND = 2  # lines of source beside those that ran
EVENTS = {"return": "returns from", "stop": "stopped at"}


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
    ends = [("start", case.start), *(("goal", goal) for goal in case.goals)]
    key = (
        f"The numbers after each state are [{' '.join(playback.start)}], as a correct search would "
        f"have them after the same steps. Order: {playback.order or 'its own'}. Under each step "
        "are your own variables: all at first, then those that changed, with * at each change."
    )
    blocks = [
        f"{playback.label} on {printable(case.name, 300)}",
        "\n".join(playback.complaints),
        _boards(ends) if case.state_type == "board" else explain.draw(case),
        _source(playback),
        paragraph(key),
        "\n".join(_steps(playback)),
        _outcome(playback),
        summary(playback),
    ]
    return "\n\n".join(filter(None, blocks))


def _source(playback: Playback) -> str:
    """Quote the parts of each file that ran, with > at a located line."""
    program = playback.program
    located = {(place.file, place.line) for fault in playback.faults for place in fault.places}
    ran = {(frame.file, frame.line) for moment in program.moments for frame in moment.frames}
    near = range(-AROUND, AROUND + 1)
    shown = {(file, line + step) for file, line in ran | located if line for step in near}
    lines = []
    for file, texts in program.sources.items():
        lines.append(f"Your {file}:")
        for number, text in enumerate(texts, 1):
            if (file, number) in shown:
                lines.append(f"{'>' if (file, number) in located else ' '}{number:>4} | {text}")
            elif (file, number - 1) in shown:
                lines.append(f"{'':>5} : ")
    return "\n".join(line.rstrip() for line in lines)


def _steps(playback: Playback) -> Iterator[str]:
    own, marked = Listing(playback.program), playback.marked
    first, *moments, last = playback.program.moments_at(playback.calls_made)
    yield f"{0:>5}  start {_scored(playback.run.case.start, playback.start)}"
    yield from own.describe(first)
    iterations = 0
    for number, (step, moment) in enumerate(zip(playback.steps, moments, strict=True), 1):
        if step.iteration and step.iteration.number > iterations:
            iterations = step.iteration.number
            yield f"round {iterations}, bound {explain.number(step.iteration.bound)}"
        if number in marked:
            yield _misstep(playback, marked[number])
        yield f"{number:>5}  expand {_scored(step.state, step.scores)}  ->  {_reached(step)}"
        yield from own.describe(moment, in_full=number in marked or number + 1 in marked)
    if playback.end in marked:
        yield _misstep(playback, marked[playback.end])
    yield "  end"
    yield from own.describe(last, in_full=True)
    yield from own.printed()


class Listing:
    """Describes the program's moments in order, each by what has changed since the one before."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._before: dict[tuple[str, str], list[str]] = {}
        self._printed = 0  # the moments whose prints have been shown

    def describe(self, index: int | None, in_full: bool = False) -> list[str]:
        if index is None:
            return []
        program, moment = self._program, self._program.moments[index]
        (file, line), title = moment.place, moment.frames[-1].title
        text = "".join(program.sources[file][line - 1 : line]).strip()
        lines = [f"{EVENTS.get(moment.event, 'next is')} {file}, line {line}, in {title}: {text}"]
        # Where a function calls itself, the innermost call is the one that is kept.
        rows = ((frame.title, program.rows[row]) for frame in moment.frames for row in frame.rows)
        variables = {(function, name): cells for function, (name, *cells) in rows}
        for (function, name), cells in variables.items():
            before = self._before.get((function, name))
            if in_full or cells != before:
                mark = "*" if self._before and cells != before else " "
                where = "" if function == title else f" ({function})"
                lines.append(f"{mark} {name}{where} = {_value(cells, before)}")
        self._before = variables
        return [*self.printed(index), *(_indented(each, 9) for each in lines)]

    def printed(self, index: int | None = None) -> list[str]:
        """Return what was printed up to a moment, or else up to the end."""
        moments = self._program.moments[self._printed : None if index is None else index + 1]
        self._printed += len(moments)
        last = self._program.printed_last if index is None else ""
        text = "".join(moment.printed for moment in moments) + last
        return [_indented(f"printed: {line}", 9) for line in text.splitlines()]


def _value(cells: list[str], before: list[str] | None) -> str:
    """Write the value of a variable, with * at each item of a container that is new."""
    kind, *items = cells
    if not kind:
        return items[0]
    known = set(before[1:]) if before and GAP not in before else set(items)
    marked = ", ".join(item if item in known or item == GAP else f"*{item}" for item in items)
    return f"{kind}: {marked}" if items else kind


def _misstep(playback: Playback, misstep: Misstep) -> str:
    title = "WRONG ENDING" if misstep.step == playback.end else "WRONG STEP"
    violation = playback.illegal or playback.violations.get("best")
    table = ""
    if violation and misstep.is_choice and not playback.deepens:
        table = explain.frontier(playback.run, violation)
    return f"\n{title}. {paragraph(misstep.text)}\n{table}".rstrip() + "\n"


def _reached(step: Step) -> str:
    reached = []
    for state, scores in step.reached.items():
        is_over = step.iteration and not is_within(step.iteration.bound, scores)
        reached.append(_scored(state, scores) + (" over the bound" if is_over else ""))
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
    waiting = () if playback.deepens else end.waiting
    for mark, cells in (("o", end.expanded), ("+", waiting), ("*", playback.path)):
        for row, column in set(cells) - {case.start, *case.goals}:
            rows[row][column] = mark
    return "\n".join([*map("".join, rows), f"o expanded   {'+ frontier   ' * bool(waiting)}* path"])
