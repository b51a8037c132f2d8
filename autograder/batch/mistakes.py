"""Counts a class's mistakes, and the planted faults that its tests caught, in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.batch.rows import Row
from autograder.course.config import Config
from autograder.course.settings import settings_of
from support.checks.trouble import MESSAGES

# For the troubles whose message is mostly the details of one student's case.
TROUBLES = {
    "missing": "A function or class that is graded is not defined.",
    "no-file": "A graded file is missing, unreadable or doubled.",
    "syntax": "The code has a syntax error.",
    "error": "The code raised an exception.",
    "runaway": "The code went on past its budget of steps, and was stopped.",
    "wrong-type": "A function returned the wrong kind of value.",
}


@dataclass
class CommonMistake:
    words: str
    id: str = ""
    parts: dict[str, None] = field(default_factory=dict)  # in order, without repeats
    rows: list[Row] = field(default_factory=list)


def mistakes(rows: Sequence[Row], config: Config) -> list[CommonMistake]:
    """The commonest comes first. A submission counts once, in however many parts it made it."""
    words = {name: config.staff_part(name).summaries for name in config.enabled}
    found: dict[tuple[str, str], CommonMistake] = {}
    for row in rows:
        made = [(words[part].get(id) or _trouble(id), id, part) for id, part in row.mark.mistakes]
        for check, part in row.mark.undiagnosed:
            title = next((c.title for c in config.staff_part(part).checks if c.id == check), check)
            made.append((f'The check "{title}" failed in {part}, with no diagnosis.', "", part))
        for text, id, part in sorted(made):
            mistake = found.setdefault((text, id), CommonMistake(text, id))
            mistake.parts[part] = None
            if not mistake.rows or mistake.rows[-1] is not row:
                mistake.rows.append(row)
    return sorted(found.values(), key=lambda each: (-len(each.rows), each.id, each.words))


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
    return sorted((caught[name], name, words.get(name, "")) for name in planted)


def _trouble(id: str) -> str:
    message = MESSAGES.get(id, "").replace("({detail})", "").partition("{detail}")[0].strip(" :")
    return TROUBLES.get(id) or message or id.replace("-", " ").capitalize()
