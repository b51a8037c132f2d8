"""Collects a student's tests with pytest, and runs them as often as it is asked to.

It runs in a worker, on the grader and locally alike, and with any pytest from 7.0 on.
"""

from __future__ import annotations

import inspect
import math
import os
import sys
import tempfile
import unittest
from collections.abc import Callable, Iterable, Sequence, Sized
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from support.checks.parts.tests.reading import MOST_TESTS, TooManyTests, idle_functions
from support.checks.worker import deprecations, errors, importing
from support.checks.worker.by_statement import ImportLog, ignore_breakpoint

# They offer no fixture, and each costs time. "debugging" imports pdb, asyncio and ssl.
UNUSED_PLUGINS = (
    *("debugging", "faulthandler", "nose", "pastebin", "setuponly", "setupplan", "stepwise"),
    *("terminal", "threadexception", "unraisableexception"),
)
SUSPENDS = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR | inspect.CO_GENERATOR
SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


class Session:
    """A pytest plugin that takes over just before collection, and calls `work`."""

    def __init__(self, paths: Sequence[str], graded: Iterable[str] = ()) -> None:
        """Tests may import from the folders of `paths`. The `graded` files are not test helpers."""
        self.folder = os.getcwd()
        self.folders = list(dict.fromkeys([*(str(Path(path).parent) for path in paths), "."]))
        self._idle = idle_functions(Path(self.folder), graded)
        self.items: list[pytest.Item] = []
        #: Each file that could not be collected, and each statement ("file:line") that failed.
        self.broken: dict[str, errors.Report] = {}
        self._plain: dict[pytest.Item, Callable[[], object]] = {}
        self._foreseen = self._collected = 0
        self._importing = False
        self._trouble: errors.Report | None = None
        self._outcomes: set[str] = set()

    def work(self) -> None:
        raise NotImplementedError

    def collecting(self, place: str) -> None:
        """Hear of each file and statement before it is run."""

    def start(self) -> None:
        """Start pytest, with none of the student's configuration."""
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        os.environ.pop("PYTEST_ADDOPTS", None)
        # So that no conftest.py is found at start-up. gettempdir() has to be able to write.
        os.chdir(os.environ.get("TMPDIR") or tempfile.gettempdir())
        settings = os.path.join(os.path.dirname(__file__), "settings.ini")
        options = ["-c", settings, "--rootdir", self.folder, "--confcutdir", self.folder]
        options += ["--assert=plain", "--capture=no", "--import-mode=importlib"]
        pytest.main([*options, *(f"-pno:{name}" for name in UNUSED_PLUGINS)], plugins=[self])

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        os.chdir(self.folder)
        importing.install(self.folders)
        pytest.main = lambda *arguments, **keywords: 0  # a test file may end by calling it
        pytest.set_trace = sys.breakpointhook = ignore_breakpoint
        deprecations.listen()  # again, since pytest has taken the warnings over
        # The plugin "unittest" reads these two options of "debugging".
        session.config.option.usepdb = session.config.option.trace = False
        self.pytest = session
        self.work()
        self.pytest.items = []  # or pytest would go on to run them
        return True

    def collect(self, files: Sequence[str]) -> None:
        """Import `files`, and find their tests. Raise TooManyTests as soon as that is plain."""
        self.items, self.broken, self._foreseen, self._collected = [], {}, 0, 0
        ImportLog.failures.clear()
        ImportLog.announce = lambda file, line: self.collecting(f"{file}:{line}")
        try:
            self.items = self.find_tests(files) if files else []
        except pytest.UsageError:
            if not self.broken:
                raise
        finally:
            ImportLog.announce = None
        self._check_count()
        self.broken |= {f"{file}:{line}": why for (file, line), why in ImportLog.failures.items()}
        plugins = self.pytest.config.pluginmanager.get_plugins()
        if not any(isinstance(each, ModuleType) and _has_own_hooks(each) for each in plugins):
            self._plain = {item: call for item in self.items if (call := _plain_call(item))}
        for item in self.items:
            if item not in self._plain:
                _ = item.location  # cached, and slow to work out in every run

    def find_tests(self, files: Sequence[str]) -> list[pytest.Item]:
        found: Any = self.pytest.perform_collect([os.path.abspath(file) for file in files])
        return list(found)

    def idle_tests(self) -> list[str]:
        """Name the tests that have no assertion."""
        return [i.nodeid for i in self.items if getattr(i, "originalname", "") in self._idle]

    def run_test(
        self, index: int, items: Sequence[pytest.Item]
    ) -> tuple[str, errors.Report | None]:
        """Return "passed", "skipped", or "failed" with the cause. Run `items` in their order."""
        item, self._trouble, self._outcomes = items[index], None, set()
        if item in self._plain:
            try:
                self._plain[item]()
            except SKIPS:
                return "skipped", None
            except BaseException as error:
                return "failed", _report(item, errors.describe(error))
            return "passed", None
        later = (items[number] for number in range(index + 1, len(items)))
        runtestprotocol(item, nextitem=next((i for i in later if i not in self._plain), None))
        if "failed" in self._outcomes:
            unexpected = {"kind": "error", "detail": "XPass", "frames": []}  # xfail(strict=True)
            return "failed", _report(item, self._trouble or unexpected)
        return "skipped" if "skipped" in self._outcomes else "passed", None

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        self._importing = True
        self.collecting(self._relative(collector.path))

    @pytest.hookimpl(tryfirst=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        """Count the cases before pytest makes them, which is slow."""
        if self._importing:  # what goes wrong from here on is not the last statement's doing
            self._importing = False
            self.collecting(self._relative(metafunc.definition.path))
        marks = metafunc.definition.iter_markers("parametrize")
        cases = [mark.args[1] if mark.args[1:] else mark.kwargs.get("argvalues") for mark in marks]
        self._foreseen += math.prod(len(each) for each in cases if isinstance(each, Sized))
        self._check_count()

    def pytest_itemcollected(self) -> None:
        self._collected += 1
        self._check_count()

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            error = call.excinfo.value
            cause = getattr(error, "cause", None) or error.__cause__ or error  # under pytest's own
            self.broken[self._relative(node.path)] = errors.describe(cause)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[Any]) -> None:
        # pytest's own account of a failure takes longer than a whole run, and nobody reads it.
        for name in ("repr_failure", "_repr_failure_py"):
            setattr(item, name, lambda *args, **kwargs: "failed")
        # unittest keeps its failures aside until later.
        raised = (getattr(item, "_excinfo", None) or [call.excinfo])[0]
        if raised and not self._trouble:
            error = raised.value
            self._trouble = errors.describe(error)
            if isinstance(error, pytest.FixtureLookupError):
                self._trouble["detail"] = f"FixtureLookupError: {error.argname!r}"

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._outcomes.add(report.outcome)

    def _check_count(self) -> None:
        if max(self._foreseen, self._collected) > MOST_TESTS:
            raise TooManyTests

    def _relative(self, path: os.PathLike[str]) -> str:
        return os.path.relpath(path, self.folder).replace(os.sep, "/")


