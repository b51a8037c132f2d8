"""The two tasks of the local guide. pytest is imported only in the worker that runs them."""

from __future__ import annotations

from typing import Any

from support.checks import Task
from support.checks.trouble import TROUBLE
from support.checks.worker import watchdog

STARTING_SECONDS = 20  # pytest itself can be slow to start


def try_freedoms(given: dict[str, Any], seen: dict[str, Any]) -> None:
    watchdog.progress(STARTING_SECONDS)
    from support.checks.parts.tests.assumptions import find_assumptions
    from support.checks.parts.tests.local_session import LocalSession

    seen["running"] = ""
    LocalSession(given, seen, find_assumptions).perform()


def try_faults(given: dict[str, Any], seen: dict[str, Any]) -> None:
    watchdog.progress(STARTING_SECONDS)
    from support.checks.diagnosis.patch import program
    from support.checks.parts.tests.catching import find_catches
    from support.checks.parts.tests.local_session import LocalSession

    program()  # notes their modules, before ours take their names
    LocalSession(given, seen, find_catches).perform()


FAILURE = {"test": str, "trouble": TROUBLE}
FREEDOMS = Task(
    try_freedoms,
    {
        "running": str,
        "too_many": bool,
        "passed": ([str], None),  # on their code as it stands
        "failed": ([FAILURE], None),
        "statements": ([FAILURE], None),  # outside the tests, that failed
        "invalid": ([FAILURE | {"depends_on": str}], None),
        "valid": ([str], None),
        "idle": ([str], None),
        "uncollected": (str, None),
        "large": ([str], None),
    },
)
FAULTS = Task(try_faults, {"caught": ([bool], None), "unused": ([str], None)})
