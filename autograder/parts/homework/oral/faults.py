"""The third question: what goes wrong with a fault of theirs, or with one that we put in?"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from random import Random
from typing import NamedTuple

from autograder.course.homework import Question
from autograder.parts.homework.oral.order import OF_THE_SEARCH
from autograder.parts.homework.oral.trials import Trial
from support.checks import Context, Part
from support.checks.diagnosis.experiments import EditableContext
from support.checks.diagnosis.versions import Version
from support.checks.findings import Finding
from support.checks.parts.searches.checks import CYCLES, PATH, SearchCheck
from support.checks.parts.searches.explain import explain
from support.checks.parts.searches.rules import Violation, judge
from support.checks.parts.searches.run import Run, perform
from support.checks.parts.searches.shrink import shrink, with_small_numbers
from support.checks.parts.tests.faults import faults_of
from support.checks.text import printable
from support.checks.trouble import Place

LARGEST_EXAMPLE = 10  # states, before it is shrunk


class Failure(NamedTuple):
    version: Version
    run: Run
    violation: Violation


def costliest(findings: Sequence[Finding], part: Part) -> Finding | None:
    def cost(finding: Finding) -> float:
        return sum(each.share * part.checks[each.check].weight for each in finding.costs)

    return max((each for each in findings if not each.hidden), key=cost, default=None)


def question(context: Context, trial: Trial, finding: Finding | None, rng: Random) -> Question:
    if not trial.is_written:
        return Question(why_not="No search is written.")
    if finding:
        return _about_finding(trial, finding)
    if failure := _planted(context, trial, rng):
        return _about_edit(trial, failure)
    return Question(why_not="We found no change of one line that fails on a small graph.")


def _about_finding(trial: Trial, finding: Finding) -> Question:
    places = finding.places[:2]
    lines = " and ".join(dict.fromkeys(f"line {place.line}" for place in places))
    return Question(
        f"Your `{trial.name}` has a fault.{lines and f' Look at {lines}.'} What goes wrong, and on "
        "which graph? How would you mend it?",
        answer=finding.example,
        remarks=[finding.hint] if finding.hint else [],
        repair=finding.repair,
        places=places,
    )


def _about_edit(trial: Trial, failure: Failure) -> Question:
    [repair] = failure.version.repairs
    [(_, [old], new)] = repair.hunks
    change = "changed to this" if new else "deleted"
    return Question(
        f"If line {old.origin} were {change}, what would go wrong in `{trial.algorithm.name}`, and "
        "on which graph?",
        printable("\n".join(line.text.strip() for line in new), 200),
        explain(failure.run, failure.violation, None),
        ["This is the changed code on a small graph. Accept any graph that shows a fault."],
        places=[Place(repair.edit.file, old.origin, printable(old.text.strip(), 200))],
    )


def _planted(context: Context, trial: Trial, rng: Random) -> Failure | None:
    """Find an edit of one line that our checks call wrong, with a shrunk example."""
    algorithm = trial.algorithm
    own = [each for each in trial.part.checks if isinstance(each, SearchCheck)]
    checks = own if len(trial.part.algorithms) == 1 else [PATH, CYCLES]
    faults = faults_of(
        trial.name, replace(trial.part, algorithms=[algorithm], checks=checks), context
    )
    named = (case for check in checks for case in check.named if case.state_type == "plain")
    cases = [trial.run.case, *(c for c in named if len(c.edges) <= LARGEST_EXAMPLE and not c.about)]
    with closing(context.as_a(EditableContext)) as editable:
        student, failures = editable.edited(algorithm.file), []
        for fault in rng.sample(faults, len(faults)):
            whole = fault.edit._replace(start=0, end=len(fault.source), text=fault.edited())
            version = Version.of({whole.file: fault.source}).edited(whole)
            if [(len(h.old), len(h.new) < 2) for h in version.repairs[0].hunks] != [(1, True)]:
                continue
            editable.version = version
            runs = perform(student, algorithm, cases)
            failures += [Failure(version, r, v) for r in runs if (v := _violation(r))][:1]
            if failures and _interest(failures[-1]) == (True, True):
                break
        if not failures:
            return None
        failure = max(failures, key=_interest)

        def fails_alike(run: Run) -> bool:
            return _kind(run) == _kind(failure.run)

        editable.version = failure.version
        run = with_small_numbers(student, shrink(student, failure.run, fails_alike), fails_alike)
        return failure._replace(run=run, violation=judge(run)[failure.violation.rule])


def _violation(run: Run) -> Violation | None:
    violations = judge(run)
    return next((violations[rule] for rule in OF_THE_SEARCH if rule in violations), None)


def _kind(run: Run) -> tuple[object, ...] | None:
    if not (violation := _violation(run)):
        return None
    return violation.rule, violation.kind, run.trouble and run.trouble.kind


def _interest(failure: Failure) -> tuple[bool, bool]:
    """A wrong order or a worse path says more than a broken answer, and that more than a crash."""
    return not failure.run.trouble, failure.violation.rule != "answer"
