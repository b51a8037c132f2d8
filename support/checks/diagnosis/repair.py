"""Looks for the smallest edit that makes a part pass.

Each edit is screened on one failing case of each mistake. The few that pass meet every case that
has failed so far. Only what survives that is confirmed, by grading the whole part with the edit,
and a confirmation that fails adds its cases to the screen.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, compress

from support.checks.diagnosis.edited import EditableContext, EditedCode, EditHangs
from support.checks.diagnosis.edits import edits_of
from support.checks.diagnosis.edits.scope import Edit, Observed
from support.checks.diagnosis.probes import with_probes
from support.checks.findings import Judgement
from support.checks.part import Context, Part
from support.checks.source import read_source
from support.checks.text import printable
from support.checks.trouble import Place
from support.checks.verdict import Probe, Verdict

BUDGET = 34_000_000  # steps, as edited.py counts them
FOR_OTHER_LINES = 1_500_000  # once there is a repair
FOR_PARTIAL_REPAIRS = 5_000_000  # once there is none
BATCH, FEW = 200, 20  # edits that are screened together, and that meet every case together
MOST_MISTAKES, MOST_PLACES = 4, 3
MOST_EDITS = 100_000
SLOWER = 5  # a case that may take this many times the steps of the quickest is not screened on
AS_SMALL = 0.3  # an edit that costs this much more than the best one is named as well
LARGEST_PARTIAL = 3.5  # the cost above which an edit that mends only some checks may be a fluke
NO_EDIT = Edit(0, "", 0, 0, "", 0, ())


def diagnose(
    part: Part, context: Context, judgement: Judgement, progress: Callable[[float], None]
) -> Judgement:
    """Return the judgement with the place of each fault that one small edit mends."""
    progress(0)
    verdicts = with_probes(part, context, judgement.verdicts)
    verdicts = [v if not v or v.repairable else replace(v, probes=()) for v in verdicts]
    with closing(context.as_a(EditableContext)) as context:
        repairs = Repairer(part, context, verdicts).repairs(progress)
    findings = list(judgement.findings)
    for repair in repairs:
        mended = [n for n, finding in enumerate(findings) if repair.mends & {*finding.checks}]
        hinted = [n for n in mended if findings[n].hint]
        # Keep only the first hint, and only if it fits. Later ones describe the same bug.
        for n in hinted if repair.mends == {c for f in findings for c in f.checks} else ():
            verdict = verdicts[findings[n].checks[0]]
            pattern = verdict.mistake.mended_at if verdict and verdict.mistake else ""
            if findings[n].hint != findings[hinted[0]].hint or not re.search(pattern, repair.lines):
                findings[n] = replace(findings[n], diagnosis=None, hint="")
        first = findings[mended[0]]
        findings[mended[0]] = replace(
            first,
            places=[*first.places, *repair.places],
            found_by="repair",
            mends=sorted({*first.mends, *repair.mends}),
            adds_line=repair.adds_line,
        )
    return replace(judgement, findings=findings)


@dataclass
class Target:
    """One mistake: the case that edits meet first, and the lines that it runs."""

    check: int  # the first that it fails
    probe: Probe
    steps: int  # that its own first case may take
    observed: Observed

    def reached_by(self, edit: Edit) -> bool:
        ran = self.observed.lines.get(edit.file, set())
        return not edit.reaches or not ran.isdisjoint(edit.reaches)


@dataclass(frozen=True)
class Repair:
    places: list[Place]  # any one of them would do; the likeliest comes first
    adds_line: bool
    mends: frozenset[int]  # checks, by their place in the part
    lines: str  # before and after the edit; never shown


class Repairer:
    def __init__(self, part: Part, context: Context, verdicts: Sequence[Verdict | None]) -> None:
        self.part, self.context, self.verdicts = part, context, verdicts
        code = context.student(part.file)
        assert isinstance(code, EditedCode)
        self.code, code.step_limit = code, BUDGET
        self.failing = frozenset(i for i, v in enumerate(verdicts) if v and v.credit < 1)
        self.mendable = frozenset(i for i, v in enumerate(verdicts) if v and v.probes)
        #: For each check, the cases on which the code or some edit of it has failed.
        self.probes = [list(verdict.probes) if verdict else [] for verdict in verdicts]
        self.endless: list[Probe] = []
        self.hardest: Probe | None = None  # the case that last stopped a hopeful edit
        self.targets: list[Target] = []
        told = set[Hashable]()
        for index, verdict in enumerate(verdicts):
            if (
                verdict
                and verdict.probes
                and verdict.cause not in told
                and len(told) < MOST_MISTAKES
            ):
                told.add(verdict.cause)
                probe = verdict.probes[0]
                # One that passes as the code stands failed because of what ran before it.
                if not code.screen([(NO_EDIT, [probe])])[0]:
                    self.targets.append(Target(index, probe, probe.steps, code.observe(probe)))
        # Every edit meets every target, so a slow one has to wait for the confirmation.
        quickest = min((target.steps for target in self.targets), default=0)
        self.targets = [target for target in self.targets if target.steps <= SLOWER * quickest]
        self.sources: dict[str, str] = {}

    def repairs(self, progress: Callable[[float], None]) -> list[Repair]:
        if not self.targets:
            return []
        edits, limit = self._edits(), BUDGET
        whole: list[Edit] = []  # edits that mend all that an edit could
        mended = self.mendable
        partial: list[Edit] = []  # small edits that pass the first case of some mistake
        for start in range(0, len(edits), BATCH):
            batch = [edit for edit in edits[start : start + BATCH] if _adds_to(whole, edit)]
            passed = self._screen(batch)
            partial += (e for e in passed if passed[e] and e.cost <= LARGEST_PARTIAL)
            hopeful = [edit for edit in passed if passed[edit] == len(self.targets)]
            for edit in self._survivors(hopeful, limit):
                if (
                    _adds_to(whole, edit)
                    and (mends := self._confirm(edit, self.mendable)) >= self.mendable
                ):
                    mended = mended if whole else mends
                    if mends == mended:
                        whole.append(edit)
                    limit = min(limit, self.code.steps_used + FOR_OTHER_LINES)
            progress(self.code.steps_used / BUDGET)
            if self._spent(limit) or len(whole) >= MOST_PLACES:
                break
        if whole:
            return [self._repair(whole, mended)]
        return self._partial_repairs(partial)

    def _edits(self) -> list[Edit]:
        seen = [target.observed for target in self.targets]
        files = sorted({file for each in seen for file in each.lines})
        observed = Observed(
            {file: set().union(*(each.lines.get(file, ()) for each in seen)) for file in files},
            {name: kind for each in reversed(seen) for name, kind in each.kinds.items()},
            {kind: names for each in seen for kind, names in each.attributes.items()},
            list(dict.fromkeys(word for each in seen for word in each.words)),
            [line for each in seen for line in each.heavy],
            [frame[:2] for verdict in self.verdicts if verdict for frame in verdict.frames[-1:]],
        )
        edits: list[Edit] = []
        for file in files:
            if len(edits) > MOST_EDITS or self.context.clock.expired:
                break
            # The worker named this file, so it has to be shown to be one of the student's.
            folder = self.context.submission.folder.resolve()
            if (path := (folder / self._as_uploaded(file)).resolve()).is_relative_to(folder):
                self.sources[file] = read_source(path) if path.is_file() else ""
                edits += edits_of(file, self.sources[file], observed)
        return sorted(edits)

    def _as_uploaded(self, file: str) -> str:
        """A graded file may have another name in the worker's folder than in the student's."""
        submission = self.context.submission
        names = (name for name, path in submission.staged.items() if path == file)
        return submission.files.get(next(names, ""), file)

    def _screen(self, edits: list[Edit]) -> dict[Edit, int]:
        """Count, for each edit, the mistakes whose first case it passes."""
        trials = [(e, [t.probe for t in self.targets if t.reached_by(e)]) for e in edits]
        return dict(zip(edits, map(len, self.code.screen(trials)), strict=True))

    def _survivors(self, edits: list[Edit], limit: float) -> Iterator[Edit]:
        """Yield the edits that pass every case known by then, the one that last failed first."""
        edits = self._past_hardest(edits)
        while edits and not self._spent(limit):
            edit, *edits = edits
            if self._may_mend([edit])[edit] == self.mendable:
                yield edit
            else:
                edits = self._past_hardest(edits)

    def _past_hardest(self, edits: list[Edit]) -> list[Edit]:
        if not self.hardest:
            return edits
        return list(compress(edits, self.code.screen([(edit, [self.hardest]) for edit in edits])))

    def _may_mend(self, edits: list[Edit]) -> dict[Edit, frozenset[int]]:
        """Return the checks that each edit may mend, judging by every case that has failed."""
        may_mend, known = {}, self._known()
        for edit, passed in zip(edits, self.code.screen([(e, known) for e in edits]), strict=True):
            self._sharpen(passed)
            failing = {i for i, own in enumerate(self.probes) if not passed.issuperset(own)}
            harmless = failing <= self.failing and passed.issuperset(self.endless)
            may_mend[edit] = self.mendable - failing if harmless else frozenset()
        return may_mend

    def _known(self) -> list[Probe]:
        return list(dict.fromkeys(chain(self.endless, *self.probes)))

    def _sharpen(self, passed: set[Probe]) -> None:
        """Where an edit got past a mistake's first case, let the case that stopped it go first."""
        failed = (probe for probe in self._known() if probe not in passed)
        self.hardest = min(failed, key=lambda probe: probe.steps, default=self.hardest)
        for target in self.targets:
            if target.probe in passed:
                others = (p for p in reversed(self.probes[target.check]) if p not in passed)
                quick = (probe for probe in others if probe.steps <= 2 * target.steps)
                target.probe = next(quick, target.probe)

    def _confirm(self, edit: Edit, may_mend: frozenset[int]) -> frozenset[int]:
        """Grade the whole part. Return the checks that the edit mends, or none if it breaks one."""
        self.code.edit = edit
        self.context.clock.restart(self.context.clock.deadline)
        try:
            verdicts = self.part.grade(self.context)
        except EditHangs as endless:
            self.endless.append(endless.probe)
            return frozenset()
        failing = {i for i, verdict in enumerate(verdicts) if verdict and verdict.credit < 1}
        for index, verdict in enumerate(verdicts):
            if verdict and (index in may_mend or index not in self.failing):  # a disappointment
                self.probes[index] += verdict.probes[:1]
        return self.failing - failing if failing <= self.failing else frozenset()

    def _partial_repairs(self, edits: list[Edit]) -> list[Repair]:
        """Confirm the edits that may mend the most, as long as they mend something new."""
        limit = self.code.step_limit = self.code.steps_used + FOR_PARTIAL_REPAIRS
        may_mend: dict[Edit, frozenset[int]] = {}
        while edits and not self._spent(limit - FOR_PARTIAL_REPAIRS / 2):
            may_mend, edits = may_mend | self._may_mend(edits[:FEW]), edits[FEW:]
        repairs, mended = [], frozenset[int]()
        for edit in sorted(filter(may_mend.get, may_mend), key=lambda edit: -len(may_mend[edit])):
            worth_trying = may_mend[edit].isdisjoint(mended) and not self._spent(limit)
            if (
                worth_trying
                and self._may_mend([edit])[edit]
                and (mends := self._confirm(edit, may_mend[edit]) - mended)
            ):
                repairs.append(self._repair([edit], mends))
                mended |= mends
        return repairs

    def _spent(self, limit: float) -> bool:
        return self.code.steps_used > limit or self.context.clock.expired

    def _repair(self, edits: list[Edit], mends: frozenset[int]) -> Repair:
        quoted = [self.sources[edit.file].split("\n")[edit.line - 1].strip() for edit in edits]
        places = (
            Place(self._as_uploaded(edit.file), edit.line, printable(source, 160))
            for edit, source in zip(edits, quoted, strict=True)
        )
        return Repair(
            list(places),
            edits[0].adds_line,
            mends,
            "\n".join([*quoted, *(edit.text for edit in edits)]),
        )


def _adds_to(found: list[Edit], edit: Edit) -> bool:
    """Say whether a student who has been told of the repairs `found` should hear of this one."""
    return not found or (
        edit.cost <= found[0].cost + AS_SMALL
        and not edit.adds_line
        and not found[0].adds_line
        and len(found) < MOST_PLACES
        and all((edit.file, edit.line) != (each.file, each.line) for each in found)
    )
