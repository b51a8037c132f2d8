"""Makes small faults from a student's correct code: edits of it that our checks call wrong.

The calls of a part's small cases are made first and judged afterwards, so that many edited
programs can be run in one go. Code that crashes at once is no use: any test would catch it.
"""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from random import Random
from typing import Any, TypeVar, cast

from support.checks import Context, Outcome, Part, Probe, Task
from support.checks.diagnosis.edits import edits_of
from support.checks.diagnosis.edits.scope import Edit
from support.checks.diagnosis.experiments import EditableContext, EditedCode
from support.checks.diagnosis.probes import NotRecorded, Recording
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.part import SearchPart
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import read_run
from support.checks.parts.searches.task import SEARCH
from support.checks.source import read_source
from support.checks.text import printable

MOST_FAULTS, MOST_TRIED = 10, 48  # edits of each part
AT_ONCE = 16
LIKELY = 3  # the cost up to which an edit is a slip that people make
STEPS_PER_INPUT = (500, 2_000, 8_000, 32_000)
OBSERVED_STEPS = 200_000
BLANKS = (0, 3, 4, 5, 8)  # the squares of the blank in the boards that are tried

Item = TypeVar("Item")
Call = tuple[Task, Sequence[Any]]  # a task and its inputs
Record = dict[int, list[Outcome]]  # by the number of the call; one that crashed or looped is absent
Judge = Callable[[Record], str]  # returns the title of a check that the record fails, or ""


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
    calls, judge_record = _puzzle_calls(part, context) if name == "puzzle" else _search_calls(part)
    by_promise: dict[str, list[Fault]] = {}
    with closing(context.as_a(EditableContext)) as context:
        student, observed = context.edited(file), None
        if name != "puzzle":  # one file holds three searches, so see which lines are this one's
            inputs = [given for _, some in calls for given in some]
            observed = student.observe(Probe(SEARCH, inputs, bool, OBSERVED_STEPS))
        path = (submission.files | submission.staged)[file]
        edits = _varied([e for e in edits_of(path, source, observed) if _is_likely(e, source)])
        records = _records(student, edits, calls, _enough_steps(student, calls))
        for edit, title in zip(edits, map(judge_record, records), strict=True):
            if title:
                by_promise.setdefault(title, []).append(Fault(name, file, source, edit, title))
    return _in_turn(by_promise.values(), MOST_FAULTS)


def _search_calls(part: Part) -> tuple[list[Call], Judge]:
    """Make one call for each check that has small cases."""
    [algorithm] = cast(SearchPart, part).algorithms
    checks = cast(Sequence[SearchCheck], part.checks)
    owners = {rule: check for check in checks for rule in check.rules}
    small = [(check, [case for case in check.named if not case.is_large]) for check in checks]
    small = [(check, cases) for check, cases in small if cases]

    def failed(record: Record) -> str:
        for number, (check, cases) in enumerate(small):
            if number not in record:
                return check.title if number else ""
            for case, outcome in zip(cases, record[number], strict=True):
                for rule in judge(read_run(algorithm, case, outcome)):
                    return owners.get(rule, check).title
        return ""

    inputs = ([algorithm.input_for(case) for case in cases] for _, cases in small)
    return [(SEARCH, some) for some in inputs], failed


def _puzzle_calls(part: Part, context: Context) -> tuple[list[Call], Judge]:
    """Record the calls that the checks make on a few boards. To judge, give them new outcomes."""
    from support.checks.parts import puzzle  # which not every handout has

    answers = [each for each in puzzle.public_answers() if each["board"].index("0") in BLANKS]
    recording = replace(context.as_a(Recording), live=context)
    puzzle.judge(recording, answers)

    def failed(record: Record) -> str:
        if len(record) < len(recording.calls):
            return ""
        calls = [call._replace(outcomes=record[n]) for n, call in enumerate(recording.calls)]
        try:
            verdicts = puzzle.judge(recording.answering(calls), answers)
        except NotRecorded:
            return ""
        pairs = zip(part.checks, verdicts, strict=True)
        return next((check.title for check, verdict in pairs if verdict.failed), "")

    return [(call.task, call.inputs) for call in recording.calls], failed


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
    student: EditedCode, edits: Sequence[Edit | None], calls: Sequence[Call], steps: int
) -> Iterator[Record]:
    """Make the calls on each edited program, a few programs at a time."""
    probes = [Probe(task, inputs, bool, steps * len(inputs)) for task, inputs in calls]
    for start in range(0, len(edits), AT_ONCE):
        by_probe = [student.screen(edits[start : start + AT_ONCE], probe) for probe in probes]
        for attempts in zip(*by_probe, strict=True):
            yield {n: list(each.outcomes) for n, each in enumerate(attempts) if each.passed}


def _enough_steps(student: EditedCode, calls: Sequence[Call]) -> int:
    """Return twice the steps for each input that the code needs without an edit."""
    for steps in STEPS_PER_INPUT:
        [record] = _records(student, [None], calls, steps)
        if len(record) == len(calls):
            return 2 * steps
    return 0  # so that every edit counts as a crash
