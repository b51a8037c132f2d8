"""The local guide's work in the worker: it runs the tests on the student's code again and again."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from support.checks.diagnosis.patch import program
from support.checks.parts.tests import reading, review
from support.checks.parts.tests.facade import MODULES
from support.checks.parts.tests.freedoms import PUZZLE_VARIATIONS, SEARCH_VARIATIONS, Uses
from support.checks.parts.tests.own_code import StudentImplementation
from support.checks.parts.tests.review import Comparison, Reason
from support.checks.parts.tests.session import Session
from support.checks.trouble import Trouble
from support.checks.worker import importing, serve, watchdog

# While freedoms are tried, a step is about the work of putting one state in a frontier.
STEPS_PER_TEST, STEPS_PER_RUN = 60, 30_000  # the largest tests are left out, until the rest fit
MOST_DEPTH = 3  # choices that are changed at once, to get a test past its earlier assertions
# While faults are tried, we count the lines of the student's code that are run.
LINES_PER_RUN = 150_000  # the longest tests are left out, until the rest fit
ENDLESS_LINES, ENDLESS_FACTOR = 5_000, 10  # over what a test takes without a fault


class OneTest(NamedTuple):
    test: str
    outcome: str
    trouble: Trouble | None
    parts: set[str]  # whose code it may depend on
    steps: int


class LocalSession(Session):
    """`given` and `seen` are those of the task. `given["stage"]` is a key of STAGES."""

    def __init__(self, given: dict[str, Any], seen: dict[str, Any]) -> None:
        self.given, self.seen = given, seen
        self.files = [f for f in reading.find_test_files(Path()) if f not in given["left_out"]]
        super().__init__([*self.files, *given["graded"].values()], given["graded"])
        self.code = StudentImplementation(given["correct"])
        self.at_import = set[str]()  # the parts that are called while the tests are collected
        self._modules = set[str]()  # those that collecting imported
        self._parents: dict[Path, Any] = {}  # of each test file's node
        self._error: BaseException | None = None

    def perform(self) -> None:
        stage, graded = self.given["stage"], self.given["graded"]
        if stage == "faults":
            program()  # notes their modules, before ours take their names
        self.seen.update(running="", too_many=reading.plainly_too_many(Path(), self.files))
        if self.seen["too_many"]:
            return
        importing.install(self.folders, graded)
        if stage != "own code":  # the tests can import only what they could on the grader
            self.code.install()
            for name in graded:
                if name.removesuffix(".py") not in MODULES and name not in self.given["own"]:
                    sys.modules[name.removesuffix(".py")] = None  # type: ignore[assignment]
        self.start()
        if self._error:
            raise self._error

    def work(self) -> None:
        try:
            STAGES[self.given["stage"]](self)
        except reading.TooManyTests:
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
        """Run the tests that are `wanted`, or all."""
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

    def results_with(
        self, uses: Uses, wanted: Collection[str] | None, afresh: bool
    ) -> dict[str, OneTest]:
        """Run the tests on code that uses these freedoms."""
        self.code.uses = uses
        if afresh or self.at_import:
            self.reload()
        return {result.test: result for result in self.results(wanted)}

    def counted_results(self, wanted: Collection[str], limit: int) -> Iterator[tuple[OneTest, int]]:
        """Yield each result with the lines that it ran. A test that runs over `limit` fails."""
        results = self.results(wanted)
        while True:
            with program().tracer(limit) as tracer:
                result = next(results, None)
            if result is None:
                return
            yield result, tracer.steps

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


def _is_reloadable(name: str) -> bool:
    path = getattr(sys.modules[name], "__file__", None) or ""
    return importing.FINDER.is_theirs(path) and not path.endswith("conftest.py")


def try_own_code(session: LocalSession) -> None:
    """Run the tests once, as pytest would."""
    session.reload()
    results, seen = list(session.results()), session.seen
    session.report({each.test: [Reason(each.trouble)] for each in results if each.trouble})
    seen["valid"] = [each.test for each in results if each.outcome == "passed"]
    seen["skipped"] = [each.test for each in results if each.outcome == "skipped"]
    seen["idle"] = [test for test in session.idle_tests() if test in seen["valid"]]
    seen["uncollected"] = reading.uncollected(Path(), session.files)


def try_freedoms(session: LocalSession) -> None:
    """Find the tests that depend on a free choice, by making each choice in other ways."""
    seen, correct = session.seen, set(session.given["correct"])
    usual = session.results_with((), None, afresh=True)
    broken, steps = session.broken, {test: result.steps for test, result in usual.items()}
    seen["large"] = review.over_budget(steps, STEPS_PER_RUN) if correct else []
    tried = {test: result for test, result in usual.items() if test not in seen["large"]}
    comparisons, failing = _comparisons(session, tried, correct), {}
    for test, (_, _, trouble, parts, _) in usual.items():
        compared = [Comparison("", trouble, trouble), *comparisons[test]]
        passes_somewhere = any(each.varied is None for each in compared)
        # A test that needs a name or module that the grader lacks fails whatever code it calls.
        lacking = trouble and (trouble.kind == "missing-import" or review.searched_in(trouble))
        if passes_somewhere or parts <= correct or lacking:
            failing[test] = review.reasons(compared)
    session.broken = broken
    session.report(failing)
    seen["valid"] = [t for t in tried if tried[t].outcome == "passed" and not failing[t]]


def _comparisons(
    session: LocalSession, first: dict[str, OneTest], correct: set[str]
) -> dict[str, list[Comparison]]:
    called = {part for each in first.values() for part in each.parts} & correct
    variations = dict(SEARCH_VARIATIONS) if called - {"puzzle"} else {}
    variations |= PUZZLE_VARIATIONS if "puzzle" in called else {}
    again = session.results_with((), first, afresh=False) if variations else {}
    keeps_state = any(again[test].outcome != first[test].outcome for test in again)
    found = defaultdict(list)

    def vary(base: Uses, usual: dict[str, OneTest], depth: int) -> None:
        """Compare the `usual` results, which `base` gave, with those of each further freedom.

        A failed assertion hides the later ones. So if a freedom gets a test further, the others
        are tried again on top of it.
        """
        further: dict[Uses, dict[str, OneTest]] = defaultdict(dict)
        for uses, about in variations.items():
            for test, result in session.results_with(base + uses, usual, keeps_state).items():
                before, after = usual[test].trouble, result.trouble
                if "skipped" in (usual[test].outcome, result.outcome):
                    continue
                found[test].append(Comparison(about, before, after))
                is_first = not any(test in results for results in further.values())
                if is_first and review.progress(after) > review.progress(before):
                    further[base + uses][test] = result
        if depth < MOST_DEPTH and not keeps_state:
            for uses, results in further.items():
                vary(uses, results, depth + 1)

    vary((), first, 1)
    return found


def try_faults(session: LocalSession) -> None:
    """Run the valid tests on one edit after another, in a process that can change no file."""
    code, valid = program(), session.given["valid"]
    session.reload()
    counted = session.counted_results(valid, LINES_PER_RUN)
    usual = {result.test: lines for result, lines in counted if result.outcome == "passed"}
    used = usual.keys() - review.over_budget(usual, LINES_PER_RUN)
    session.seen.update(caught=[], unused=[test for test in valid if test not in used])
    limit = ENDLESS_LINES + ENDLESS_FACTOR * max(map(usual.__getitem__, used), default=0)
    idle, failing = set(session.idle_tests()), set(session.broken)
    keeps_state = any(result.trouble for result in session.results(used))
    for change in session.given["changes"]:
        code.define(change)
        if keeps_state or session.at_import:
            with code.tracer(ENDLESS_FACTOR * LINES_PER_RUN):
                session.reload()
        caught = any(
            result.trouble and (result.test not in idle or review.is_assertion(result.trouble))
            for result, _ in session.counted_results(used, limit)
        )
        session.pytest._setupstate.teardown_exact(None)  # since we may have stopped early
        session.seen["caught"].append(caught or bool(session.broken.keys() - failing))


STAGES = {"own code": try_own_code, "freedoms": try_freedoms, "faults": try_faults}
