"""Runs a student's file statement by statement: one that fails costs only what it defines."""

from __future__ import annotations
import __future__

import ast
import linecache
import re
import sys
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType
from typing import Any

from support.checks.parsing import Broken, parse
from support.checks.source import read_source
from support.checks.worker import errors
from support.checks.worker.demos import DEFINITIONS, SpareImports, bound_names, demos
from support.checks.worker.errors import ANY_NAME, LOST, Report
from support.checks.worker.ipython import supply_builtins


class ImportLog:
    """What the imports in this process have done. A file is named by its path in the folder."""

    failures: dict[tuple[str, int], Report] = {}  # noqa: RUF012  (by file and line)
    fatal: dict[tuple[str, int], Report] = {}  # noqa: RUF012  (ended an earlier worker)
    running: list[tuple[str, int]] = []  # noqa: RUF012  (one for each import in progress)
    announce: Callable[[str, int], None] | None = None


def run_statements(
    module: ModuleType, path: str, passes_on: Callable[[BaseException], bool] = lambda error: False
) -> list[Report]:
    """Run the file at `path` in `module`, and return its failures in order.

    One that merely follows from another is not listed. An error is raised if `passes_on` says so.
    """
    file, text = errors.their_name(path), read_source(path)
    linecache.cache[path] = len(text), None, [f"{line}\n" for line in text.split("\n")], path
    _disarm_pdb(text)
    supply_builtins()
    parsed, run = parse(text, path), _Run(module, file)
    if re.search(r"\n[ \t]+(import|from) ", text):
        spare = SpareImports(text)
        for definition in parsed.statements:
            if isinstance(definition, DEFINITIONS):
                spare.visit(definition)
    fatal = {line: report for (at, line), report in ImportLog.fatal.items() if at == file}
    # After two statements that never ended, more would follow: skip every demonstration.
    skipped = demos(parsed.statements) if len(fatal) > 1 else set()
    for broken in parsed.methods:
        run.fail(broken.line, errors.describe(broken.error), set())
    steps: list[tuple[int, ast.stmt | Broken]]
    steps = [(each.lineno, each) for whole in parsed.statements for each in one_by_one(whole)]
    steps += [(each.line, each) for each in parsed.broken if each not in parsed.methods]
    for line, step in sorted(steps, key=lambda pair: pair[0]):
        if isinstance(step, Broken):
            run.fail(line, errors.describe(step.error), _meant_names(step), undefine=step.name)
        elif line in fatal:
            run.fail(line, fatal[line], bound_names(step))
        elif step in skipped:
            run.lose(bound_names(step), fatal[min(fatal)])
        else:
            run.execute(step, path, passes_on)
    if run.failures and not parsed.statements:
        run.lose({ANY_NAME}, run.failures[min(run.failures)])
    return [run.failures[line] for line in sorted(run.failures)]


class _Run:
    def __init__(self, module: ModuleType, file: str) -> None:
        self.names: dict[str, Any] = vars(module)
        self.file, self.failures = file, dict[int, Report]()
        self.exited = False

    def execute(
        self, statement: ast.stmt, path: str, passes_on: Callable[[BaseException], bool]
    ) -> None:
        if self.exited and bound_names(statement) & self.names.keys():
            return  # an old draft, kept below sys.exit()
        ImportLog.running.append((self.file, statement.lineno))
        try:
            if not isinstance(statement, ast.FunctionDef) or statement.decorator_list:
                _announce()
            exec(compile_theirs(ast.Module([statement], []), path), self.names)
        except BaseException as error:
            if passes_on(error) or not _is_failure(error):
                raise
            self.exited |= isinstance(error, SystemExit)
            if cause := errors.earlier_failure(error):
                self.lose(bound_names(statement), cause)
            else:
                defined = statement.name if isinstance(statement, DEFINITIONS) else None
                self.fail(statement.lineno, errors.describe(error), bound_names(statement), defined)
        else:
            if isinstance(statement, ast.ImportFrom) and statement.names[0].name == ANY_NAME:
                origin = sys.modules.get(statement.module or "")
                for name, cause in getattr(origin, "__dict__", {}).get(LOST, {}).items():
                    self.lose({name}, cause)
        finally:
            ImportLog.running.pop()
            if ImportLog.running:
                _announce()

    def fail(self, line: int, report: Report, names: set[str], undefine: str | None = None) -> None:
        """Note a failure. An earlier definition of `undefine` is not the one that was meant."""
        if report not in self.failures.values():
            self.failures.setdefault(line, report)
            ImportLog.failures.setdefault((self.file, line), report)
        self.lose(names, report)
        if undefine:
            self.names.pop(undefine, None)
            self.names[LOST][undefine] = report

    def lose(self, names: set[str], cause: Report) -> None:
        for name in names:
            self.names.setdefault(LOST, {}).setdefault(name, cause)


def compile_theirs(source: str | ast.Module, path: str) -> CodeType:
    """Leave annotations unevaluated: one may name a class further down, or a module we lack."""
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(source, path, "exec", flags, dont_inherit=True)
    return code


def _is_failure(error: BaseException) -> bool:
    """Tell a statement's failure from a signal to pytest, such as one to skip the whole file."""
    usual = isinstance(error, Exception | SystemExit | KeyboardInterrupt | errors.Stop)
    return usual or type(error).__name__ == "Failed"  # how pytest refuses a misuse


def _announce() -> None:
    if ImportLog.announce:
        ImportLog.announce(*ImportLog.running[-1])


def one_by_one(statement: ast.stmt) -> Iterator[ast.stmt]:
    """Split an import of several names, of which only one may be missing."""
    if isinstance(statement, ast.Import):
        for name in statement.names:
            yield ast.copy_location(ast.Import([name]), statement)
    elif isinstance(statement, ast.ImportFrom):
        for name in statement.names:
            alone = ast.ImportFrom(statement.module, [name], statement.level)
            yield ast.copy_location(alone, statement)
    else:
        yield statement


def _meant_names(broken: Broken) -> set[str]:
    """Guess what an unreadable statement was to define. It matters only if a name is missed."""
    definitions = set(re.findall(r"\b(?:def|class)\s+(\w+)", broken.text))
    if broken.name:
        return definitions
    assigned = re.findall(r"^ *(\w+) *(?::.*)?=(?!=)", broken.text, re.MULTILINE)
    first = broken.text.lstrip().partition("\n")[0]
    mentioned = broken.text if first.startswith(("from", "import")) else first.partition("=")[0]
    return {*definitions, *assigned, *re.findall(r"\w+", mentioned)}


def ignore_breakpoint(*arguments: Any, **keywords: Any) -> None:
    """Nobody is at the keyboard."""


def _disarm_pdb(text: str) -> None:
    if "set_trace" in text and sys.breakpointhook is ignore_breakpoint:
        import pdb

        pdb.set_trace = ignore_breakpoint
