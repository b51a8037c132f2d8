"""Mends typos, places the mistakes that have names, searches for slips, and admits the rest."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace

from support.checks.diagnosis.budget import Budget
from support.checks.diagnosis.edits import too_large
from support.checks.diagnosis.experiments import EditableContext
from support.checks.diagnosis.slips import Slip, SlipFinder
from support.checks.diagnosis.typos import Mended, mend_typos
from support.checks.diagnosis.workshop import Graded, Workshop
from support.checks.findings import SLIP, TYPO, UNCLEAR_ORDER, Finding, Judgement, causes, explained
from support.checks.part import Context, Part
from support.checks.trouble import Place

MENDABLE = "one way to fix this is on this line"  # the line itself may be right
Noted = tuple[Finding, str]  # with the edit that mends it, which is for the staff alone


def diagnose(
    part: Part, context: Context, judgement: Judgement, progress: Callable[[float], None]
) -> tuple[Judgement, list[str]]:
    """Return the judgement with each fault's cause and places, and apart from it their edits."""
    with closing(context.as_a(EditableContext)) as editable:
        editable.budget = Budget(progress, len({check.function for check in part.checks}))
        workshop = Workshop(part, editable, judgement.verdicts)
        noted = Diagnosis(workshop, judgement).findings()
        original = workshop.original.version
        notes = [note for file in original.files for note in too_large(file, original.text(file))]
        warnings = [*judgement.warnings, *notes * part.repairable]
        findings = [finding for finding, _ in noted]
        return Judgement(judgement.verdicts, findings, warnings), [edit for _, edit in noted]


class Diagnosis:
    def __init__(self, workshop: Workshop, judgement: Judgement) -> None:
        self.workshop = workshop
        first_verdicts = (cause.verdict for cause in causes(judgement.verdicts).values())
        by_verdict = dict(zip(map(id, first_verdicts), judgement.findings, strict=True))
        #: What the student's own program showed, by cause.
        self.visible = {
            key: by_verdict[id(cause.verdict)] for key, cause in workshop.original.causes.items()
        }

    def findings(self) -> list[Noted]:
        mended, finder = mend_typos(self.workshop), SlipFinder(self.workshop)
        slips = finder.slips(mended.graded) if self.workshop.part.repairable else []
        final = slips[-1].after if slips else mended.graded
        left = [
            self._unclear(final, key, mended)
            if key in mended.unclear
            else self._left(final, key, key in finder.searched)
            for key in final.causes
        ]
        typos = self._typos(mended) if mended.typos else []
        return [*typos, *map(self._slip, slips), *((each, "") for each in _merged(left))]

    def _typos(self, mended: Mended) -> list[Noted]:
        original = self.workshop.original
        gone = [key for key in original.causes if key not in mended.graded.causes]
        if not (losses := original.mended_in(mended.graded)):
            return []
        places = [Place(t.file, line, role=t.what) for t in mended.typos for line in t.lines]
        finding = replace(
            self.visible[max(gone or original.causes, key=original.cost_of)],
            id=TYPO,
            losses=losses,
            hint="As it is typed, your code does not run as you meant it to.",
            question="",
            test="",
            places=self._quoted(sorted(places)),
            slips=len({typo.kind for typo in mended.typos}),
        )
        verdict = original.causes[max(gone or original.causes, key=original.cost_of)].verdict
        finding = replace(finding, diagnosis=verdict.trouble.kind if verdict.trouble else None)
        return [(finding, "\n".join(typo.change for typo in mended.typos))]

    def _slip(self, slip: Slip) -> Noted:
        verdict = slip.before.causes[slip.key].verdict
        finding = self._described(slip.before, slip.key)
        if not verdict.mistake or verdict.mistake.symptom:
            diagnosis = verdict.trouble.kind if verdict.trouble else None
            diagnosis = diagnosis if verdict.mistake else finding.diagnosis
            finding = replace(finding, id=SLIP, diagnosis=diagnosis, hint="", question="")
        has_credit = verdict.mistake and verdict.credit  # so that the edit only gives its line
        finding = replace(
            finding,
            losses=finding.losses if has_credit else slip.before.mended_in(slip.after),
            places=self._quoted([Place(*slip.line, role=MENDABLE)]),
            slips=0 if has_credit else 1,
        )
        source = slip.before.version.text(slip.edit.file)
        return finding, slip.edit.as_diff(source)

    def _left(self, graded: Graded, key: Hashable, was_searched: bool) -> Finding:
        verdict = graded.causes[key].verdict
        places = self.workshop.places(graded.version, verdict)
        if verdict.mistake:
            unexplained = verdict.mistake.symptom and not verdict.locate
        else:
            is_there = verdict.diagnosis != "missing"
            unexplained = (
                was_searched and is_there and bool(verdict.trouble or not verdict.diagnosis)
            )
        finding = self._described(graded, key)
        return replace(finding, places=self._quoted(places), unexplained=unexplained)

    def _unclear(self, graded: Graded, key: Hashable, mended: Mended) -> Finding:
        """The worse of two readings is marked, but the student is not told that they wrote it."""
        typo = mended.unclear[key]
        hint = "We cannot tell which state this line was meant to take, so the order earns nothing."
        places = self._quoted(Place(typo.file, line, role=typo.what) for line in typo.lines)
        losses = graded.causes[key].losses
        return Finding(UNCLEAR_ORDER, losses, "", diagnosis=UNCLEAR_ORDER, hint=hint, places=places)

    def _described(self, graded: Graded, key: Hashable) -> Finding:
        """Use the example from the student's own program, if the fault shows there."""
        verdict, losses = graded.causes[key]
        if finding := self.visible.get(key):
            return replace(finding, losses=losses)
        self.workshop.use(graded.version)
        return replace(Finding.of(explained(verdict), losses), hidden=True)

    def _quoted(self, places: Iterable[Place]) -> list[Place]:
        quoted = (self.workshop.code.place(p.file, p.line, p.role) for p in places)
        return list(dict.fromkeys(filter(None, quoted)))


def _merged(findings: Sequence[Finding]) -> list[Finding]:
    """The same mistake on the same lines is one fault, in however many functions it shows."""
    kept: dict[Hashable, Finding] = {}
    for number, finding in enumerate(findings):
        lines = frozenset(place[:2] for place in finding.places)
        key = (finding.id, lines) if lines else number
        if earlier := kept.get(key):
            finding = replace(earlier, losses=sorted({*earlier.losses, *finding.losses}))
        kept[key] = finding
    return list(kept.values())
