"""A traced run of a search, read as a search: its frontier, and the lines that push and take."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Any

from support.checks.parsing import word
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.evidence import Code
from support.checks.parts.searches.run import Run
from support.checks.parts.searches.task import SEARCH
from support.checks.trouble import Place

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import ContainerChange, TracedLine, Tracing


class Study:
    """What a mistake's `located_by` is given: the failing run, and a way to trace others."""

    def __init__(self, tracing: Tracing, run: Run) -> None:
        self.tracing, self.run = tracing, run

    @cached_property
    def code(self) -> Code:
        algorithm = self.run.algorithm
        return Code(self.tracing.code.source(algorithm.file), algorithm.name)

    def place(self, line: int, role: str) -> list[Place]:
        """Name a line of the search's own file."""
        return [Place(first.file, line, role=role) for first in self.trace().lines[:1]]

    def trace(self, case: Case | None = None, earlier: Sequence[Case] = ()) -> TracedSearch:
        case = case or self.run.case
        inputs = [self.run.algorithm.input_for(each) for each in (*earlier, case)]
        names = [state for state in case.states if isinstance(state, str)]
        return TracedSearch(self.tracing.run(SEARCH, inputs, names))


Locator = Callable[[Study], Sequence[Place]]


def locating(locator: Locator, run: Run) -> Callable[[Tracing], Sequence[Place]]:
    """Turn a mistake's `located_by` into a verdict's `locate`."""
    return lambda tracing: locator(Study(tracing, run))


def first(lines: Iterable[TracedLine], role: str) -> list[Place]:
    """Return the place of the first of `lines`, if there is one."""
    return [line.place(role) for line in islice(lines, 1)]


class TracedSearch:
    def __init__(self, lines: list[TracedLine]) -> None:
        self.lines = lines
        self.changes = [change for line in lines for change in line.changes]
        gains = Counter(change.container for change in self.changes if any(change.added))
        losses = Counter(change.container for change in self.changes if _takes(change))
        #: The container that both gains and loses the most states.
        self.frontier = max(losses, key=lambda each: min(losses[each], gains[each]), default=None)

    def calling(self, method: str, state: Any = None) -> list[TracedLine]:
        """Return the lines that call one of the problem's methods, or that call it on `state`."""

        def is_wanted(name: str, values: list[str]) -> bool:
            return name == method and (state is None or str(state) in values[-1:])

        return [line for line in self.lines if any(is_wanted(*call) for call in line.calls)]

    def turn_of(self, state: Any) -> list[TracedLine]:
        """Return the lines from the first expansion of `state` until another state is expanded."""
        if not (own := self.calling("get_successors", state)):
            return []
        others = set(self.calling("get_successors")) - set(own)
        return list(takewhile(lambda line: line not in others, self.lines[own[0].index :]))

    @cached_property
    def loop_function(self) -> str:
        """The name of the function that holds the search's own loop."""
        looping = {line.call for line in self.lines if line.is_a(ast.While)}
        for line in self.calling("get_successors")[:1]:
            return next((each for each in line.outwards() if each.call in looping), line).function
        return self.lines[0].function if self.lines else ""

    @property
    def own(self) -> list[TracedLine]:
        """The lines of that function."""
        return [line for line in self.lines if line.function == self.loop_function]

    def in_the_loop(self, line: TracedLine) -> TracedLine:
        """Return the line of the search's own function that led to `line`."""
        return next((each for each in line.outwards() if each.function == self.loop_function), line)

    def until_the_loop_repeats(self, lines: Sequence[TracedLine]) -> list[TracedLine]:
        heads = {line for line in self.own if line.is_a(ast.While)}
        return list(takewhile(lambda line: line not in heads, lines))

    def pushing(self, state: str, parent: str) -> list[TracedLine]:
        """Return the line that puts `state` into the frontier in the turn of `parent`, if any."""
        stores = storing(state, self.turn_of(parent))
        return [change.line for change in stores if change.container == self.frontier][:1]

    def taking(self, state: str, lines: Sequence[TracedLine]) -> list[TracedLine]:
        """Return the first of `lines` that takes `state` from the frontier, if any."""
        taken = (c for line in lines for c in line.changes if c.container == self.frontier)
        return [c.line for c in taken if _takes(c) and state in c.lost][:1]

    @cached_property
    def looked_in(self) -> set[str]:
        """The names of the containers in which the search looks things up, by `in` or get()."""
        names = set()
        for node in (node for line in self.lines for node in line.nodes()):
            match node:
                case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[container]):
                    names.add(word(container))
                case ast.Call(ast.Attribute(container, "get"), [_, *_]):
                    names.add(word(container))
        return names

    def marking(self, state: str) -> ContainerChange | None:
        """Find where `state` alone goes into a container in which the search looks things up."""
        stores = (c for c in storing(state, self.lines) if c.container != self.frontier)
        return min(
            stores,
            key=lambda c: (c.name not in self.looked_in, [state] not in c.added),
            default=None,
        )

    def last_return(self) -> TracedLine | None:
        """Return the line at which the search's own function ended, or else the outermost did."""
        ends = [line for line in self.lines if line.returned is not None and not line.raised]
        inner = next((ln for ln in reversed(ends) if ln.function == self.loop_function), None)
        outer = next((line for line in reversed(ends) if not line.caller), None)
        if not (inner and outer):
            return inner or outer
        value = outer.statement.value if isinstance(outer.statement, ast.Return) else None
        passes_on = isinstance(value, ast.Call | ast.Name) and outer.returned == inner.returned
        return inner if passes_on else outer


def storing(state: str, lines: Sequence[TracedLine]) -> list[ContainerChange]:
    """Return the changes that put `state` into a container that was there before."""
    return [c for line in lines for c in line.changes if not c.is_new and state in c.gained]


def _takes(change: ContainerChange) -> bool:
    return any(change.removed) and len(change.removed) > len(change.added)
