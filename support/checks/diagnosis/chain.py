"""Repairs one fault after another, each by the smallest edit that gets a failing run furthest.

Edits are screened on a fault's probes, which is quick. Only a whole grade of the edited program
confirms one, and a grade that disappoints adds its failing cases to the screen.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

from support.checks.diagnosis import budget
from support.checks.diagnosis.edits import edits_of
from support.checks.diagnosis.edits.scope import Edit
from support.checks.diagnosis.experiments import Attempt
from support.checks.diagnosis.workshop import Graded, Workshop
from support.checks.findings import Cause
from support.checks.trouble import HANGS
from support.checks.verdict import Probe, Verdict

MOST_REPAIRS = 4
BATCH = 150  # edits that are screened together
# Costs of edits, on the scale of Edit.cost.
SPELLING = 0.5
SURE = 1.0  # mends a name or a syntax error, where there is no doubt about what was meant
SMALL = 3.2  # may be a step on the way, or mend only some of what its fault costs
ON_A_SUSPECT, BESIDE_A_SUSPECT = 0.8, 0.3  # come off for a line that the evidence points to
MOST_UNCOVERED = 3  # faults; an edit after which there are more has probably made them
# Shares of the part.
WORTH_UNCOVERING = 0.15  # a repair that gains this much may make another check fail
MINOR = 0.35  # a named fault that costs no more gets a short search


def repaired(workshop: Workshop) -> Graded:
    """Return the program with as many of its slips mended as can be, the costliest first."""
    current, tried = workshop.original, set[Hashable]()
    while len(current.version.repairs) < MOST_REPAIRS:
        waiting = {
            key: cause
            for key, cause in current.causes.items()
            if cause.verdict.repairable and cause.verdict.probes and key not in tried
        }
        if not waiting or workshop.budget.steps > budget.FOR_REPAIRS:
            break
        key = max(waiting, key=lambda key: current.cost_of(waiting[key]))
        if better := RepairSearch(workshop, current, waiting[key]).run():
            current = better
        else:
            tried.add(key)
    return current


class RepairSearch:
    """Looks for the edit that mends one fault of `start`, or for two that do so together."""

    def __init__(
        self, workshop: Workshop, start: Graded, cause: Cause, outer: RepairSearch | None = None
    ) -> None:
        """`outer` is the search that took the first step, if this one is to take the second."""
        self.workshop, self.start, self.cause, self.verdict = workshop, start, cause, cause.verdict
        self.suspects = workshop.places(start.version, self.verdict)
        self.first: RepairSearch = outer.first if outer else self
        # Where little or no credit is at stake, a repair adds little to what the trace says.
        little_at_stake = start.cost_of(cause) <= MINOR or not self.verdict.forgivable
        self.is_minor = bool(self.verdict.mistake and self.suspects and little_at_stake)
        allowance = self._allowance() / (5 if outer else 1)
        self.limit: float = min(
            workshop.budget.steps + allowance, outer.limit if outer else budget.FOR_REPAIRS
        )
        #: The cases that an edit must pass. The first is the one that the student is shown.
        self.probes = list(self.verdict.probes)
        self.steps: list[tuple[tuple[float, ...], Edit]] = []  # edits that only get further

    def _allowance(self) -> float:
        if self.is_minor:
            faults = len(self.start.version.repairs) + len(self.start.causes)
            least = budget.FOR_A_NAMED_SLIP if self.verdict.forgivable else 0
            return max(least, budget.FOR_NAMED_FAULTS.get(faults, 0) - self.workshop.budget.steps)
        others = sum(
            c.verdict.repairable and not c.verdict.mistake for c in self.start.causes.values()
        )
        left = budget.FOR_REPAIRS - self.workshop.budget.steps
        return min(budget.FOR_ONE_FAULT, left / (2 if others > 2 else 1))

    def run(self) -> Graded | None:
        if self.limit <= self.workshop.budget.steps:
            return None
        [self.baseline] = self._screen([None], self.probes[0])
        if self.baseline.passed:  # it failed because of what ran before it
            return None
        if self.baseline.error and (found := self._sure_repair()):
            return found
        edits = self._edits(math.inf if self.first is self else SMALL)
        small = [edit for edit in edits if self._rank(edit) <= SMALL]
        large = edits[len(small) :]
        if found := self._best_of(small, large) or self._best_of(large):
            return found
        if not self.is_minor:  # one edit is likelier than two, but two deserve a try
            self.limit = min(self.limit + budget.FOR_A_NAMED_SLIP * 2, budget.FOR_REPAIRS)
        return self._by_steps()

    def _sure_repair(self) -> Graded | None:
        """Mend what is plainly misspelt or missing, even if another fault then comes to light."""
        edits = [edit for edit in self._edits(SURE) if edit.mends_error]
        attempts = zip(edits, self._screen(edits, self.probes[0]), strict=True)
        past = {edit: got.progress for edit, got in attempts if self._gets_past_error(edit, got)}
        best = None
        for edit in [edit for edit in past if past[edit] == max(past.values())][:3]:
            if best and (edit.cost > best.version.repairs[-1].edit.cost or best.score == 1):
                break
            graded = self.workshop.grade(self.start.version.edited(edit))
            best = graded if not best or graded.score > best.score else best
        return best if best and best.score >= self.start.score else None

    def _gets_past_error(self, edit: Edit, attempt: Attempt) -> bool:
        """A spelling counts as mended even if the same line then raises another error."""
        before = self.baseline
        if before.error.startswith(("syntax", "python-2")):
            return True  # each of these edits lets Python read further
        other_error = (
            attempt.error != before.error and attempt.progress[:-1] >= before.progress[:-1]
        )
        return attempt.progress > before.progress or (other_error and edit.cost <= SPELLING)

    def _best_of(self, edits: list[Edit], beyond: Sequence[Edit] = ()) -> Graded | None:
        """Confirm the first edit that passes. If it uncovers a fault, look on, into `beyond`."""
        best, waiting = None, list(edits)
        while waiting and not self._spent:
            passing, waiting = self._passing(waiting[:BATCH]), waiting[BATCH:]
            while passing and not self._spent:
                edit, known = passing.pop(0), len(self.probes)
                graded = self.workshop.grade(self.start.version.edited(edit))
                if not self._mends(graded, edit):
                    self._learn_from(graded)
                elif not best or graded.score > best.score:
                    new = [v.probes[0] for v in self._uncovered(graded) if v.probes]
                    if not new or self.is_minor:
                        return graded
                    if not best:
                        waiting += beyond
                    if not best and graded.score > 0.5:
                        spent = self.workshop.budget.steps
                        self.limit = min(self.limit, spent + budget.FOR_A_BETTER_REPAIR)
                    best = graded
                    self.probes += new[:1]
                passing = self._filtered(passing, self.probes[known:])
        return best

    def _by_steps(self) -> Graded | None:
        """Take an edit that gets the failing run further, and go on from there."""
        self.steps.sort(key=lambda step: (step[0], -self._rank(step[1])), reverse=True)
        furthest = dict(reversed(self.steps))
        self.steps = []
        for progress in sorted(furthest, reverse=True)[: 2 if self.first is self else 1]:
            if self._spent:
                break
            edit = furthest[progress]
            graded = self.workshop.grade(self.start.version.edited(edit))
            if self._mends(graded, edit):
                return graded
            verdict = graded.verdicts[self.cause.costs[0].check]
            room = len(graded.version.repairs) < MOST_REPAIRS and graded.score >= self.start.score
            if room and verdict and verdict.repairable and verdict.probes:
                cause = graded.causes[verdict.cause]._replace(verdict=verdict)
                found = RepairSearch(self.workshop, graded, cause, self).run()
                if found and found.score > self.first.start.score:
                    return found
        return None

    def _passing(self, edits: list[Edit]) -> list[Edit]:
        passing = []
        for edit, attempt in zip(edits, self._screen(edits, self.probes[0]), strict=True):
            if attempt.passed:
                passing.append(edit)
            if attempt.progress > self.baseline.progress and self._rank(edit) <= SMALL:
                self.steps.append((attempt.progress, edit))
        return self._filtered(passing, self.probes[:0:-1])

    def _filtered(self, edits: list[Edit], probes: Sequence[Probe]) -> list[Edit]:
        for probe in probes:
            attempts = zip(edits, self._screen(edits, probe), strict=True)
            edits = [edit for edit, attempt in attempts if attempt.passed]
        return edits

    def _mends(self, graded: Graded, edit: Edit) -> bool:
        """Say whether the fault is gone. An edit that passes one check by luck does not count."""
        start, cause = self.first.start, self.first.cause
        gain = graded.score - start.score
        breaks = any(
            now < before for now, before in zip(graded.credits, start.credits, strict=True)
        )
        if gain <= 0 or (breaks and (self.first.is_minor or gain < WORTH_UNCOVERING)):
            return False
        if len(self._uncovered(graded)) > MOST_UNCOVERED or self._makes_it_endless(graded):
            return False
        if all(graded.credits[cost.check] >= 1 for cost in cause.costs):
            return not (self.first.is_minor and self._leaves_a_riddle(graded))
        is_gone = cause.verdict.cause not in graded.causes
        if self.first.is_minor:
            return is_gone and not self._uncovered(graded)
        if is_gone and not self._leaves_a_riddle(graded):
            return True
        return self._rank(edit) <= SMALL and gain >= start.cost_of(cause) / (4 if is_gone else 2)

    def _uncovered(self, graded: Graded) -> list[Verdict]:
        known = self.first.start.causes
        return [cause.verdict for key, cause in graded.causes.items() if key not in known]

    def _makes_it_endless(self, graded: Graded) -> bool:
        """Say whether code that used to return now goes on for ever, for no reason that we know."""
        unexplained = (each.trouble for each in self._uncovered(graded) if not each.mistake)
        is_endless = any(trouble and trouble.kind in (*HANGS, "runaway") for trouble in unexplained)
        return is_endless and not self.first.verdict.trouble

    def _leaves_a_riddle(self, graded: Graded) -> bool:
        """Say whether there is a new fault that may well be the edit's own doing."""
        named = (verdict.mistake for verdict in self._uncovered(graded))
        return any(not mistake or mistake.decides_order for mistake in named)

    def _learn_from(self, graded: Graded) -> None:
        """Screen on a case that the edit broke, or else on one of the fault's that it left."""
        failing = {n: v.probes[0] for n, v in enumerate(graded.verdicts) if v and v.probes}
        broken = [probe for n, probe in failing.items() if self.start.credits[n] >= 1]
        left = [failing[cost.check] for cost in self.cause.costs if cost.check in failing]
        self.probes += (
            [min(broken or left, key=lambda probe: probe.steps)] if broken or left else []
        )

    def _edits(self, dearest: float) -> list[Edit]:
        workshop, version, trouble = self.workshop, self.start.version, self.verdict.trouble
        workshop.use(version)
        frames = trouble.frames if trouble else ()
        observed = replace(
            workshop.code.observe(self.probes[0]),
            raised=[(frame.file, version.number(frame.file, frame.line)) for frame in frames],
            error=trouble.detail if trouble else "",
        )
        edits = [
            edit
            for file in version.files
            for edit in edits_of(file, version.text(file), observed, dearest <= SURE)
        ]
        workshop.budget.spend(budget.TO_LIST * len(edits))
        return sorted((e for e in edits if self._rank(e) <= dearest), key=self._rank)

    def _rank(self, edit: Edit) -> float:
        gaps = [abs(edit.line - place.line) for place in self.suspects if place.file == edit.file]
        gap = min(gaps, default=math.inf) + edit.adds_line
        return edit.cost - (ON_A_SUSPECT if gap == 0 else BESIDE_A_SUSPECT if gap <= 2 else 0)

    def _screen(self, edits: Sequence[Edit | None], probe: Probe) -> list[Attempt]:
        self.workshop.use(self.start.version)
        return self.workshop.code.screen(edits, probe)

    @property
    def _spent(self) -> bool:
        return self.workshop.budget.steps > self.limit
