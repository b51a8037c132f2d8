"""A part's result as a student may see it: the mark, the faults and the checks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from support.checks.findings import Finding, Judgement
from support.checks.grading.loop import Round
from support.checks.grading.marks import SlipPolicy, mark
from support.checks.verdict import Verdict

UNTOUCHED = ("not-written", "no-tests", "written-blank")
WAITING = "no-code-to-test"
NOT_BEGUN = (*UNTOUCHED, WAITING, "unfinished")
NOTHING_THERE = {*NOT_BEGUN, "no-file"}
NOT_WRITTEN = {*NOTHING_THERE, "missing"}
MEASURES = ("weak-heuristic",)  # diagnoses that say only how good an answer is
WORTH_A_REVIEW = 0.5  # the share of a part from which staff should look at an unexplained fault


@dataclass(frozen=True)
class Entry:
    """One check's line in the result."""

    part: str
    check: str  # its id
    title: str
    verdict: Verdict
    waived: bool = False

    @property
    def name(self) -> str:
        return f"{self.part}: {self.title}"

    @property
    def passed(self) -> bool:
        return self.waived or not self.verdict.failed


class Fault(NamedTuple):
    """One deduction from a part's points."""

    finding: Finding
    points: float  # that it costs
    entries: list[Entry]  # the checks that it fails
    position: int  # of the finding, in the judgement
    for_review: bool  # whether it costs much, and we cannot say why
    round: Round  # whose judgement that is

    @property
    def is_not_begun(self) -> bool:
        return self.finding.diagnosis in NOT_BEGUN

    @property
    def is_mistake(self) -> bool:
        """False for work that is not begun, and for work that is right but could earn more."""
        earns_some = all(loss.share < 1 for loss in self.finding.losses)
        return not (self.is_not_begun or (self.finding.diagnosis in MEASURES and earns_some))


def is_costly(points: float, round: Round) -> bool:
    return bool(points) and points >= WORTH_A_REVIEW * round.points - 0.005


def _is_blank(judgement: Judgement) -> bool:
    diagnoses = {finding.diagnosis for finding in judgement.findings}
    fails_all = all(verdict.failed for verdict in judgement.verdicts if verdict)
    return fails_all and diagnoses <= NOT_WRITTEN


def in_order_shown(fault: Fault) -> tuple[bool, bool, float]:
    return not fault.is_mistake, fault.is_not_begun, -fault.points


@dataclass(frozen=True)
class Report:
    """The result of one round, or of a part's two rounds together."""

    round: Round
    score: float
    faults: Sequence[Fault]  # the mistakes, costliest first, and last what is not written yet
    entries: Sequence[Entry]

    @classmethod
    def of(cls, round: Round, judgement: Judgement, policy: SlipPolicy) -> Report:
        judgement = judgement if policy.show_line else judgement.without_lines()
        if _is_blank(judgement):  # doing nothing earns nothing, not even a waived check
            round = replace(round, settings=replace(round.settings, waive=()))
        waived = round.settings.waive
        pairs = zip(round.part.checks, judgement.verdicts, strict=True)
        entries = {
            n: Entry(round.name, check.id, check.title + round.suffix, verdict, check.id in waived)
            for n, (check, verdict) in enumerate(pairs)
            if verdict
        }
        score, deductions = mark(round, judgement, policy)
        faults = []
        for position, points in deductions:
            finding = judgement.findings[position]
            if failing := [e for n, e in entries.items() if n in finding.checks and not e.waived]:
                for_review = finding.unexplained and is_costly(points, round)
                faults.append(Fault(finding, points, failing, position, for_review, round))
        faults.sort(key=in_order_shown)
        return cls(round, score, faults, list(entries.values()))

    @property
    def part(self) -> str:
        return self.round.name

    @property
    def max_score(self) -> float:
        return self.round.points

    @property
    def passed(self) -> bool:
        return all(entry.passed for entry in self.entries)

    @property
    def mistakes(self) -> list[Fault]:
        return [fault for fault in self.faults if fault.is_mistake]

    @property
    def diagnoses(self) -> list[str]:
        return [fault.finding.diagnosis for fault in self.faults if fault.finding.diagnosis]

    @property
    def is_not_begun(self) -> bool:
        is_blank = all(fault.is_not_begun for fault in self.faults)
        return bool(self.faults) and is_blank and not self.score

    @property
    def data(self) -> dict[str, Any]:
        """The faults, for the `extra_data` of the part's test. Each line of a fault is an item."""
        found: list[dict[str, Any]] = []
        for number, (finding, points, *_) in enumerate(self.faults, 1):
            fault = {"id": finding.id, "diagnosis": finding.diagnosis, "fault": number}
            lines = [{"file": place.file, "line": place.line} for place in finding.places]
            found += [fault | line | {"points": points} for line in lines or [{}]]
        data: dict[str, Any] = {"findings": found}
        if self.diagnoses:
            data["diagnosis"] = self.diagnoses[0]
        if located := next((each for each in found if "line" in each), None):
            data["location"] = {"file": located["file"], "line": located["line"]}
        return data
