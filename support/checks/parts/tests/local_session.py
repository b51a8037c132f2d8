"""Runs the student's tests on their own code again and again, in one local worker."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from support.checks.parts.tests.facade import MODULES
from support.checks.parts.tests.limit import TooManyTests, find_test_files, plainly_too_many
from support.checks.parts.tests.own_code import StudentImplementation
from support.checks.parts.tests.review import Reason
from support.checks.parts.tests.session import Session
from support.checks.parts.tests.uncollected import uncollected
from support.checks.trouble import Trouble
from support.checks.worker import importing, serve, watchdog

STEPS_PER_TEST = 60


class OneTest(NamedTuple):
    test: str
    outcome: str
    trouble: Trouble | None
    parts: set[str]  # whose code it may depend on
    steps: int


class LocalSession(Session):
    """`given` and `seen` are those of the task, and `plan` does its work."""

    def __init__(
        self, given: dict[str, Any], seen: dict[str, Any], plan: Callable[[LocalSession], None]
    ) -> None:
        self.given, self.seen, self.plan = given, seen, plan
        self.files = [file for file in find_test_files(Path()) if file not in given["left_out"]]
        super().__init__([*self.files, *given["graded"].values()], given["graded"])
        self.code = StudentImplementation(given["correct"])
        self.at_import = set[str]()  # the parts that are called while the tests are collected
        self._modules = set[str]()  # those that collecting imported
        self._parents: dict[Path, Any] = {}  # of each test file's node
        self._error: BaseException | None = None

    def perform(self, as_on_the_grader: bool = True) -> None:
        """Tests import our facade if `as_on_the_grader`, and else the student's own modules."""
        self.seen["running"] = ""
        self.seen["too_many"] = plainly_too_many(Path(file).read_bytes() for file in self.files)
        if self.seen["too_many"]:
            return
        importing.install(self.folders, self.given["graded"])
        if as_on_the_grader:
            self.code.install()
            for name in self.given["graded"]:  # the grader does not let a test import the others
                if name.removesuffix(".py") not in MODULES and name not in self.given["own"]:
                    sys.modules[name.removesuffix(".py")] = None  # type: ignore[assignment]
        self.start()
        if self._error:
            raise self._error

    def work(self) -> None:
        try:
            self.plan(self)
        except TooManyTests:
            self.seen["too_many"] = True
        except BaseException as error:  # which pytest would keep to itself
            self._error = error

    def collecting(self, place: str) -> None:
        if place in self.files:
            self._begin(place)

    def pytest_pycollect_makemodule(self, module_path: Path, parent: Any) -> None:
        if self._relative(module_path) in self.files:
            self._parents[module_path] = parent

    def find_tests(self, files: Sequence[str]) -> list[pytest.Item]:
        """After the first time, keep the folders' nodes, which hold the fixtures of conftest.py."""
        if not self._parents:
            return super().find_tests(files)
        session, config = self.pytest, self.pytest.config
        nodes = [pytest.Module.from_parent(up, path=at) for at, up in sorted(self._parents.items())]
        items = [item for node in nodes for item in session.genitems(node)]
        config.hook.pytest_collection_modifyitems(session=session, config=config, items=items)
        return items

    def reload(self) -> None:
        """Import the tests afresh, so that they keep nothing from an earlier run."""
        for name in self._modules:
            sys.modules.pop(name, None)
        before, self.code.called = set(sys.modules), set()
        serve.seed(0)
        self.collect(self.files)
        self.at_import = self.code.called
        self._modules = {name for name in sys.modules.keys() - before if _is_reloadable(name)}

    def results(self, wanted: Collection[str] | None = None) -> Iterator[OneTest]:
        """Run the tests that are `wanted`, or all. Call `tidy` after stopping early."""
        items = [item for item in self.items if wanted is None or item.nodeid in wanted]
        items = [item for item in items if item.nodeid not in self.given["left_out"]]
        earlier = set[str]()
        for index, item in enumerate(items):
            self._begin(item.nodeid)
            self.code.called, self.code.steps = set(), STEPS_PER_TEST
            serve.seed(0)
            outcome, report = self.run_test(index, items)
            trouble = Trouble.reported(report) if report else None
            earlier |= self.code.called  # a test that calls nothing may read a shared result
            parts = (self.code.called or earlier) | self.at_import
            yield OneTest(item.nodeid, outcome, trouble, parts, self.code.steps)
        self.seen["running"] = ""

    def tidy(self) -> None:
        self.pytest._setupstate.teardown_exact(None)

    def report(self, failing: Mapping[str, Sequence[Reason]]) -> None:
        """Tell the parent of these failures, and of the files and statements that failed."""
        broken = {at: [Reason(Trouble.reported(why))] for at, why in self.broken.items()}
        self.seen["failures"] = [
            {"test": test, "trouble": trouble.as_report(), "freedoms": list(freedoms)}
            for test, reasons in {**broken, **failing}.items()
            for trouble, freedoms in reasons
        ]

    def _begin(self, place: str) -> None:
        self.seen["running"] = place
        watchdog.progress(self.given["seconds"])


def run_once(session: LocalSession) -> None:
    session.reload()
    results, seen = list(session.results()), session.seen
    session.report({each.test: [Reason(each.trouble)] for each in results if each.trouble})
    seen["valid"] = [each.test for each in results if each.outcome == "passed"]
    seen["skipped"] = [each.test for each in results if each.outcome == "skipped"]
    seen["idle"] = [test for test in session.idle_tests() if test in seen["valid"]]
    seen["uncollected"] = uncollected(Path(), session.files)


def _is_reloadable(name: str) -> bool:
    path = getattr(sys.modules[name], "__file__", None) or ""
    return importing.FINDER.is_theirs(path) and not path.endswith("conftest.py")
