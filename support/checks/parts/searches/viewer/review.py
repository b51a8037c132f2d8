"""The faults that `lab.py check` finds in the present code, and where one run shows each."""

from __future__ import annotations

from collections.abc import Sequence

from support.checks import Context
from support.checks.findings import Finding
from support.checks.grading.assignment import Assignment
from support.checks.grading.local import check_part
from support.checks.grading.report import Fault, Report
from support.checks.grading.wording import sentence
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.cost_mistakes import AT_A_SECOND_WAY
from support.checks.parts.searches.run import Run, read_saved
from support.checks.parts.searches.viewer import problems
from support.checks.parts.searches.viewer.playback import FaultNote, Playback
from support.checks.text import listed

SECOND_WAY_IDS = {mistake.id for mistake in AT_A_SECOND_WAY}


class Reviewer:
    """Checks each part at most once, however many of its searches are watched."""

    def __init__(self, course: Assignment, context: Context) -> None:
        self._course, self._context = course, context
        self._reports: dict[str, Report] = {}

    def faults(self, search: str) -> dict[int, Fault]:
        """Return the faults of one search, by the numbers that `check` gives them."""
        name, _ = problems.checks_of(self._course, search)
        if name not in self._course.points:
            return {}
        if name not in self._reports:
            round = self._course.round(name)
            *_, (_, self._reports[name]) = check_part(self._course, self._context, round)
        checks = self._reports[name].round.part.checks
        return {
            number: fault
            for number, fault in enumerate(self._reports[name].faults, 1)
            if any(checks[check].function in ("", search) for check in fault.finding.checks)
            and fault.is_mistake
        }

    def fix_first(self, search: str) -> str:
        """Name the faults that `check` had to mend before it could see the hidden ones."""
        findings = {number: fault.finding for number, fault in self.faults(search).items()}
        mended = [str(n) for n, finding in findings.items() if finding.slips and not finding.hidden]
        which = f"fault{'s' * (len(mended) > 1)} {listed(mended)}"
        return f"Fix {which if mended else 'your other faults'} first"

    def notes(self, playback: Playback) -> list[FaultNote]:
        """A fault gets a step on its own case, or where no other could have broken the rule."""
        search = playback.run.algorithm.name
        faults, (name, checks) = self.faults(search), problems.checks_of(self._course, search)
        broken = {n: _could_break(checks, fault, playback) for n, fault in faults.items()}
        notes = []
        for number, fault in faults.items():
            finding, rules = fault.finding, broken[number]
            if not _is_its_case(finding, playback.run):
                rules = rules.difference(*(broken[other] for other in broken if other != number))
            example = "" if finding.hidden else finding.rerun.example
            notes.append(
                FaultNote(
                    number,
                    f"{sentence(self._reports[name], fault)} {finding.question}".strip(),
                    finding.places,
                    _step(finding, rules, playback),
                    example and f"python lab.py watch {read_saved(example)[0]} fault{number}",
                    f"{self.fix_first(search)} to see this one happen." * finding.hidden,
                )
            )
        return notes


def _could_break(checks: Sequence[SearchCheck], fault: Fault, playback: Playback) -> set[str]:
    """Return those of the rules that this run breaks for which the fault may be to blame."""
    finding, failed = fault.finding, {entry.check for entry in fault.entries}
    if finding.hidden or playback.remarks or playback.is_not_begun or playback.cut:
        return set()
    rules = {"answer"}.union(*(check.rules for check in checks if check.id in failed))
    if checks and checks[0].id in failed:  # which a path of the wrong form counts against
        rules.add("form")
    rules &= playback.violations.keys()
    if _is_its_case(finding, playback.run):
        return rules or set(playback.violations)
    if finding.diagnosis in SECOND_WAY_IDS and not playback.second_way:
        return set()
    return rules


def _is_its_case(finding: Finding, run: Run) -> bool:
    if not finding.rerun.example:
        return False
    label, case = read_saved(finding.rerun.example)
    parts = ("edges", "start", "goals", "h")
    is_same = all(getattr(case, name) == getattr(run.case, name) for name in parts)
    return is_same and label == run.algorithm.label


def _step(finding: Finding, rules: set[str], playback: Playback) -> int | None:
    if not rules:
        return None
    if finding.diagnosis in SECOND_WAY_IDS and playback.second_way:
        return playback.second_way.step
    crashed = playback.run.trouble and playback.run.trouble.kind == finding.diagnosis == "error"
    is_to_blame = playback.illegal.rule in rules if playback.illegal else "answer" in rules
    if playback.misstep and is_to_blame and not crashed:
        return playback.misstep.step
    return playback.end
