"""Makes the call that is watched, and again to see the student's lines, variables and prints."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from support.checks import Outcome, Task
from support.checks.parts.searches.run import Run
from support.checks.parts.searches.viewer.recorder import TRACED, untraced
from support.checks.student import StudentCode
from support.checks.text import printable

TRACING_SCALE = 15  # more time than the call had untraced, in multiples of a small case's


@dataclass(frozen=True)
class Call:
    student: StudentCode
    task: Task
    input: dict[str, Any]
    scale: float  # its time, in multiples of a small case's
    earlier: Sequence[Any] = ()  # inputs whose calls may leave something behind for this one
    untraced: Sequence[str] = ()  # the student's files that are the problem, and not the search

    def outcome(self) -> Outcome:
        """Make the call just as a check would."""
        return self.through(Task(untraced, self.task.shape), self.scale)

    def through(self, wrapper: Task, scale: float, **more: Any) -> Outcome:
        """Have `wrapper` make the call, in a process that has made no others."""
        given = {"task": self.task.name, "input": self.input, "earlier": self.earlier} | more
        self.student.clock.restart(float("inf"))
        [outcome] = self.student.run(wrapper, [given], scale=scale, apart=True)
        return outcome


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
        # Before the first step, show the program as it comes to its loop.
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
    seen = {key: noted or [] for key, noted in outcome.seen.items()}
    texts = [printable(text, 1000) for text in seen["texts"]]
    numbers = {state: number for number, state in enumerate(states)}
    # For each count of calls, the state that the last of those asked about in `run`.
    latest = dict(enumerate([-1, *(numbers[state] for state in run.asked)]))
    moments = []
    for each in seen["moments"]:
        if latest.get(each["calls"]) != each["latest"]:
            break
        frames = [Frame(texts[f], texts[t], line, rows) for f, t, line, *rows in each["frames"]]
        printed = printable(each["printed"].expandtabs(), 2000)
        moments.append(
            Moment(each["event"], each["calls"], each["depth"], frames, printed, each["follows"])
        )
    sources = {}
    for source in seen["sources"]:
        lines = source["text"].expandtabs(4).split("\n")
        sources[printable(source["file"], 300)] = [printable(line, 200) for line in lines]
    return Program(
        sources,
        rows=[[texts[number] for number in row] for row in seen["rows"]],
        moments=[m for m in moments if m.frames and (run.trouble or m.event != "stop")],
        printed_last="".join(m.printed for m in moments if not m.frames) + outcome.printed,
    )
