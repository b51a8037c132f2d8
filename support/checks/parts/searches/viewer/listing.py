"""Shows the student's own program as plain text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from support.checks.parts.searches.viewer.program import Moment, Program
from support.checks.parts.searches.viewer.values import GAP
from support.checks.trouble import Place

AROUND = 2  # lines of source beside those that ran
EVENTS = {"return": "returns from", "stop": "stopped at"}


def source(program: Program, places: Sequence[Place]) -> str:
    """Quote the parts of each file that ran, with > at a located line."""
    located = {(place.file, place.line) for place in places}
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


class Listing:
    """Describes moments in order, each by what has changed since the one before."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._before: dict[tuple[str, str], list[str]] = {}
        self._printed = 0  # the moments whose prints have been shown

    def describe(self, index: int | None, in_full: bool = False) -> Iterator[str]:
        if index is None:
            return
        moment = self._program.moments[index]
        yield from self.printed(index)
        (file, line), title = moment.place, moment.frames[-1].title
        text = "".join(self._program.sources[file][line - 1 : line]).strip()
        yield f"{EVENTS.get(moment.event, 'next is')} {file}, line {line}, in {title}: {text}"
        variables = self._variables(moment)
        for key, cells in variables.items():
            if in_full or cells != self._before.get(key):
                name = key[1] if key[0] == title else f"{key[1]} ({key[0]})"
                yield self._row(name, cells, self._before.get(key))
        self._before = variables

    def printed(self, index: int | None = None) -> Iterator[str]:
        """Give what was printed up to a moment, or else up to the end."""
        moments = self._program.moments[self._printed : None if index is None else index + 1]
        self._printed += len(moments)
        last = self._program.printed_last if index is None else ""
        for line in ("".join(moment.printed for moment in moments) + last).splitlines():
            yield f"printed: {line}"

    def _variables(self, moment: Moment) -> dict[tuple[str, str], list[str]]:
        """Where a function calls itself, the innermost call is the one that is kept."""
        rows = ((f.title, self._program.rows[row]) for f in moment.frames for row in f.rows)
        return {(title, name): cells for title, (name, *cells) in rows}

    def _row(self, name: str, cells: list[str], before: list[str] | None) -> str:
        kind, *items = cells
        mark = "*" if self._before and cells != before else " "
        if not kind:
            return f"{mark} {name} = {items[0]}"
        known = set(before[1:]) if before and GAP not in before else set(items)
        marked = ", ".join(item if item in known or item == GAP else f"*{item}" for item in items)
        return f"{mark} {name} = {kind}" + f": {marked}" * bool(items)
