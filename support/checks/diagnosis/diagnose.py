"""Mends typos, places the mistakes that have names, searches for slips, and admits the rest."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import starmap

from support.checks.diagnosis.edits import too_large
from support.checks.diagnosis.experiments import Budget, EditableContext
from support.checks.diagnosis.slips import Slip, SlipFinder, is_named
from support.checks.diagnosis.typos import Mended, mend_typos
from support.checks.diagnosis.workshop import Graded, Workshop, lasting
from support.checks.findings import SLIP, TYPO, UNCLEAR_ORDER, Finding, Judgement, causes, explained
from support.checks.part import Context, Part
from support.checks.trouble import Place

MENDABLE = "one way to fix this is on this line"  # the line itself may be right
Noted = tuple[Finding, str]  # with the edit that mends it, which is for the staff alone


def diagnose(
    part: Part, context: Context, judgement: Judgement, progress: Callable[[float], None]
) -> tuple[Judgement, list[str]]:
    """Return the judgement with each fault's cause and places, and a list of their edits."""
    with closing(context.as_a(EditableContext)) as editable:
        editable.budget = Budget(progress, len({check.function for check in part.checks}))
        workshop = Workshop(part, editable, judgement.verdicts)
        noted = Diagnosis(workshop, judgement).findings()
        files = workshop.original.version.files
        notes = [note for file, text in files.items() for note in too_large(file, text)]
        warnings = [*judgement.warnings, *notes * part.repairable]
        findings = [finding for finding, _ in noted]
        return Judgement(judgement.verdicts, findings, warnings), [edit for _, edit in noted]


class Diagnosis:
    def __init__(self, workshop: Workshop, judgement: Judgement) -> None:
        self.workshop = workshop
        keys = starmap(lasting, causes(judgement.verdicts).items())
        #: What the student's own program showed, by cause.
        self.visible = dict(zip(keys, judgement.findings, strict=True))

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
        with_edits = [*self._typos(mended), *map(self._slip, slips)]
        return with_edits + [(finding, "") for finding in _merged(left)]

    def _typos(self, mended: Mended) -> list[Noted]:
        original = self.workshop.original
        if not (losses := original.mended_in(mended.graded)):
            return []
        gone = [key for key in original.causes if key not in mended.graded.causes]
        key = max(gone or original.causes, key=original.cost_of)
        trouble = original.causes[key].verdict.trouble
        finding = replace(
            self.visible[key],
            id=TYPO,
            losses=losses,
            diagnosis=trouble.kind if trouble else None,
            hint="As it is typed, your code does not run as you meant it to.",
            question="",
            test="",
            places=self._quoted(sorted(place for mend in mended.typos for place in mend.places)),
            slips=len({mend.typo.kind for mend in mended.typos}),
        )
        return [(finding, "\n".join(mend.change for mend in mended.typos))]

    def _slip(self, slip: Slip) -> Noted:
        verdict = slip.before.causes[slip.key].verdict
        places = self._quoted([Place(*slip.line, role=MENDABLE)])
        finding = replace(self._described(slip.before, slip.key), places=places)
        if verdict.mistake and verdict.mistake.symptom:
            finding = replace(finding, diagnosis=verdict.trouble.kind if verdict.trouble else None)
        if not is_named(verdict):
            finding = replace(finding, id=SLIP, hint="", question="")
        if not (verdict.mistake and verdict.credit):  # or else the edit only gives its line
            finding = replace(finding, losses=slip.before.mended_in(slip.after), slips=1)
        return finding, slip.edit.as_diff(slip.before.version.text(slip.edit.file))

    def _left(self, graded: Graded, key: Hashable, was_searched: bool) -> Finding:
        verdict = graded.causes[key].verdict
        places = self.workshop.places(graded.version, verdict)
        if verdict.mistake:
            unexplained = verdict.mistake.symptom and not verdict.locate
        else:
            is_unknown = bool(verdict.trouble or not verdict.diagnosis)
            unexplained = was_searched and is_unknown and verdict.diagnosis != "missing"
        finding = self._described(graded, key)
        return replace(finding, places=self._quoted(places), unexplained=unexplained)

    def _unclear(self, graded: Graded, key: Hashable, mended: Mended) -> Finding:
        """The worse of two readings is marked, but the student is not told that they wrote it."""
        hint = "We cannot tell which state this line was meant to take, so the order earns nothing."
        places, losses = self._quoted(mended.unclear[key].places), graded.causes[key].losses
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
