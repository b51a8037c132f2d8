"""The tasks of the local guide. pytest is imported only in the worker that runs them."""

from __future__ import annotations

from typing import Any

from support.checks import Task
from support.checks.trouble import TROUBLE
from support.checks.worker import watchdog

STARTING_SECONDS = 20  # pytest itself can be slow to start


def try_own_code(given: dict[str, Any], seen: dict[str, Any]) -> None:
    watchdog.progress(STARTING_SECONDS)
    from support.checks.parts.tests.local_session import LocalSession, run_once

    LocalSession(given, seen, run_once).perform(as_on_the_grader=False)


def try_freedoms(given: dict[str, Any], seen: dict[str, Any]) -> None:
    watchdog.progress(STARTING_SECONDS)
    from support.checks.parts.tests.assumptions import find_assumptions
    from support.checks.parts.tests.local_session import LocalSession

    LocalSession(given, seen, find_assumptions).perform()


def try_faults(given: dict[str, Any], seen: dict[str, Any]) -> None:
    watchdog.progress(STARTING_SECONDS)
    from support.checks.diagnosis.patch import program
    from support.checks.parts.tests.catching import find_catches
    from support.checks.parts.tests.local_session import LocalSession

    program()  # notes their modules, before ours take their names
    LocalSession(given, seen, find_catches).perform()


NAMES = ([str], None)
FAILURES = ([{"test": str, "trouble": TROUBLE, "freedoms": [str]}], None)
SESSION = {"running": str, "too_many": bool, "valid": NAMES, "failures": FAILURES}
OWN_CODE = Task(
    try_own_code, SESSION | {"idle": NAMES, "skipped": NAMES, "uncollected": (str, None)}
)
FREEDOMS = Task(try_freedoms, SESSION | {"large": NAMES})
FAULTS = Task(try_faults, {"caught": ([bool], None), "unused": NAMES})
