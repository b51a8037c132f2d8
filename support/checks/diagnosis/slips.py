"""Searches for the small edit behind a failure that is still unexplained.

There is one rule of acceptance: the failure is gone, and each failure that the edit brings to
light is explained on other lines. Edits are screened on the failure's probes, which is quick, and
only a whole grade of the edited program can meet the rule.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from support.checks.diagnosis.edits import LIKELY, edits_of
from support.checks.diagnosis.edits.scope import Edit
from support.checks.diagnosis.experiments import TO_LIST, Attempt, Line, Overdrawn
from support.checks.diagnosis.workshop import Graded, Workshop
from support.checks.verdict import Probe, Verdict

BATCH = 100  # edits that are screened together
MOST_IN_A_ROW = 3  # edits, where one slip hides the next
COSTLY = 0.2  # a higher price is not charged on a guess at the mistake's place
NEAR = 3  # lines
ON_A_SUSPECT, BESIDE_A_SUSPECT = 0.8, 0.3  # come off the cost, at a line that the trace names


class Slip(NamedTuple):
    edit: Edit
    key: Hashable  # of the failure in `before` that it mends
    before: Graded
    after: Graded

    @property
    def line(self) -> Line:
        return self.edit.file, self.before.version.origin(self.edit.file, self.edit.line)


def is_named(verdict: Verdict) -> bool:
    """Say whether a failure has a mistake that tells why the code fails, and not only how."""
    return verdict.mistake is not None and not verdict.mistake.symptom


class SlipFinder:
    def __init__(self, workshop: Workshop) -> None:
        self.workshop = workshop
        self.searched: set[Hashable] = set()  # the failures whose code offered something to edit
        self._ranked: dict[tuple[Graded, Hashable], list[tuple[float, Edit]]] = {}

    def slips(self, graded: Graded) -> list[Slip]:
        """Try the likely edits on each failure, the costliest first, and then the other edits."""
        found: list[Slip] = []
        for costs in ((-math.inf, LIKELY), (LIKELY, math.inf)):
            tried = set[Hashable]()
            while waiting := [key for key in self._unexplained(graded) if key not in tried]:
                tried.add(key := max(waiting, key=graded.cost_of))
                found += self._search((), graded, key, costs)
                graded = found[-1].after if found else graded
        return found

    def _unexplained(self, graded: Graded) -> list[Hashable]:
        """Leave out each failure that has its price and its place, as an edit could add nothing."""
        verdicts = ((key, v) for key, (v, _) in graded.causes.items() if v.repairable)
        return [key for key, v in verdicts if _price(v) is None or not self._is_placed(graded, v)]

    def _is_placed(self, graded: Graded, verdict: Verdict) -> bool:
        return is_named(verdict) and bool(self.workshop.traced(graded.version, verdict.locate))

    def _search(
        self, earlier: Sequence[Slip], graded: Graded, key: Hashable, costs: tuple[float, float]
    ) -> Sequence[Slip]:
        """Return the `earlier` edits with those that complete them, or nothing."""
        workshop = self.workshop
        if workshop.budget.is_spent or not (probes := workshop.probes(graded, graded.causes[key])):
            return ()
        screen = Screen(workshop, graded, probes)
        if screen.baseline.passed:  # so the case fails only after others have run
            return ()
        if (graded, key) not in self._ranked:
            self._ranked[graded, key] = self._edits(graded, key, probes[0])
        edits = [edit for rank, edit in self._ranked[graded, key] if costs[0] < rank <= costs[1]]
        self.searched |= {key} if edits else set()
        best: Sequence[Slip] = ()
        for edit in screen.passing(edits):
            slips = (*earlier, self._tried(edit, graded, key))
            after = slips[-1].after
            if self._is_accepted(slips) and (not best or after.score > best[-1].after.score):
                best = slips
                if not _uncovered(slips):
                    break
            # A later edit must do better, since this one may have caused what still fails.
            screen.add(after, _uncovered(slips) or [key])
        return best or self._in_steps(earlier, graded, key, screen)

    def _in_steps(
        self, earlier: Sequence[Slip], graded: Graded, key: Hashable, screen: Screen
    ) -> Sequence[Slip]:
        """Take a likely edit that gets the failing run further, and seek the slip behind it."""
        for edit in screen.furthest()[: 1 if earlier else 2]:
            if self.workshop.budget.is_spent:
                break
            slips = (*earlier, self._tried(edit, graded, key))
            if self._is_accepted(slips):
                return slips
            after = slips[-1].after
            left = {*_uncovered(slips), slips[0].key}
            hidden = [each for each in self._unexplained(after) if each in left]
            if hidden and len(slips) < MOST_IN_A_ROW and after.score >= graded.score:
                costliest = max(hidden, key=after.cost_of)
                if found := self._search(slips, after, costliest, (-math.inf, LIKELY)):
                    return found
        return ()

    def _tried(self, edit: Edit, graded: Graded, key: Hashable) -> Slip:
        """An edit that costs too much to grade counts as one that changes nothing."""
        edit = edit.tidied(graded.version.text(edit.file))
        self.workshop.budget.is_binding = True
        try:
            return Slip(edit, key, graded, self.workshop.grade(graded.version.edited(edit)))
        except Overdrawn:
            self.workshop.context.close()  # since the worker was in the middle of a run
            return Slip(edit, key, graded, graded)
        finally:
            self.workshop.budget.is_binding = False

    def _is_accepted(self, slips: Sequence[Slip]) -> bool:
        """The one rule: the failure is gone, and each new failure is explained on other lines."""
        first, after = slips[0], slips[-1].after
        is_gone = first.key not in after.causes and after.score > first.before.score
        return is_gone and all(self._is_another_fault(slips, key) for key in _uncovered(slips))

    def _is_another_fault(self, slips: Sequence[Slip], key: Hashable) -> bool:
        """Say whether a new failure is a named mistake, which the edits did not cause."""
        after = slips[-1].after
        verdict, losses = after.causes[key]
        if not is_named(verdict):
            return False
        lines = {place[:2] for place in self.workshop.places(after.version, verdict)}
        if (price := _price(verdict)) is None:
            # It needs a place, and a check in which a mended failure could have hidden it.
            mended = {loss.check for slip in slips for loss in slip.before.causes[slip.key].losses}
            is_sure = bool(lines) and any(loss.check in mended for loss in losses)
        else:
            is_sure = price <= COSTLY or self._is_placed(after, verdict)
        return is_sure and lines.isdisjoint(slip.line for slip in slips)

    def _edits(self, graded: Graded, key: Hashable, probe: Probe) -> list[tuple[float, Edit]]:
        """List the edits that could change the failing run, each after its rank."""
        workshop, version, verdict = self.workshop, graded.version, graded.causes[key].verdict
        suspects = workshop.places(version, verdict)
        workshop.use(version)
        observed = workshop.code.observe(probe)
        if verdict.trouble:
            observed = version.with_error(observed, verdict.trouble)
        edits = [e for file, text in version.files.items() for e in edits_of(file, text, observed)]
        workshop.budget.spend(TO_LIST * len(edits))
        # For a named mistake only its line or a little credit is at stake, so few edits are tried.
        highest = LIKELY if is_named(verdict) else math.inf
        farthest = NEAR if self._is_placed(graded, verdict) else math.inf
        ranked = []
        for edit in edits:
            line = version.origin(edit.file, edit.line)
            gaps = (abs(line - place.line) for place in suspects if place.file == edit.file)
            gap = min(gaps, default=math.inf)
            rank = edit.cost - (ON_A_SUSPECT if gap == 0 else BESIDE_A_SUSPECT * (gap <= NEAR))
            if rank <= highest and gap <= farthest:
                ranked.append((rank, edit))
        return sorted(ranked)


def _uncovered(slips: Sequence[Slip]) -> list[Hashable]:
    """Return the new failures, leaving out a measure such as strength that earns some credit."""
    return [
        key
        for key, (verdict, _) in slips[-1].after.causes.items()
        if key not in slips[0].before.causes and (verdict.repairable or not verdict.credit)
    ]


def _price(verdict: Verdict) -> float | None:
    return verdict.mistake.price if verdict.mistake else None


class Screen:
    """The cases that an edit must pass before it is graded. The first is the one that is shown."""

    def __init__(self, workshop: Workshop, graded: Graded, probes: Sequence[Probe]) -> None:
        self.workshop, self.version, self.probes = workshop, graded.version, list(probes)
        [self.baseline] = self._run([None], self.probes[0])
        self._further: dict[tuple[float, ...], Edit] = {}  # the likeliest edit to get that far

    def passing(self, edits: Sequence[Edit]) -> Iterator[Edit]:
        for start in range(0, len(edits), BATCH):
            if self.workshop.budget.is_spent:
                return
            batch, passed, known = edits[start : start + BATCH], [], 1
            for edit, attempt in zip(batch, self._run(batch, self.probes[0]), strict=True):
                passed += [edit] * attempt.passed
                if attempt.progress > self.baseline.progress and edit.cost <= LIKELY:
                    self._further.setdefault(attempt.progress, edit)
            while passed:
                for probe in reversed(self.probes[known:]):
                    attempts = zip(passed, self._run(passed, probe), strict=True)
                    passed = [edit for edit, attempt in attempts if attempt.passed]
                known = len(self.probes)
                if passed and not self.workshop.budget.is_spent:
                    yield passed[0]
                passed = passed[1:]

    def add(self, graded: Graded, keys: Sequence[Hashable]) -> None:
        """Screen on the smallest case of these failures too."""
        causes = (graded.causes[key] for key in keys if key in graded.causes)
        probes = [probe for cause in causes for probe in cause.verdict.probes[:1]]
        self.probes += sorted(probes, key=lambda probe: probe.steps)[:1]

    def furthest(self) -> list[Edit]:
        return [self._further[progress] for progress in sorted(self._further, reverse=True)]

    def _run(self, edits: Sequence[Edit | None], probe: Probe) -> list[Attempt]:
        self.workshop.use(self.version)
        return self.workshop.code.screen(edits, probe)
