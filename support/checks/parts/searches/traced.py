"""A traced run of a search, read as a search: its frontier, and the lines that push and take."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from support.checks.parts.searches.case import Case
from support.checks.parts.searches.code import Code, word
from support.checks.parts.searches.run import Run
from support.checks.parts.searches.task import SEARCH
from support.checks.trouble import Place

if TYPE_CHECKING:
    from support.checks.diagnosis.trace import ContainerChange, TracedLine, Tracing


class Study:
    """What a mistake's `located_by` is given: the failing run, and a way to trace others."""

    def __init__(self, tracing: Tracing, run: Run, code: Code) -> None:
        self.tracing, self.run, self.code = tracing, run, code

    def place(self, line: int, role: str) -> list[Place]:
        """Name a line of the search's own file."""
        return [Place(first.file, line, role=role) for first in self.trace().lines[:1]]

    def trace(self, case: Case | None = None, earlier: Sequence[Case] = ()) -> TracedSearch:
        case = case or self.run.case
        inputs = [self.run.algorithm.call | {"case": each.to_json()} for each in (*earlier, case)]
        names = [state for state in case.states if isinstance(state, str)]
        return TracedSearch(self.tracing.run(SEARCH, inputs, names))


class TracedSearch:
    def __init__(self, lines: list[TracedLine]) -> None:
        self.lines = lines

    def calling(self, method: str, state: Any = None) -> list[TracedLine]:
        """Return the lines that call one of the problem's methods, or that call it on `state`."""
        return [
            line
            for line in self.lines
            if any(
                name == method and (state is None or str(state) in values[-1:])
                for name, values in line.calls
            )
        ]

    def expanding(self, state: Any) -> TracedLine | None:
        return next(iter(self.calling("get_successors", state)), None)

    def turn_of(self, state: Any) -> list[TracedLine]:
        """Return the lines from the first expansion of `state` until another state is expanded."""
        if not (first := self.expanding(state)):
            return []
        own = self.calling("get_successors", state)
        later = (line for line in self.calling("get_successors") if line.index > first.index)
        end = next((line.index for line in later if line not in own), len(self.lines))
        return self.lines[first.index : end]

    @cached_property
    def loop_function(self) -> str:
        """The name of the function that holds the search's own loop."""
        for line in self.calling("get_successors")[:1]:
            for outer in line.outwards():
                same_call = (each for each in self.lines if each.call == outer.call)
                if any(isinstance(each.statement, ast.While) for each in same_call):
                    return outer.function
            return line.function
        return self.lines[0].function if self.lines else ""

    def in_the_loop(self, line: TracedLine) -> TracedLine:
        """Return the line of the search's own function that led to `line`."""
        return next((each for each in line.outwards() if each.function == self.loop_function), line)

    def until_the_loop_repeats(self, lines: Sequence[TracedLine]) -> list[TracedLine]:
        def goes_on(line: TracedLine) -> bool:
            return line.function != self.loop_function or not isinstance(line.statement, ast.While)

        return list(takewhile(goes_on, lines))

    @cached_property
    def frontier(self) -> int | None:
        """The container that both gains and loses the most states."""
        changes = [change for line in self.lines for change in line.changes]
        gains = Counter(c.container for c in changes if any(c.added))
        losses = Counter(c.container for c in changes if _takes(c))
        return max(losses, key=lambda each: min(losses[each], gains[each]), default=None)

    def storing(
        self, state: str, lines: Sequence[TracedLine]
    ) -> list[tuple[TracedLine, ContainerChange]]:
        """Return the lines that put `state` into a container that was there before."""
        return [
            (line, change)
            for line in lines
            for change in line.changes
            if not change.is_new and any(state in item for item in change.added)
        ]

    def pushing(self, state: str, lines: Sequence[TracedLine]) -> TracedLine | None:
        stores = self.storing(state, lines)
        return next((line for line, change in stores if change.container == self.frontier), None)

    def taking(self, state: str, lines: Sequence[TracedLine]) -> TracedLine | None:
        for line in lines:
            for change in filter(_takes, line.changes):
                if change.container == self.frontier and any(state in x for x in change.removed):
                    return line
        return None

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

    def marking(self, state: str) -> tuple[TracedLine, ContainerChange] | None:
        """Find where `state` alone goes into a container in which the search looks things up."""
        stores = [
            pair for pair in self.storing(state, self.lines) if pair[1].container != self.frontier
        ]
        return min(
            stores,
            key=lambda pair: (pair[1].name not in self.looked_in, [state] not in pair[1].added),
            default=None,
        )

    def last_return(self) -> TracedLine | None:
        """Return the line at which the search's own function ended, or else the outermost did."""
        ends = [line for line in self.lines if line.returned is not None and not line.raised]
        own = [line for line in ends if line.function == self.loop_function]
        outermost = [line for line in ends if not line.caller]
        if own and (not outermost or _passes_on(outermost[-1], own[-1])):
            return own[-1]
        return outermost[-1] if outermost else None


def _takes(change: ContainerChange) -> bool:
    return any(change.removed) and len(change.removed) > len(change.added)


def _passes_on(outer: TracedLine, inner: TracedLine) -> bool:
    value = outer.statement.value if isinstance(outer.statement, ast.Return) else None
    return outer is inner or (
        isinstance(value, ast.Call | ast.Name) and outer.returned == inner.returned
    )


def parting(usual: Sequence[TracedLine], actual: Sequence[TracedLine]) -> TracedLine | None:
    """Return the last test in `usual` that goes another way in `actual`."""

    def ways(lines: Sequence[TracedLine]) -> set[tuple[Any, Any]]:
        return {(line.at, line.after and line.after.at) for line in lines}

    new = {at for at, _ in ways(actual) - ways(usual)}
    tests = (line for line in reversed(usual) if isinstance(line.statement, ast.If))
    return next((line for line in tests if line.at in new), None)
