"""The faults that `lab.py check` finds in the present code, and where one run shows each."""

from __future__ import annotations

from dataclasses import dataclass, field

from support.checks import Context
from support.checks.findings import Finding
from support.checks.grading.assignment import Assignment
from support.checks.grading.local import check_part
from support.checks.grading.report import Fault, Report
from support.checks.grading.wording import sentence
from support.checks.parts.searches.cost_mistakes import AT_A_SECOND_WAY
from support.checks.parts.searches.run import Run, read_saved
from support.checks.parts.searches.viewer import problems
from support.checks.parts.searches.viewer.playback import FaultNote, Playback
from support.checks.text import listed

SECOND_WAY_IDS = {mistake.id for mistake in AT_A_SECOND_WAY}


@dataclass
class Reviewer:
    """Checks each part at most once, however many of its searches are watched."""

    context: Context
    reports: dict[str, Report] = field(default_factory=dict)  # by part

    def faults(self, search: str) -> dict[int, Fault]:
        """Return the faults of one search, by the numbers that `check` gives them."""
        course, name = Assignment.load(), problems.part_with(search)
        if name not in course.points:
            return {}
        if name not in self.reports:
            *_, (_, self.reports[name]) = check_part(course, self.context, course.round(name))
        checks = self.reports[name].round.part.checks
        return {
            number: fault
            for number, fault in enumerate(self.reports[name].faults, 1)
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
        search, notes = playback.run.algorithm.name, []
        faults = self.faults(search)
        broken = {number: _could_break(fault, playback) for number, fault in faults.items()}
        for number, fault in faults.items():
            finding, rules = fault.finding, broken[number]
            if not _is_its_case(finding, playback.run):
                rules = rules.difference(*(broken[other] for other in broken if other != number))
            hint = f"{sentence(self.reports[problems.part_with(search)], fault)} {finding.question}"
            step, command, blocked = _step(finding, rules, playback), "", ""
            if finding.hidden:
                blocked = f"{self.fix_first(search)} to see this one happen."
            elif example := finding.rerun.example:
                command = f"python lab.py watch {read_saved(example)[0]} fault{number}"
            notes.append(FaultNote(number, hint.strip(), finding.places, step, command, blocked))
        return notes


def _could_break(fault: Fault, playback: Playback) -> set[str]:
    """Return those of the rules that this run breaks for which the fault may be to blame."""
    checks = problems.checks_on(playback.run.algorithm.name)
    finding, failed = fault.finding, {entry.check for entry in fault.entries}
    if finding.hidden or playback.remarks or playback.is_not_begun or playback.is_cut_off:
        return set()
    rules = {"answer"}.union(*(check.rules for check in checks if check.id in failed))
    if checks and checks[0].id in failed:  # a path of the wrong form fails the first check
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
    its, ours = ((each.edges, each.start, each.goals, each.h) for each in (case, run.case))
    return its == ours and label == run.algorithm.label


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