def _has_own_hooks(plugin: ModuleType) -> bool:
    hooks = (name for name in vars(plugin) if name.startswith("pytest_"))
    return not plugin.__name__.startswith("_pytest") and any(hooks)


def _plain_call(item: pytest.Item) -> Callable[[], object] | None:
    """Return the call that runs a test with no fixture, set-up or mark, in a tenth of the time."""
    if type(item) is not pytest.Function or not inspect.isfunction(item.function):
        return None
    is_marked = any(mark.name != "parametrize" for mark in item.iter_markers())
    if is_marked or item.function.__code__.co_flags & SUSPENDS:
        return None
    with suppress(KeyError):
        fixtures = [item._fixtureinfo.name2fixturedefs[name][-1] for name in item.fixturenames]
        if all(each.func.__name__ == "get_direct_param_fixture_func" for each in fixtures):
            given = {name: item.callspec.params[name] for name in item._fixtureinfo.argnames}
            cls, name = item.cls, item.originalname
            return lambda: (getattr(cls(), name) if cls else item.obj)(**given)
    return None


def _report(item: pytest.Item, report: errors.Report) -> errors.Report:
    """Point at the test itself where no line of it is to blame."""
    if report["frames"]:
        return report
    file, line, _ = item.location
    return report | {"frames": [errors.place(file, (line or 0) + 1)]}
