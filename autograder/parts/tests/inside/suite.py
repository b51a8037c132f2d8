"""Runs a student's tests against one implementation after another.

pytest starts once. Usually it collects once too, and each run is a fork from that point. When
collecting calls the implementation, the fork comes before it.
"""

from __future__ import annotations

import gc
import os
import sys
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

import support.maze  # noqa: F401  (loaded once here, not in every run)
from support.checks.worker import errors
from support.checks.worker.serve import Server, has_children

from . import facade, seeding
from .assertions import idle_functions
from .scratch import Snapshot

# Tests of a search have no use for these, and each costs time in every run.
UNUSED_PLUGINS = (
    *("cacheprovider", "doctest", "faulthandler", "junitxml", "pastebin", "setuponly"),
    *("setupplan", "stepwise", "threadexception", "unraisableexception", "warnings"),
    *("logging", "terminal"),
)


class Runner:
    """A pytest plugin that takes over the session just before collection."""

    def __init__(self, server: Server, folder: str) -> None:
        self.server, self.folder, self.send = server, folder, server.channel.send
        self.plan = server.channel.receive()
        self.broken: list[dict[str, Any]] = []  # files that could not be collected
        self.trouble: errors.Report | None = None
        self.outcomes: set[str] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        os.chdir(self.folder)
        sys.path += [os.path.abspath(folder) for folder in self.plan["folders"]]
        self.idle = idle_functions(Path(self.folder))
        if self.plan["collect_first"]:
            self.collect(session, self.plan["files"])
        self.send(needs_implementation=facade.Current.called_too_early)
        for item in session.items:
            _ = item.location  # cached, and slow to work out in every run
        snapshot = Snapshot(os.path.dirname(self.folder))
        gc.freeze()  # or each fork's collector would touch, and so copy, every page
        while True:
            self.server.channel.receive()
            self.server.channel.run_apart(lambda: self.run(session))
            snapshot.restore()

    def collect(self, session: pytest.Session, files: list[str]) -> None:
        seeding.reseed()
        try:
            session.items = (
                list(session.perform_collect([os.path.abspath(f) for f in files])) if files else []
            )
        except BaseException as error:
            if facade.Current.called_too_early:
                return
            if not (self.broken and isinstance(error, pytest.UsageError)):
                self.server.reply(errors.describe(error))
                os._exit(0)
        self.server.watchdog.disarm()

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        self.send(collecting=os.path.relpath(collector.path, self.folder))
        self.server.watchdog.arm(self.plan["import_seconds"], self.plan["import_seconds"])

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            error = call.excinfo.value
            cause = getattr(error, "cause", None) or error.__cause__ or error  # under pytest's own
            file = os.path.relpath(node.path, self.folder)
            self.broken.append({"file": file, "trouble": errors.describe(cause)})

    def run(self, session: pytest.Session) -> None:
        self.send(ready=True)  # only this fork ever holds the implementation
        order = self.server.channel.receive()
        facade.install(order.pop("bytecode"))
        if not self.plan["collect_first"]:
            self.collect(session, order["files"])
        left_out = set(order["left_out"])
        items = [item for item in session.items if item.nodeid not in left_out]
        idle = [item.nodeid for item in items if getattr(item, "originalname", "") in self.idle]
        self.send(tests=[item.nodeid for item in items], idle=idle, broken=self.broken)
        for item, following in zip(items, [*items[1:], None], strict=False):
            self.trouble, self.outcomes, began = None, set(), time.process_time()
            seeding.reseed()
            self.server.watchdog.arm(order["seconds"], order["seconds"])
            try:
                runtestprotocol(item, nextitem=following)
            except BaseException as error:  # pytest.exit() and KeyboardInterrupt
                self.server.reply(errors.describe(error))
                return
            self.server.watchdog.disarm()
            outcome = next(
                o for o in ("failed", "skipped", "passed") if o in self.outcomes or o == "passed"
            )
            seen = {"outcome": outcome, "seconds": time.process_time() - began}
            self.send(seen=seen, trouble=self.trouble if outcome == "failed" else None)
        self.send(strays=has_children())

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[Any]
    ) -> Generator[None, Any, Any]:
        # pytest's own account of a failure takes longer than a whole run, and nobody reads it.
        for name in ("repr_failure", "_repr_failure_py"):
            setattr(item, name, lambda *args, **kwargs: "failed")
        report = yield
        if call.excinfo and not self.trouble:
            self.trouble = errors.describe(call.excinfo.value)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.outcomes.add(report.outcome)


def main() -> None:
    server, folder = Server(), os.getcwd()
    facade.create()
    seeding.replace_entropy()
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    os.chdir(os.environ["TMPDIR"])  # so that no configuration or conftest.py is found at start-up
    options = ["-c", os.devnull, "--rootdir", folder, "--confcutdir", folder]
    options += ["--assert=plain", "--capture=no", "--import-mode=importlib"]
    options += [f"-pno:{name}" for name in UNUSED_PLUGINS]
    pytest.main(options, plugins=[Runner(server, folder)])
