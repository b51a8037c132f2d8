"""The student's lines during one tiny case, in order, with what each of them did.

A trace comes from the worker and can be forged, so it gives places and never any credit.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from support.checks.diagnosis.experiments import EditedCode
from support.checks.diagnosis.recording import RECORD
from support.checks.parsing import statements
from support.checks.task import Task
from support.checks.trouble import Place

STEPS = 200_000


class ContainerChange(NamedTuple):
    container: int
    name: str  # of a variable or attribute that holds it
    type: str
    is_new: bool
    added: list[list[str]]  # for each item, the followed names in it
    removed: list[list[str]]


@dataclass(eq=False)
class TracedLine:
    """One run of one statement, or of the head of one that has a block."""

    index: int
    file: str
    function: str
    statement: ast.stmt
    call: int  # tells the calls of a function apart
    caller: TracedLine | None
    parameters: Sequence[str]  # of its function
    changes: list[ContainerChange] = field(default_factory=list)
    calls: list[tuple[str, list[str]]] = field(default_factory=list)  # with their arguments' values
    returned: list[str] | None = None  # the values in what it returned, if its function ended here
    raised: bool = False
    after: TracedLine | None = None  # the next line of the same call

    @property
    def at(self) -> tuple[str, int]:
        return self.file, self.statement.lineno

    def place(self, role: str) -> Place:
        return Place(*self.at, role=role)

    def outwards(self) -> Iterator[TracedLine]:
        """Yield this line, the one that called its function, and so on."""
        line: TracedLine | None = self
        while line:
            yield line
            line = line.caller

    def nodes(self) -> Iterator[ast.AST]:
        """Walk the statement, without its block."""
        for name, value in ast.iter_fields(self.statement):
            if name not in ("body", "orelse", "handlers", "finalbody"):
                for child in value if isinstance(value, list) else [value]:
                    yield from ast.walk(child) if isinstance(child, ast.AST) else ()


class Tracing:
    """What a verdict's `locate` is given. It traces the code with its slips mended."""

    def __init__(self, code: EditedCode) -> None:
        self._code = code

    def run(self, task: Task, inputs: Sequence[Any], names: Iterable[str] = ()) -> list[TracedLine]:
        """Trace the last input. Containers are followed by which of `names` their items hold."""
        given = {"task": task.name, "inputs": inputs, "steps": STEPS, "names": list(names)}
        lines: list[TracedLine] = []
        stack: list[tuple[int, TracedLine | None]] = []  # each call, with its latest line
        for number, event in enumerate(self._code.ask(RECORD, given)["events"] or []):
            kind, running = event["kind"], next((ln for _, ln in reversed(stack) if ln), None)
            if kind in ("call", "outside") and running:
                running.calls.append((event["function"], event["values"]))
            if kind == "call":
                stack.append((number, None))
            elif kind == "line" and stack:
                self._enter(event, stack, lines)
            elif kind == "exception" and running:
                running.raised = True
            elif kind == "return" and stack and (last := stack.pop()[1]):
                last.returned = event["values"]
        return lines

    def tree(self, file: str) -> list[ast.stmt]:
        return _tree(self._code.context.version.text(file))

    def _enter(
        self,
        event: dict[str, Any],
        stack: list[tuple[int, TracedLine | None]],
        lines: list[TracedLine],
    ) -> None:
        statement = _statements(self._code.context.version.text(event["file"])).get(event["line"])
        if not statement:
            return
        call, line = stack[-1]
        if not line or line.statement is not statement:
            caller = next((ln for _, ln in reversed(stack[:-1]) if ln), None)
            new = TracedLine(
                len(lines),
                event["file"],
                event["function"],
                statement,
                call,
                caller,
                event["parameters"],
            )
            if line:
                line.after = new
            lines.append(line := new)
            stack[-1] = call, line
        line.changes += [
            ContainerChange(*(change[key] for key in ContainerChange._fields))
            for change in event["changes"]
        ]


def source_of(value: ast.AST | None, line: TracedLine, lines: Sequence[TracedLine]) -> TracedLine:
    """Follow a value that is only passed on at `line` back to the line that worked it out."""
    if not (name := getattr(value, "id", None) or getattr(value, "attr", None)):
        return line
    is_local = isinstance(value, ast.Name) and line.caller
    for earlier in reversed(lines[: line.index]):
        if is_local and earlier is line.caller and (given := _argument(name, line)):
            return source_of(given, earlier, lines)
        targets = (n for n in earlier.nodes() if isinstance(getattr(n, "ctx", None), ast.Store))
        if any(name in (getattr(n, "id", None), getattr(n, "attr", None)) for n in targets):
            match earlier.statement:
                case ast.Assign([ast.Tuple()], ast.Call()):
                    return line  # it comes out of a container
                case ast.Assign(value=ast.Name()) if earlier.function == "__init__":
                    return line  # it is a field of some node
                case ast.Assign(value=copied):
                    return source_of(copied, earlier, lines)
            return earlier
    return line


def _argument(parameter: str, line: TracedLine) -> ast.AST | None:
    """Return what the caller wrote for a parameter of the function that `line` is in."""
    for call in line.caller.nodes() if line.caller else ():
        if isinstance(call, ast.Call) and ast.unparse(call.func).endswith(line.function):
            names = [name for name in line.parameters if name != "self"]
            given = dict(zip(names, call.args, strict=False))
            return (given | {each.arg or "": each.value for each in call.keywords}).get(parameter)
    return None


@lru_cache(maxsize=8)
def _tree(text: str) -> list[ast.stmt]:
    return statements(text)


@lru_cache(maxsize=8)
def _statements(text: str) -> dict[int, ast.stmt]:
    """Map each line number to the outermost statement that begins there, or else that holds it."""
    nodes = [n for top in _tree(text) for n in ast.walk(top) if isinstance(n, ast.stmt)]
    holding = {line: n for n in nodes for line in range(n.lineno, (n.end_lineno or n.lineno) + 1)}
    return holding | {node.lineno: node for node in reversed(nodes)}
