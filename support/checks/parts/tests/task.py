"""Runs pytest on the student's folder."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from support.checks.task import Task
from support.checks.worker import watchdog

if TYPE_CHECKING:
    import pytest


class Tally:
    def __init__(self, seconds: float, seen: dict[str, Any]) -> None:
        self.seconds, self.seen = seconds, seen
        seen.update(passed=0, failed=[], running="")

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.seen["running"] = nodeid
        watchdog.progress(self.seconds)

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        self.pytest_runtest_logstart(collector.nodeid)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.seen["passed"] += report.passed and report.when == "call"

    def pytest_exception_interact(self, node: pytest.Item, call: pytest.CallInfo[Any]) -> None:
        name = call.excinfo.typename if call.excinfo else ""
        why = "not written yet" if name == "NotImplementedError" else name
        self.seen["failed"].append(f"{node.nodeid}: {why}")


def run(seconds: float, seen: dict[str, Any]) -> None:
    watchdog.progress(10 * seconds)  # pytest itself can be slow to start
    import pytest

    options = ["-p", "no:cacheprovider", "-o", "addopts=", "--continue-on-collection-errors"]
    pytest.main([*options, "--capture=no", "--tb=no", "."], plugins=[Tally(seconds, seen)])


PYTEST = Task(run, {"passed": int, "failed": [str], "running": str})
