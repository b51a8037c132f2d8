"""Ranks a class's mistakes by the points that they cost, and counts the mutants that it caught."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.batch.marks import PricedFault
from autograder.batch.rows import Row
from autograder.course.config import Config
from autograder.course.settings import settings_of
from autograder.grading.rounds import Result
from support.checks.findings import UNKNOWN
from support.checks.points import total
from support.checks.trouble import MESSAGES

# For the troubles whose message is mostly the details of one student's case.
TROUBLES = {
    "missing": "A function or class that is graded is not defined.",
    "no-file": "A graded file is missing, empty, too large, unreadable or doubled.",
    "syntax": "The code has a syntax error.",
    "error": "The code raised an exception.",
    "runaway": "The code went on past its budget of steps, and was stopped.",
    "wrong-type": "A function returned the wrong kind of value.",
    "slip": "A slip, which one small edit mends.",
    "typo": "The code has typos, so it does not run as written.",
    "missed-faults": "The tests let some of our faulty programs pass.",
}


@dataclass
class CommonMistake:
    id: str
    words: str
    points: float = 0  # that the class lost
    parts: dict[str, None] = field(default_factory=dict)  # in order, without repeats
    rows: dict[Row, None] = field(default_factory=dict)
    lines: list[tuple[Row, PricedFault]] = field(default_factory=list)

    @property
    def typical(self) -> tuple[Row, PricedFault] | None:
        """Return an instance whose line of code is the commonest."""
        uses = Counter(fault.source.strip() for _, fault in self.lines)
        return max(self.lines, key=lambda pair: uses[pair[1].source.strip()], default=None)


def faults_in(result: Result) -> tuple[PricedFault, ...]:
    faults = []
    for report in result.reports:
        part, key = report.round.part, report.round.key
        missed_some = any(entry.verdict.data.get("survived") for entry in report.entries)
        edits = dict(enumerate(result.edits.get(key, ())))
        for _, points, entries, position, _ in report.faults:
            finding = result.judged[key].findings[position]  # which has even the hidden lines
            id = "missed-faults" if finding.id == UNKNOWN and missed_some else finding.id
            words = part.summaries.get(id) or _trouble(id)
            if id == UNKNOWN:
                words = f'The check "{entries[0].title}" failed.'
            fault = PricedFault(report.part, id, words, points, repair=edits.get(position, ""))
            for place in finding.places[:1]:
                fault = fault._replace(
                    where=f"{place.file}, line {place.line}", source=place.source
                )
            faults.append(fault)
    return tuple(faults)


def mistakes(rows: Sequence[Row]) -> list[CommonMistake]:
    """The costliest comes first. A submission counts once, in however many parts it made it."""
    found: dict[tuple[str, str], CommonMistake] = {}
    for row in rows:
        for fault in row.mark.faults:
            mistake = found.setdefault(
                (fault.id, fault.words), CommonMistake(fault.id, fault.words)
            )
            mistake.points = total((mistake.points, fault.points))
            mistake.parts[fault.part] = mistake.rows[row] = None
            mistake.lines += [(row, fault)] * bool(fault.source)
    return sorted(found.values(), key=lambda each: (-each.points, -len(each.rows), each.words))


def mutants(rows: Sequence[Row], config: Config) -> list[tuple[int, str, str]]:
    """Return how many suites caught each, its name and its words. The least caught come first."""
    words: dict[str, str] = {}
    for part in config.enabled:
        words |= config.staff_part(part).summaries
        words |= {
            name: own.get("about", "") for name, own in settings_of(config, part).mutants.items()
        }
    planted = {name for row in rows for name in row.mark.caught | row.mark.survived}
    caught = Counter(name for row in rows for name in row.mark.caught)
    return sorted((caught[name], name, words.get(name, "")) for name in planted if caught)


def _trouble(id: str) -> str:
    message = MESSAGES.get(id, "").replace("({detail})", "").partition("{detail}")[0].strip(" :")
    return TROUBLES.get(id) or message or id.replace("-", " ").capitalize()
