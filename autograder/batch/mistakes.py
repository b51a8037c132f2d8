"""Ranks a class's mistakes by the points that they cost, and counts the mutants that it caught."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from autograder.batch.concerns import NOTHING_THERE
from autograder.batch.marks import PricedFault
from autograder.batch.rows import Row
from autograder.course import Course
from autograder.grading.rounds import Result
from support.checks.findings import SLIP, UNKNOWN
from support.checks.grading.wording import sentence
from support.checks.points import total
from support.checks.trouble import MESSAGES

# For the troubles whose message is mostly the details of one student's case.
TROUBLES = {
    "missing": "A function or class that is graded is not defined.",
    "no-file": "A graded file is missing, empty, too large, unreadable or doubled.",
    "syntax": "The code has a syntax error.",
    "runaway": "The code went on past its budget of steps, and was stopped.",
    "wrong-type": "A function returned the wrong kind of value.",
    "typo": "The code has typos, so it does not run as written.",
    "missed-faults": "The tests let some of our faulty programs pass.",
}
UNNAMED = (UNKNOWN, SLIP, "error")  # two faults with such an id need have nothing in common
NOT_WRITTEN = (*NOTHING_THERE, "missing")


@dataclass
class CommonMistake:
    id: str
    words: str
    points: float = 0  # that the class lost
    parts: dict[str, None] = field(default_factory=dict)  # in order, without repeats
    rows: dict[Row, PricedFault] = field(default_factory=dict)  # with the first instance in each

    @property
    def typical_line(self) -> str:
        """Return the line of code at which it is most often found."""
        lines = [fault.source.strip() for fault in self.rows.values() if fault.source]
        return max(lines, key=Counter(lines).__getitem__, default="")


def faults_in(result: Result) -> tuple[PricedFault, ...]:
    faults = []
    for report in result.reports:
        missed_some = any(entry.verdict.data.get("survived") for entry in report.entries)
        for each in report.faults:
            key = each.round.key
            finding = result.judged[key].findings[each.position]  # which has even hidden lines
            id = "missed-faults" if finding.id == UNKNOWN and missed_some else finding.id
            words = report.round.part.summaries.get(id) or _trouble(id)
            if id in UNNAMED:
                words = sentence(report, each)
            repair = dict(enumerate(result.edits.get(key, ()))).get(each.position, "")
            fault = PricedFault(
                report.part,
                id,
                words,
                each.points,
                repair=repair,
                is_mistake=each.is_mistake and finding.diagnosis not in NOT_WRITTEN,
                unexplained=finding.unexplained,
            )
            for place in finding.places[:1]:
                fault = fault._replace(
                    where=f"{place.file}, line {place.line}", source=place.source
                )
            faults.append(fault)
    return tuple(faults)


def is_mistake(fault: PricedFault) -> bool:
    return fault.is_mistake and fault.id not in NOT_WRITTEN


def is_named(fault: PricedFault) -> bool:
    return is_mistake(fault) and not fault.unexplained and fault.id not in UNNAMED


def named(rows: Sequence[Row]) -> list[CommonMistake]:
    return _gathered(rows, is_named)


def other_losses(rows: Sequence[Row]) -> list[CommonMistake]:
    return _gathered(rows, lambda fault: not is_mistake(fault))


def _gathered(rows: Sequence[Row], is_wanted: Callable[[PricedFault], bool]) -> list[CommonMistake]:
    """The costliest comes first. A submission counts once, in however many parts it made it."""
    found: dict[tuple[str, str], CommonMistake] = {}
    for row in rows:
        for fault in filter(is_wanted, row.mark.faults):
            mistake = found.setdefault(
                (fault.id, fault.words), CommonMistake(fault.id, fault.words)
            )
            mistake.points = total((mistake.points, fault.points))
            mistake.parts[fault.part] = None
            mistake.rows.setdefault(row, fault)
    return sorted(found.values(), key=lambda each: (-each.points, -len(each.rows), each.words))


def mutants(rows: Sequence[Row], config: Course) -> list[tuple[int, str, str]]:
    """Return how many suites caught each, its name and its words. The least caught come first."""
    words: dict[str, str] = {}
    for part in config.enabled:
        words |= config.staff_part(part).summaries
        words |= {name: own.get("about", "") for name, own in config.settings(part).mutants.items()}
    planted = {name for row in rows for name in row.mark.caught | row.mark.survived}
    caught = Counter(name for row in rows for name in row.mark.caught)
    return sorted((caught[name], name, words.get(name, "")) for name in planted if caught)


def _trouble(id: str) -> str:
    message = MESSAGES.get(id, "").replace("({detail})", "").partition("{detail}")[0].strip(" :")
    return TROUBLES.get(id) or message or id.replace("-", " ").capitalize()
