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
from support.checks.diagnosis.tasks import CHANGE, RECORD
from support.checks.parsing import statements, word
from support.checks.task import Task
from support.checks.trouble import Place

STEPS = 200_000


class ContainerChange(NamedTuple):
    line: TracedLine  # that made it
    container: int
    name: str  # of a variable or attribute that holds it
    is_list: bool  # or a deque
    is_new: bool
    added: list[list[str]]  # for each item, the followed names in it
    removed: list[list[str]]

    @property
    def gained(self) -> set[str]:
        return {name for item in self.added for name in item}

    @property
    def lost(self) -> set[str]:
        return {name for item in self.removed for name in item}


@dataclass(eq=False)
class TracedLine:
    """One run of one statement, or of the head of one that has a block."""

    trace: Sequence[TracedLine] = field(repr=False)
    index: int  # in that trace
    statement: ast.stmt
    caller: TracedLine | None
    file: str
    function: str
    call: int  # tells the calls of a function apart
    parameters: Sequence[str]  # of its function
    changes: list[ContainerChange] = field(default_factory=list)
    calls: list[tuple[str, list[str]]] = field(default_factory=list)  # with their arguments' values
    returned: list[str] | None = None  # the values in what it returned, if its function ended here
    raised: bool = False
    after: TracedLine | None = None  # the next line of the same call

    @property
    def at(self) -> tuple[str, int]:
        return self.file, self.statement.lineno

    @property
    def goes_to(self) -> tuple[str, int] | None:
        return self.after.at if self.after else None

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
        for child in ast.iter_child_nodes(self.statement):
            if not isinstance(child, ast.stmt | ast.ExceptHandler):
                yield from ast.walk(child)

    def is_a(self, *kinds: type[ast.stmt]) -> bool:
        return isinstance(self.statement, kinds)

    def has(self, *kinds: type[ast.AST]) -> bool:
        return any(isinstance(node, kinds) for node in self.nodes())

    def mentions(self, *words: str) -> bool:
        return any(word(node) in words for node in self.nodes())

    def source_of(self, value: ast.AST | None) -> TracedLine:
        """Follow a value that this line only passes on back to the line that worked it out."""
        name = word(value)
        for earlier in reversed(self.trace[: self.index]) if name else ():
            is_passed_in = isinstance(value, ast.Name) and earlier is self.caller
            if is_passed_in and (given := self._arguments(earlier).get(name)):
                return earlier.source_of(given)
            targets = (n for n in earlier.nodes() if isinstance(getattr(n, "ctx", None), ast.Store))
            if name in map(word, targets):
                match earlier.statement:
                    case ast.Assign([ast.Tuple()], ast.Call()):
                        return self  # it comes out of a container
                    case ast.Assign(value=ast.Name()) if earlier.function == "__init__":
                        return self  # it is a field of some node
                    case ast.Assign(value=copied):
                        return earlier.source_of(copied)
                return earlier
        return self

    def _arguments(self, caller: TracedLine) -> dict[str | None, ast.expr]:
        """Return what the caller wrote for each parameter."""
        for call in caller.nodes():
            if isinstance(call, ast.Call) and ast.unparse(call.func).endswith(self.function):
                names = [name for name in self.parameters if name != "self"]
                by_keyword = {each.arg: each.value for each in call.keywords}
                return dict(zip(names, call.args, strict=False)) | by_keyword
        return {}


class Tracing(NamedTuple):
    """What a verdict's `locate` is given. It traces the code with its slips mended."""

    code: EditedCode

    def run(self, task: Task, inputs: Sequence[Any], names: Iterable[str] = ()) -> list[TracedLine]:
        """Trace the last input. Containers are followed by which of `names` their items hold."""
        given = {"task": task.name, "inputs": inputs, "steps": STEPS, "names": list(names)}
        lines: list[TracedLine] = []
        latest: dict[int, TracedLine] = {}  # of each call
        for noted in self.code.ask(RECORD, given)["lines"] or []:
            text = self.code.context.version.text(noted["file"])
            if not (statement := _statements_by_line(text).get(noted["line"])):
                continue
            line = latest.get(noted["call"])
            if not line or line.statement is not statement:  # which may take several lines
                where = (noted[key] for key in ("file", "function", "call", "parameters"))
                new = TracedLine(lines, len(lines), statement, latest.get(noted["caller"]), *where)
                if line:
                    line.after = new
                line = latest[new.call] = new
                lines.append(line)
            line.calls += [(each["function"], each["values"]) for each in noted["calls"]]
            line.raised, line.returned = line.raised or noted["raised"], noted.get("returned")
            for change in noted["changes"]:
                line.changes.append(ContainerChange(line, *map(change.get, CHANGE)))
        return lines

    def tree(self, file: str) -> list[ast.stmt]:
        return statements(self.code.context.version.text(file))


@lru_cache(maxsize=8)
def _statements_by_line(text: str) -> dict[int, ast.stmt]:
    """Map each line number to the outermost statement that begins there, or else that holds it."""
    nodes = [n for top in statements(text) for n in ast.walk(top) if isinstance(n, ast.stmt)]
    holding = {line: n for n in nodes for line in range(n.lineno, (n.end_lineno or n.lineno) + 1)}
    return holding | {node.lineno: node for node in reversed(nodes)}
