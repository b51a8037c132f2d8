"""Makes a finding of each repair, and of each fault that the repaired program still has."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

from support.checks.diagnosis.budget import Budget, OutOfBudget
from support.checks.diagnosis.chain import SPELLING, repaired
from support.checks.diagnosis.edits import too_large
from support.checks.diagnosis.experiments import EditableContext
from support.checks.diagnosis.versions import Repair, Version
from support.checks.diagnosis.workshop import Graded, Workshop
from support.checks.findings import Cause, Cost, Finding, Judgement, explained
from support.checks.part import Context, Part
from support.checks.trouble import Place


def diagnose(
    part: Part, context: Context, judgement: Judgement, progress: Callable[[float], None]
) -> Judgement:
    """Return the judgement with each fault's places, and with the credits of the repaired code."""
    with closing(context.as_a(EditableContext)) as editable:
        editable.budget = Budget(progress)
        try:
            workshop = Workshop(part, editable, judgement.verdicts)
            best = _without_needless_repairs(workshop, repaired(workshop))
            findings = Findings(workshop, judgement, best).all()
        except OutOfBudget:
            return judgement
    original = workshop.original.version
    notes = [note for file in original.files for note in too_large(file, original.text(file))]
    credits = best.credits if best.version.repairs else ()
    return Judgement(judgement.verdicts, findings, [*judgement.warnings, *notes], credits)


def _without(workshop: Workshop, version: Version, unwanted: Repair) -> Graded:
    """Grade the version without one repair, and without any that builds on it."""
    rest = workshop.original.version
    for repair in version.repairs:
        if repair is not unwanted:
            rest = rest.with_repair(repair) or rest
    return workshop.grade(rest)


def _without_needless_repairs(workshop: Workshop, best: Graded) -> Graded:
    for repair in best.version.repairs:
        is_plain = repair.edit.mends_error and repair.edit.cost <= SPELLING  # whatever it gains
        if repair in best.version.repairs and not is_plain:
            rest = _without(workshop, best.version, repair)
            best = rest if rest.score >= best.score else best
    return best


class Findings:
    def __init__(self, workshop: Workshop, judgement: Judgement, best: Graded) -> None:
        self.workshop, self.best = workshop, best
        #: What the student's own program showed, by cause.
        self.visible = dict(zip(workshop.original.causes, judgement.findings, strict=True))

    def all(self) -> list[Finding]:
        findings = [self._slip(repair) for repair in self.best.version.repairs]
        for cause in self.best.causes.values():
            places = self._traced(self.best, cause)
            found = self._described(self.best, cause, cause.costs)
            findings.append(replace(found, places=places, found_by="trace" if places else "rules"))
        return _merged(findings)

    def _slip(self, repair: Repair) -> Finding:
        """Describe a slip by the program that has no other."""
        alone, best = _without(self.workshop, self.best.version, repair), self.best
        costs = [
            Cost(check, mended - verdict.credit, verdict.forgivable)
            for check, (verdict, mended) in enumerate(
                zip(alone.verdicts, best.credits, strict=True)
            )
            if verdict and verdict.credit < mended
        ]
        costed = {cost.check for cost in costs}
        cause = min(
            alone.causes.values(),
            key=lambda c: (
                c.verdict.cause in best.causes,
                costed.isdisjoint(x.check for x in c.costs),
            ),
        )
        finding, mistake = self._described(alone, cause, costs), cause.verdict.mistake
        if mistake and (
            cause.verdict.cause in best.causes or not re.search(mistake.mended_at, str(repair))
        ):
            finding, mistake = replace(finding, diagnosis=None, hint=""), None
        role = (
            "a line is missing near here"
            if repair.edit.adds_line
            else "one small change here fixes this"
        )
        places = [self.workshop.code.place(repair.edit.file, repair.line, role)]
        if repair.edit.mends_error:  # which may mend the same thing on several lines
            changed = (ln for hunk in repair.hunks for ln in hunk.old if ln.origin != repair.line)
            places += [
                self.workshop.code.place(repair.edit.file, ln.origin, "and the same here")
                for ln in changed
            ][:2]
        if mistake and repair.edit.adds_line:  # which could as well stand elsewhere
            places = [*self._traced(alone, cause)] or places
        return replace(
            finding,
            id=mistake.id if mistake else "slip",
            places=[place for place in places if place],
            found_by="repair",
            repair=str(repair),
        )

    def _described(self, graded: Graded, cause: Cause, costs: Sequence[Cost]) -> Finding:
        """Use the example from the student's own program, if the fault shows there."""
        if finding := self.visible.get(cause.verdict.cause):
            return replace(finding, costs=costs)
        self.workshop.use(graded.version)
        return replace(Finding.of(explained(cause.verdict), costs), hidden=True)

    def _traced(self, graded: Graded, cause: Cause) -> list[Place]:
        version, code = graded.version, self.workshop.code
        places = (
            code.place(place.file, version.origin(place.file, place.line), place.role)
            for place in self.workshop.places(version, cause.verdict)
        )
        return list({place[:2]: place for place in places if place}.values())


def _merged(findings: list[Finding]) -> list[Finding]:
    """Two symptoms that the trace puts on the same lines, and that share a check, are one fault."""
    kept: list[Finding] = []
    for finding in findings:
        lines = {place[:2] for place in finding.places}
        for index, earlier in enumerate(kept):
            alike = finding.found_by == earlier.found_by == "trace" and {*finding.checks} & {
                *earlier.checks
            }
            if alike and lines <= {place[:2] for place in earlier.places}:
                hints = [
                    earlier.hint,
                    *([finding.hint] if earlier.checks == finding.checks else []),
                ]
                costs = sorted([*earlier.costs, *finding.costs])
                kept[index] = replace(earlier, costs=costs, hint=" ".join(hints).strip())
                break
        else:
            kept.append(finding)
    return kept
