"""The student's own program during a run: its lines, its variables and what it printed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from support.checks.parts.searches.run import Run
from support.checks.parts.searches.viewer.call import Call
from support.checks.parts.searches.viewer.recorder import TRACED
from support.checks.text import printable

TRACING_SCALE = 15  # more time than the call had untraced, in multiples of a small case's


class Frame(NamedTuple):
    file: str
    title: str
    line: int
    rows: list[int]  # its variables, as indices into Program.rows


class Moment(NamedTuple):
    event: str  # "line", "loop" (back to an earlier line), "return" or "stop"
    calls: int  # of get_successors, so far
    depth: int
    frames: list[Frame]  # outermost first; of a deep stack, only the two ends
    printed: str  # since the moment before
    follows: bool  # whether no line ran between that moment and this one

    @property
    def place(self) -> tuple[str, int]:
        return self.frames[-1].file, self.frames[-1].line


@dataclass(frozen=True)
class Program:
    sources: dict[str, list[str]] = field(default_factory=dict)
    rows: list[list[str]] = field(default_factory=list)  # each is [name, kind, item, ...]
    moments: list[Moment] = field(default_factory=list)
    printed_last: str = ""  # after the last moment

    def moments_at(self, calls: Sequence[int]) -> list[int | None]:
        """Choose a moment for each step, given the calls made by its end, and one for the ending.

        A step is over when the outermost loop comes round: the successors have been stored, and
        the next state has not been taken yet. Without such a moment we take the last there is.
        A search that recurses is shown straight after the call, before it goes down or back up.
        """
        by_calls = defaultdict(list)
        for index, moment in enumerate(self.moments):
            by_calls[moment.calls].append(index)
        chosen = [self._end_of_step(by_calls[made]) for made in calls]
        if any(len({f.title for f in m.frames}) < len(m.frames) for m in self.moments):
            chosen[1:] = [min(by_calls[made], default=None) for made in calls[1:]]
        second = chosen[1] if len(chosen) > 1 else None
        if second is not None and self.moments[second].event == "loop":
            place = self.moments[second].place
            entering = (i for i in by_calls[calls[0]] if self.moments[i].place == place)
            chosen[0] = next(entering, chosen[0])
        return [*chosen, self._ending(chosen[-1])]

    def _end_of_step(self, indices: list[int]) -> int | None:
        loops = [index for index in reversed(indices) if self.moments[index].event == "loop"]
        if loops:
            return min(loops, key=lambda i: (self.moments[i].depth, self.moments[i].place[1]))
        return max(indices, key=lambda i: (self.moments[i].event != "return", i), default=None)

    def _ending(self, last_step: int | None) -> int | None:
        """Choose where it was stopped, or else the return with the most variables to show."""
        if last_step is None:
            return None
        last = len(self.moments) - 1
        if self.moments[last].event != "return":
            return last
        returns = [i for i in range(last_step, last + 1) if self.moments[i].event == "return"]
        return max(returns, key=lambda i: (len(self.moments[i].frames[-1].rows), i))


def record(call: Call, run: Run, windows: Sequence[int]) -> Program:
    """Make the call again, traced. Keep only as much as went the same way as `run`."""
    states = run.case.states
    names = [] if run.case.state_type == "board" else [s for s in states if isinstance(s, str)]
    scale = call.scale + TRACING_SCALE
    outcome = call.through(TRACED, scale, windows=windows, names=names, untraced=call.untraced)
    texts = [printable(text, 1000) for text in outcome.seen["texts"] or []]
    numbers = {state: number for number, state in enumerate(states)}
    latest = [-1, *(numbers[state] for state in run.asked)]
    noted = [
        *takewhile(
            lambda each: latest[each["calls"] : each["calls"] + 1] == [each["latest"]],
            outcome.seen["moments"] or [],
        )
    ]
    moments = [
        Moment(
            each["event"],
            each["calls"],
            each["depth"],
            [Frame(texts[f], texts[title], line, rows) for f, title, line, *rows in each["frames"]],
            printable(each["printed"].expandtabs(), 2000),
            each["follows"],
        )
        for each in noted
    ]
    return Program(
        sources={
            printable(each["file"], 300): [
                printable(line.expandtabs(4), 200) for line in each["text"].split("\n")
            ]
            for each in outcome.seen["sources"] or []
        },
        rows=[[texts[number] for number in row] for row in outcome.seen["rows"] or []],
        moments=[m for m in moments if m.frames and (run.trouble or m.event != "stop")],
        printed_last="".join(m.printed for m in moments if not m.frames) + outcome.printed,
    )
