"""Runs a student's tests against one implementation after another.

pytest starts once. Usually it collects once too, and each run is a fork from that point. When
collecting calls the implementation, the fork comes before it.
"""

from __future__ import annotations

import gc
import os
import time

import support.maze  # noqa: F401  (loaded once here, not in every run)
from support.checks.parts.tests import facade
from support.checks.parts.tests.reading import TooManyTests
from support.checks.parts.tests.review import STATEMENT
from support.checks.parts.tests.session import Session
from support.checks.worker import errors
from support.checks.worker.by_statement import ImportLog
from support.checks.worker.serve import Server, has_children

from .resetting import Snapshot, replace_entropy, reseed

MOST_RESULTS = 100  # in one message


class Runner(Session):
    def __init__(self, server: Server) -> None:
        self.server, self.send = server, server.channel.send
        self.plan = server.channel.receive()
        facade.create(self.plan["own"])
        super().__init__(self.plan["paths"])

    def work(self) -> None:
        ImportLog.fatal = {(file, line): report for file, line, report in self.plan["fatal"]}
        if self.plan["collect_first"]:
            self.collect_or_end(self.plan["files"])
        self.send(needs_implementation=facade.Current.called_too_early)
        snapshot = Snapshot(os.path.dirname(self.folder))
        gc.freeze()  # or each fork's collector would touch, and so copy, every page
        while True:
            self.server.channel.receive()
            self.server.channel.run_apart(self.run)
            snapshot.restore()

    def collect_or_end(self, files: list[str]) -> None:
        reseed()
        try:
            self.collect(files)
        except TooManyTests:
            self.send(too_many=True)
            os._exit(0)
        except BaseException as error:
            if not facade.Current.called_too_early:
                self.server.reply(errors.describe(error))
                os._exit(0)
        self.server.watchdog.disarm()

    def collecting(self, place: str) -> None:
        self.send(collecting=place)
        if not STATEMENT.fullmatch(place):  # the allowance is for a whole file
            self.server.watchdog.arm(self.plan["import_seconds"], self.plan["import_seconds"])

    def run(self) -> None:
        self.send(ready=True)  # only this fork ever holds the implementation
        order = self.server.channel.receive()
        facade.install(order.pop("bytecode"))
        if not self.plan["collect_first"]:
            ImportLog.fatal |= {(file, line): report for file, line, report in order["fatal"]}
            self.collect_or_end(order["files"])
        left_out = set(order["left_out"])
        items = [item for item in self.items if item.nodeid not in left_out]
        broken = [{"file": place, "trouble": why} for place, why in self.broken.items()]
        self.send(tests=[item.nodeid for item in items], idle=self.idle_tests(), broken=broken)
        results, due = [], time.monotonic() + order["report_every"]
        for index in range(len(items)):
            began = time.process_time()
            reseed()
            self.server.watchdog.arm(order["seconds"], order["seconds"])
            try:
                outcome, trouble = self.run_test(index, items)
            except BaseException as error:  # pytest.exit() and KeyboardInterrupt
                self.server.reply(errors.describe(error))
                return
            self.server.watchdog.disarm()
            seconds = time.process_time() - began
            results.append({"outcome": outcome, "trouble": trouble, "seconds": seconds})
            if time.monotonic() >= due or len(results) == MOST_RESULTS or index + 1 == len(items):
                self.send(results=results)
                results, due = [], time.monotonic() + order["report_every"]
        self.send(strays=has_children())


def main() -> None:
    server = Server()
    replace_entropy()
    Runner(server).start()
