"""Makes small faults from a student's correct code: edits of it that our checks call wrong."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from random import Random
from typing import TypeVar

from support.checks import Context, Part, Probe
from support.checks.diagnosis.edits import edits_of
from support.checks.diagnosis.edits.scope import Edit
from support.checks.diagnosis.experiments import EditableContext, EditedCode
from support.checks.parts.tests.quick_checks import Call, QuickPuzzle, QuickSearch, Record
from support.checks.source import read_source

MOST_FAULTS, MOST_TRIED = 10, 48  # edits of each part
AT_ONCE = 16
LIKELY = 3  # the cost up to which an edit is a slip that people make
STEPS_PER_INPUT = (500, 2_000, 8_000, 32_000)
OBSERVED_STEPS = 200_000
EditOrNone = TypeVar("EditOrNone", Edit, None)


@dataclass(frozen=True)
class Fault:
    part: str
    file: str
    source: str  # of the whole file, without the edit
    edit: Edit
    fails: str  # the title of a check

    def edited(self) -> str:
        return self.edit.tidied(self.source).apply(self.source)


def faults_of(name: str, part: Part, context: Context) -> list[Fault]:
    file, submission = str(part.file), context.submission
    source = read_source(submission.folder / submission.files[file])
    checks = QuickPuzzle(part) if name == "puzzle" else QuickSearch(part)
    with closing(context.as_a(EditableContext)) as context:
        student = context.edited(file)
        observed = None
        if name != "puzzle":  # one file holds three searches, so see which lines are this one's
            inputs = [given for _, some in checks.calls for given in some]
            observed = student.observe(Probe(checks.calls[0][0], inputs, bool, OBSERVED_STEPS))
        path = (submission.files | submission.staged)[file]
        edits = _varied([e for e in edits_of(path, source, observed) if _is_likely(e, source)])
        steps = _enough_steps(student, checks.calls)
        judged = ((e, checks.failed(r)) for e, r in _records(student, edits, checks.calls, steps))
        wrong = (Fault(name, file, source, edit, title) for edit, title in judged if title)
        return list(islice(wrong, MOST_FAULTS))


def _is_likely(edit: Edit, source: str) -> bool:
    """Edits are made to mend slips. One that adds a call to correct code seldom does but crash."""
    if edit.cost > LIKELY:
        return False
    with suppress(SyntaxError):  # it is not an expression
        texts = f"({source[edit.start : edit.end]})", edit.text
        old, new = (ast.dump(ast.parse(text, mode="eval")) for text in texts)
        return old != new and new.count("Call(") <= old.count("Call(")
    return True


def _varied(edits: Sequence[Edit]) -> list[Edit]:
    """Choose the likeliest edits, one on each line before a second on any."""
    rng, by_line = Random(0), dict[int, list[Edit]]()
    for edit in sorted(edits, key=lambda edit: edit.cost + rng.random()):
        by_line.setdefault(edit.line, []).append(edit)
    lines = rng.sample(list(by_line.values()), len(by_line))
    return list(islice(filter(None, chain(*zip_longest(*lines))), MOST_TRIED))


def _records(
    student: EditedCode, edits: Sequence[EditOrNone], calls: Sequence[Call], steps: int
) -> Iterator[tuple[EditOrNone, Record]]:
    """Make the calls on each edited program, a few programs at a time."""
    probes = [Probe(task, inputs, bool, steps * len(inputs)) for task, inputs in calls]
    for start in range(0, len(edits), AT_ONCE):
        some = edits[start : start + AT_ONCE]
        by_probe = [student.screen(some, probe) for probe in probes]
        for edit, attempts in zip(some, zip(*by_probe, strict=True), strict=True):
            yield edit, {n: list(each.outcomes) for n, each in enumerate(attempts) if each.passed}


def _enough_steps(student: EditedCode, calls: Sequence[Call]) -> int:
    """Return twice the steps for each input that the code needs without an edit."""
    for steps in STEPS_PER_INPUT:
        [(_, record)] = _records(student, [None], calls, steps)
        if len(record) == len(calls):
            return 2 * steps
    return 0  # so that every edit counts as a crash
