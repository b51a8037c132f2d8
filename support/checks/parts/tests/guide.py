"""What can be said of a student's tests without our implementations: theirs stand in for them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Any

from support.checks import Context, Part, Settings, Task, Verdict
from support.checks.grading.assignment import Assignment
from support.checks.parts.tests import wording
from support.checks.parts.tests.facade import MODULES
from support.checks.parts.tests.limit import TOO_MANY
from support.checks.parts.tests.task import FAULTS, FREEDOMS
from support.checks.student import Outcome
from support.checks.text import paragraph
from support.checks.trouble import Trouble

if TYPE_CHECKING:
    from support.checks.parts.tests.faults import Fault

TESTED = ("bfs", "dfs", "astar", "puzzle")
MOST_STOPS = 3  # tests that hang or crash, after each of which the rest are run again
MOST_SURVIVORS = 4
SLOWER = 2  # than on the grader, a test may be here


def guide(context: Context, with_faults: bool) -> list[Verdict | None]:
    correct = _correct_parts(context)
    stopped: dict[str, Trouble] = {}
    while True:
        outcome = _run(context, FREEDOMS, correct=list(correct), left_out=list(stopped))
        running, trouble = outcome.seen["running"], outcome.trouble
        if not trouble:
            break
        if not running or running in stopped or len(stopped) + 1 >= MOST_STOPS:
            return [wording.on_stopping([*stopped, running or ""], trouble), None, None]
        stopped[running] = trouble
    seen = {key: value or [] for key, value in outcome.seen.items()}
    if seen["too_many"]:
        return [Verdict(0, paragraph(TOO_MANY), "too-many-tests"), None, None]
    own = wording.on_own_code(seen, stopped)
    if not seen["passed"] and not seen["valid"] and not wording.worth_naming(seen["invalid"]):
        return [own, None, None]
    unchecked = [
        name for name in TESTED if name in context.settings.written and name not in correct
    ]
    freedoms = wording.on_freedoms(seen, list(correct), unchecked)
    if not seen["valid"]:
        return [own, freedoms, None]
    if not with_faults:
        return [own, freedoms, Verdict(text="To see this, run: python lab.py check tests")]
    return [own, freedoms, _on_faults(context, correct, seen["valid"], list(stopped))]


def _correct_parts(context: Context) -> dict[str, Part]:
    """Find the parts, given ones too, that pass their checks."""
    correct = {}
    for name in TESTED:
        with suppress(ModuleNotFoundError):  # it is not in this handout
            part: Part = import_module(f"support.checks.parts.{name}").PART
            if part.file in context.submission.files:
                verdicts = part.grade(replace(context, settings=Settings()))
                if all(verdict.credit >= 1 for verdict in verdicts if verdict):
                    correct[name] = part
    context.clock.hangs = context.clock.unreported_hangs = 0  # those were not the tests' doing
    return correct


def _run(context: Context, task: Task, **given: Any) -> Outcome:
    submission, limits = context.submission, context.limits
    context.close()
    student = context.student(None)
    for file in (f"{module}.py" for module in MODULES):
        if file in submission.files:
            student.use(file)
    own = [name for name in context.settings.written if name not in TESTED]  # the course's parts
    given |= {
        "own": [Assignment.load().files.get(name) for name in own],
        "graded": submission.files | submission.staged,
        "seconds": SLOWER * limits.test_seconds,
    }
    try:
        return student.run(task, [given], scale=120)[0]
    finally:
        student.close()  # its modules are no longer the student's


def _on_faults(
    context: Context, correct: dict[str, Part], valid: list[str], left_out: list[str]
) -> Verdict:
    from support.checks.parts.tests.faults import faults_of

    written = [name for name in correct if name in context.settings.written]
    faults = [fault for name in written for fault in faults_of(name, correct[name], context)]
    changes = [fault.edit.change for fault in faults]
    outcome = _run(context, FAULTS, correct=[], left_out=left_out, valid=valid, changes=changes)
    tried: dict[Fault, bool] = dict(zip(faults, outcome.seen["caught"] or [], strict=False))
    if not tried:
        why = outcome.trouble or "We found no small change that breaks your code."
        return Verdict(text=f"We could not try this.\n{why}")
    survivors = [[f for f in tried if f.part == name and not tried[f]] for name in written]
    shown = list(filter(None, chain(*zip_longest(*survivors))))[:MOST_SURVIVORS]
    return wording.on_faults(tried, shown, outcome.seen["unused"] or [])
