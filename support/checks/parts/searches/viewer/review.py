"""The faults that `lab.py check` finds in the present code, and where one run shows each."""

from __future__ import annotations

from support.checks import Context, Part
from support.checks.findings import Finding
from support.checks.grading.assignment import Assignment
from support.checks.grading.local import check_part
from support.checks.grading.report import Fault, Report
from support.checks.grading.wording import sentence
from support.checks.parts.searches.run import Run, read_saved
from support.checks.parts.searches.viewer.trace import FaultNote, Trace

# These do their harm when a second way to a state is found, and show only later.
AT_A_SECOND_WAY = (
    "never-improves",
    "never-reopens",
    "overwrites-parent",
    "parent-not-updated",
    "priority-not-updated",
)


class Reviewer:
    """Checks each part at most once, however many of its searches are watched."""

    def __init__(self, course: Assignment, context: Context) -> None:
        self._course, self._context = course, context
        self._reports: dict[str, Report] = {}

    def faults(self, search: str) -> dict[int, Fault]:
        """Return the faults of one search, by the numbers that `check` gives them."""
        if not (name := self._part_of(search)):
            return {}
        if name not in self._reports:
            round = self._course.round(name)
            *_, (_, self._reports[name]) = check_part(self._course, self._context, round)
        checks = self._reports[name].round.part.checks
        return {
            number: fault
            for number, fault in enumerate(self._reports[name].faults, 1)
            if any(checks[check].function in ("", search) for check in fault.finding.checks)
        }

    def notes(self, trace: Trace) -> list[FaultNote]:
        """A fault gets a step on its own case, or where no other could have broken the rule."""
        search = trace.run.algorithm.name
        if not (faults := self.faults(search)):
            return []
        report = self._reports[self._part_of(search)]
        part = report.round.part
        broken = {n: _could_break(part, fault.finding, trace) for n, fault in faults.items()}
        notes = []
        for number, fault in faults.items():
            finding, rules = fault.finding, broken[number]
            if not _is_its_case(finding, trace.run):
                rules = rules.difference(*(broken[other] for other in broken if other != number))
            example = "" if finding.hidden else finding.replay.example
            command = example and f"python lab.py watch {read_saved(example)[0]} fault{number}"
            notes.append(
                FaultNote(
                    number,
                    f"{sentence(report, fault)} {finding.question}".strip(),
                    finding.places,
                    _step(finding, rules, trace),
                    command,
                )
            )
        return notes

    def _part_of(self, search: str) -> str:
        """Return the part that grades a search, if there is one."""
        for name in self._course.points:
            if search in {each.name for each in getattr(self._course.part(name), "algorithms", ())}:
                return name
        return ""


def _could_break(part: Part, finding: Finding, trace: Trace) -> set[str]:
    """Return those of the rules that this run breaks for which the fault may be to blame."""
    if finding.hidden or trace.remarks:
        return set()
    costed = (part.checks[position] for position in finding.checks)
    rules = {"answer"}.union(*(getattr(check, "rules", ()) for check in costed))
    if _is_its_case(finding, trace.run):
        return rules & trace.violations.keys() or set(trace.violations)
    if finding.diagnosis in AT_A_SECOND_WAY and not trace.second_way:
        return set()
    return rules & trace.violations.keys()


def _is_its_case(finding: Finding, run: Run) -> bool:
    if not finding.replay.example:
        return False
    label, case = read_saved(finding.replay.example)
    parts = ("edges", "start", "goals", "h")
    is_same = all(getattr(case, name) == getattr(run.case, name) for name in parts)
    return is_same and label == run.algorithm.label


def _step(finding: Finding, rules: set[str], trace: Trace) -> int | None:
    if not rules:
        return None
    if finding.diagnosis in AT_A_SECOND_WAY and trace.second_way:
        return trace.second_way.step
    crashed = trace.run.trouble and trace.run.trouble.kind == finding.diagnosis == "error"
    if not crashed and trace.misstep and trace.illegal and trace.illegal.rule in rules:
        return trace.misstep.step
    return trace.end
