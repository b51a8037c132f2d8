"""The third question: what goes wrong with a fault of theirs, or with one that we put in?"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from random import Random

from autograder.oral_check import Noted, Question
from autograder.parts.homework.oral.order import OF_THE_SEARCH
from autograder.parts.homework.oral.trials import Trial
from support.checks import Context, Part, Probe
from support.checks.diagnosis.edits import LIKELY, edits_of
from support.checks.diagnosis.edits.scope import Edit
from support.checks.diagnosis.experiments import EditableContext, EditedCode
from support.checks.findings import Finding
from support.checks.parts.searches.explain import explain
from support.checks.parts.searches.rules import Violation, judge
from support.checks.parts.searches.run import Run, perform, read_run
from support.checks.parts.searches.shrink import shrink
from support.checks.parts.searches.task import SEARCH
from support.checks.parts.tests.faults import Fault
from support.checks.text import printable
from support.checks.trouble import Place

MOST_EDITS, MOST_CONFIRMED, GRAPHS = 70, 3, 6
STEPS_PER_GRAPH = 2_000


def costliest(found: Sequence[Noted], part: Part) -> Noted | None:
    def cost(noted: Noted) -> float:
        weight = sum(share * part.checks[check].weight for check, share in noted.finding.losses)
        return part.prices.get(noted.finding.id, weight / sum(c.weight for c in part.checks))

    return max((each for each in found if not each.finding.hidden), key=cost, default=None)


def question(context: Context, trial: Trial, fault: Noted | None, rng: Random) -> Question:
    if not trial.is_written:
        return Question(why_not="No search is written.")
    if fault:
        return _about_finding(trial, *fault)
    with closing(context.as_a(EditableContext)) as editable:
        student = editable.edited(trial.algorithm.file)
        original = student.original
        for edit in _wrong_edits(student, trial, rng)[:MOST_CONFIRMED]:
            editable.version = original.edited(edit)
            runs = perform(student, trial.algorithm, trial.cases[-GRAPHS:])
            if run := max(filter(_violation, runs), key=_interest, default=None):
                run = shrink(student, run, partial(_fails_alike, run))
                return _about_edit(
                    Fault(trial.name, edit.file, original.text(edit.file), edit, ""), run
                )
    return Question(why_not="We found no change of one line that fails on a small graph.")


def _about_finding(trial: Trial, finding: Finding, edit: str) -> Question:
    places = finding.places[:2]
    lines = " and ".join(dict.fromkeys(f"line {place.line}" for place in places))
    return Question(
        f"Your code for `{trial.name}` has a fault.{lines and f' Look at {lines}.'} What goes "
        "wrong, and on which graph? How would you mend it?",
        answer=finding.example,
        remarks=[f"{finding.hint} {finding.question}".strip()] if finding.hint else [],
        repair=edit,
        places=places,
    )


def _about_edit(fault: Fault, run: Run) -> Question:
    violation, line = _violation(run), fault.source.count("\n", 0, fault.edit.start)
    assert violation
    old, new = (
        printable(text.split("\n")[line].strip(), 200) for text in (fault.source, fault.edited())
    )
    return Question(
        f"If line {line + 1} were changed to this, what would go wrong in "
        f"`{run.algorithm.name}`, and on which graph?",
        new,
        explain(run, violation, None),
        ["This is a run of the changed code. Accept any graph that shows a fault."],
        places=[Place(fault.edit.file, line + 1, old)],
    )


def _wrong_edits(student: EditedCode, trial: Trial, rng: Random) -> list[Edit]:
    """Return edits of one line that break a rule, with the best to ask about first."""
    algorithm, cases = trial.algorithm, trial.cases[-GRAPHS:]
    inputs = [algorithm.call | {"case": case.to_json()} for case in cases]
    probe = Probe(SEARCH, inputs, bool, STEPS_PER_GRAPH * len(inputs))
    observed, edits = student.observe(probe), []
    for file in student.original.files:
        source = student.original.text(file)
        edits += [edit for edit in edits_of(file, source, observed) if _is_natural(edit, source)]
    edits = sorted(edits, key=lambda edit: edit.cost + 2 * rng.random())[:MOST_EDITS]
    interest = {}
    for edit, attempt in zip(edits, student.screen(edits, probe, MOST_EDITS), strict=True):
        runs = list(map(partial(read_run, algorithm), cases, attempt.outcomes))
        failing = [run for run in runs if _violation(run)]
        if failing and not any(run.not_a_pair or run.not_a_path for run in runs):
            sometimes_right = len(failing) < len(runs)
            interest[edit] = *max(map(_interest, failing)), sometimes_right, -edit.cost
    return sorted(interest, key=interest.__getitem__, reverse=True)


def _is_natural(edit: Edit, source: str) -> bool:
    """Say whether a student might make this slip. An edit that adds words looks artificial."""
    old, new = source[edit.start : edit.end], edit.text
    adds_words = len(re.findall(r"\w+", new)) > len(re.findall(r"\w+", old))
    return edit.cost <= LIKELY and not adds_words and "\n" not in old + new


def _violation(run: Run) -> Violation | None:
    violations = judge(run)
    return next((violations[rule] for rule in OF_THE_SEARCH if rule in violations), None)


def _kind(run: Run) -> tuple[object, ...] | None:
    if not (violation := _violation(run)):
        return None
    return violation.rule, violation.kind, run.trouble and run.trouble.kind


def _fails_alike(one: Run, other: Run) -> bool:
    return _kind(one) == _kind(other)


def _interest(run: Run) -> tuple[bool, bool]:
    """Prefer a wrong order or a worse path to a malformed answer, and that to a crash."""
    return not run.trouble, "answer" not in judge(run)
