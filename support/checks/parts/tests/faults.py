"""Makes small faults from a student's correct code: edits of it that our checks call wrong."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Iterable, Iterator, Sequence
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
from support.checks.text import printable

MOST_FAULTS, MOST_TRIED = 10, 48  # edits of each part
AT_ONCE = 16
LIKELY = 3  # the cost up to which an edit is a slip that people make
STEPS_PER_INPUT = (500, 2_000, 8_000, 32_000)
OBSERVED_STEPS = 200_000
Item = TypeVar("Item")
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

    def diff(self) -> str:
        """Show the file, the first line that changes, and the lines removed and added."""
        before, after = self.source.split("\n"), self.edited().split("\n")
        first = self.source.count("\n", 0, self.edit.start)
        while before[first:] and after[first:] and before[first] == after[first]:
            first += 1
        while before[first:] and after[first:] and before[-1] == after[-1]:
            del before[-1], after[-1]
        changed = textwrap.dedent("\n".join([*before[first:], *after[first:]])).split("\n")
        signs = "-" * len(before[first:]) + "+" * len(after[first:])
        lines = (f"  {sign} {line}" for sign, line in zip(signs, changed, strict=False))
        return printable("\n".join([f"{self.file}, line {first + 1}:", *lines]), 1500)


def faults_of(name: str, part: Part, context: Context) -> list[Fault]:
    file, submission = str(part.file), context.submission
    source = read_source(submission.folder / submission.files[file])
    checks = QuickPuzzle(part, context) if name == "puzzle" else QuickSearch(part)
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
        by_promise: dict[str, list[Fault]] = {}
        for edit, title in (pair for pair in judged if pair[1]):
            by_promise.setdefault(title, []).append(Fault(name, file, source, edit, title))
    return _in_turn(by_promise.values(), MOST_FAULTS)


def _in_turn(groups: Iterable[Sequence[Item]], most: int) -> list[Item]:
    """Take one from each group before a second from any."""
    return list(islice(filter(None, chain(*zip_longest(*groups))), most))


def _is_likely(edit: Edit, source: str) -> bool:
    """Leave out unlikely slips, and edits that add a call, which nearly always just crash."""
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
    return _in_turn(rng.sample(list(by_line.values()), len(by_line)), MOST_TRIED)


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
