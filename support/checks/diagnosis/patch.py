"""Defines the student's modules anew in the worker, with one edit. No file is changed."""

from __future__ import annotations
import __future__

import ast
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from types import CodeType, ModuleType

from support.checks.parsing import statements
from support.checks.source import read_source
from support.checks.worker import errors
from support.checks.worker.channel import Sink
from support.checks.worker.guard import forbid_side_effects
from support.checks.worker.tracer import Tracer, Watcher

Change = tuple[str, int, int, str]  # (file, start, end, text): `text` replaces those characters

FLAGS = __future__.annotations.compiler_flag  # so that no annotation is evaluated
STATEMENT_STEPS = 10_000
GENERATING_STEPS = 2_500  # for a class whose methods Python writes and compiles


@dataclass
class Statement:
    """A top-level statement, as whole lines."""

    module: ModuleType
    file: str
    line: int
    start: int
    source: str
    is_import: bool
    code: CodeType | None = None  # None if it is not worth running again

    def compiled(self, source: str) -> CodeType:
        text, path = "\n" * (self.line - 1) + source, str(self.module.__file__)
        code: CodeType = compile(text, path, "exec", FLAGS, dont_inherit=True)
        return code


class PatchableProgram:
    """The student's modules, in the order in which they can be defined."""

    def __init__(self) -> None:
        modules = _their_modules()
        self.paths = {str(module.__file__) for module in modules}
        self.statements = [each for module in modules for each in _statements_of(module)]
        for statement in self.statements:
            self._try(statement)
        sources = "".join(each.source for each in self.statements if not each.is_import).lower()
        self.hidden_work = GENERATING_STEPS * len(re.findall("dataclass|namedtuple", sources))

    def edited(self, change: Change | None) -> list[tuple[CodeType, ModuleType]]:
        """Compile the program with `change`, or raise SyntaxError."""
        program = []
        for each in self.statements:
            code = each.code
            if change and change[0] == each.file and 0 <= change[1] - each.start < len(each.source):
                start, end = change[1] - each.start, change[2] - each.start
                code = each.compiled(each.source[:start] + change[3] + each.source[end:])
            if code:
                program.append((code, each.module))
        return program

    def define(self, program: list[tuple[CodeType, ModuleType]]) -> int:
        """Run the definitions, which also forgets what earlier calls kept. Return the steps."""
        return self.hidden_work + sum(self._run(code, module)[0] for code, module in program)

    def tracer(self, limit: float, watch: Watcher | None = None) -> Tracer:
        return Tracer(self.paths.__contains__, limit, watch)

    def _try(self, statement: Statement) -> None:
        """Keep a statement, but not a demonstration, which is long or prints, or a bad import."""
        with suppress(SyntaxError):
            code, printed = statement.compiled(statement.source), Sink.printed
            used, failed = self._run(code, statement.module)
            demonstration = used >= STATEMENT_STEPS or Sink.printed != printed
            if not demonstration and not (failed and statement.is_import):
                statement.code = code

    def _run(self, code: CodeType, module: ModuleType) -> tuple[int, bool]:
        tracer = self.tracer(STATEMENT_STEPS)
        try:
            with tracer:
                exec(code, vars(module))
        except BaseException:
            return tracer.steps, True
        return tracer.steps, False


@cache
def program() -> PatchableProgram:
    forbid_side_effects()
    return PatchableProgram()


def _their_modules() -> list[ModuleType]:
    """List them so that each comes after those that it takes names from."""
    theirs = {}
    for module in list(sys.modules.values()):
        path = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(path, str) and path.endswith(".py") and errors.is_theirs(path):
            theirs[module.__name__] = module

    def borrowed(module: ModuleType) -> int:
        homes = (getattr(value, "__module__", None) for value in list(vars(module).values()))
        return len(theirs.keys() & {h for h in homes if isinstance(h, str)} - {module.__name__})

    return sorted(theirs.values(), key=borrowed)


def _statements_of(module: ModuleType) -> list[Statement]:
    path = str(module.__file__)
    text = read_source(path)
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    found = []
    for node in statements(text):
        line = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        start, end = starts[line - 1], starts[node.end_lineno or line]
        is_import = isinstance(node, ast.Import | ast.ImportFrom | ast.Try)
        found.append(
            Statement(module, errors.their_name(path), line, start, text[start:end], is_import)
        )
    return found
