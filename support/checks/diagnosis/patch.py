"""Defines the student's modules anew in the worker, from edited text. No file is changed."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import accumulate
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from support.checks.parsing import parse
from support.checks.source import read_source
from support.checks.worker import errors
from support.checks.worker.by_statement import compile_theirs, one_by_one
from support.checks.worker.channel import Sink
from support.checks.worker.demos import bound_names
from support.checks.worker.guard import forbid_side_effects
from support.checks.worker.tracer import Tracer, Watcher

Change = tuple[str, int, int, str]  # (file, start, end, text): `text` replaces those characters

STATEMENT_STEPS = 10_000
GENERATING_STEPS = 2_500  # for a class whose methods Python writes and compiles


class Statement(NamedTuple):
    """A top-level statement, as whole lines."""

    module: ModuleType
    file: str
    line: int
    start: int
    source: str
    code: CodeType
    names: set[str]  # that it defines

    def holds(self, change: Change) -> bool:
        file, start, end, _ = change
        return file == self.file and self.start <= start <= end <= self.start + len(self.source)

    def edited(self, change: Change) -> Statement:
        _, start, end, text = change
        source = self.source[: start - self.start] + text + self.source[end - self.start :]
        code = compile_theirs("\n" * (self.line - 1) + source, str(self.module.__file__))
        return self._replace(code=code)


class PatchableProgram:
    """The student's modules, with `texts` in place of some of their files."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.modules = their_modules()
        self.paths = {str(module.__file__) for module in self.modules}
        self.texts: dict[str, str] = {}
        self.statements: list[Statement] = []
        self.unreadable: list[tuple[ModuleType, str, errors.Report]] = []
        for module in self.modules:
            file = errors.their_name(str(module.__file__))
            self.texts[file] = texts.get(file) or read_source(str(module.__file__))
            self._read(module, file)
        self._forget()
        self.statements = [each for each in self.statements if not self._is_demonstration(each)]
        sources = "".join(each.source for each in self.statements if "import " not in each.source)
        self.hidden_work = GENERATING_STEPS * len(re.findall("(?i)dataclass|namedtuple", sources))

    def define(self, change: Change | None = None) -> int:
        """Run the definitions, which also forgets what earlier calls kept. Return the steps.

        Raise SyntaxError if the change does not compile.
        """
        changed = next((each for each in self.statements if change and each.holds(change)), None)
        if change and (not changed or self.unreadable):
            file, start, end, text = change
            edited = self.texts[file][:start] + text + self.texts[file][end:]
            return len(edited) + PatchableProgram(self.texts | {file: edited}).define()
        to_run = [s.edited(change) if change and s is changed else s for s in self.statements]
        self._forget()
        return self.hidden_work + sum(map(self._run, to_run))

    def tracer(self, limit: float, watch: Watcher | None = None) -> Tracer:
        return Tracer(self.paths.__contains__, limit, watch)

    def _read(self, module: ModuleType, file: str) -> None:
        text = self.texts[file]
        parsed = parse(text, str(module.__file__))
        starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        for node in (each for whole in parsed.statements for each in one_by_one(whole)):
            line = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            start, end = starts[line - 1], starts[node.end_lineno or line]
            code = compile_theirs(ast.Module([node], []), str(module.__file__))
            source, names = text[start:end], bound_names(node)
            self.statements.append(Statement(module, file, line, start, source, code, names))
        for broken in parsed.broken:
            self.unreadable.append((module, broken.name or "", errors.describe(broken.error)))

    def _forget(self) -> None:
        """Put the modules back as importing left them, less what cannot be read now."""
        for module, names in self.modules.items():
            vars(module).clear()
            vars(module).update(names, **{errors.LOST: dict(names.get(errors.LOST, {}))})
        for module, name, report in self.unreadable:
            vars(module).pop(name, None)
            vars(module)[errors.LOST][name] = report

    def _is_demonstration(self, statement: Statement) -> bool:
        """Run it. One that runs long or prints is taken for a demo, and not for a definition."""
        printed = Sink.printed
        return self._run(statement) >= STATEMENT_STEPS or Sink.printed != printed

    def _run(self, statement: Statement) -> int:
        names = vars(statement.module)
        tracer = self.tracer(STATEMENT_STEPS)
        try:
            with tracer:
                exec(statement.code, names)
        except BaseException as error:
            names[errors.LOST] |= dict.fromkeys(statement.names, errors.describe(error))
        return tracer.steps


def program(texts: Mapping[str, str] | None = None) -> PatchableProgram:
    return _program(tuple((texts or {}).items()))


@lru_cache(maxsize=1)
def _program(texts: tuple[tuple[str, str], ...]) -> PatchableProgram:
    forbid_side_effects()
    return PatchableProgram(dict(texts))


@cache
def their_modules() -> dict[ModuleType, dict[str, Any]]:
    """Return each module with its names as imported, after those that it takes names from."""
    theirs = {m.__name__: m for m, path in errors.loaded_files() if path.endswith(".py")}

    def borrowed(module: ModuleType) -> int:
        homes = (getattr(value, "__module__", None) for value in list(vars(module).values()))
        return len(theirs.keys() & {h for h in homes if isinstance(h, str)} - {module.__name__})

    return {module: dict(vars(module)) for module in sorted(theirs.values(), key=borrowed)}
