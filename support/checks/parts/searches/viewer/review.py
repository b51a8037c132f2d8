"""What `lab.py check` says of the present code, picked out for one search."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import dataclass

from support.checks import Context
from support.checks.grading.assignment import Assignment
from support.checks.grading.local import check_part
from support.checks.grading.loop import Round
from support.checks.grading.report import Entry, in_full, where
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import Run
from support.checks.text import paragraph
from support.checks.trouble import Place


@dataclass(frozen=True)
class Review:
    failing: Sequence[str] = ()  # the titles of the checks; the rest is about the first of them
    hint: str = ""
    message: str = ""  # in full, with the line
    located: str = ""  # the sentence that names and quotes the line of a slip
    places: Sequence[Place] = ()

    @property
    def headline(self) -> str:
        if not self.failing:
            return ""
        more = f" and {len(self.failing) - 1} more" * (len(self.failing) > 1)
        return f'In lab.py check, your code fails "{self.failing[0]}"{more}.'


class Reviewer:
    """Checks each part at most once, however many of its searches are watched."""

    def __init__(self, course: Assignment, context: Context) -> None:
        self._course, self._context = course, context
        self._results: dict[str, tuple[Round, list[Entry]]] = {}

    def review(self, search: str, rules: Set[str], check: str = "") -> Review:
        """Lead with `check` if it still fails, or else with one that breaks one of `rules`."""

        name, others = self._part_of(search)
        if not name:
            return Review()
        round, entries = self._checked(name)

        def is_alike(entry: Entry) -> bool:
            example = entry.verdict.example
            return isinstance(example, Run) and bool(rules & judge(example).keys())

        failing = [entry for entry in entries if entry.findings and _about(entry) not in others]
        if not failing:
            return Review()
        failing.sort(key=lambda entry: (entry.check != check, not is_alike(entry)))
        finding = failing[0].findings[0]
        return Review(
            [entry.title for entry in failing],
            paragraph(finding.hint),
            in_full(round, finding),
            where(finding),
            finding.places,
        )

    def _part_of(self, search: str) -> tuple[str, set[str]]:
        """Return the part that grades a search, if there is one, and the other searches in it."""
        for name in self._course.points:
            searches = {each.name for each in getattr(self._course.part(name), "algorithms", ())}
            if search in searches:
                return name, searches - {search}
        return "", set()

    def _checked(self, name: str) -> tuple[Round, list[Entry]]:
        if name not in self._results:
            round = self._course.round(name)
            *_, (_, entries) = check_part(self._course, self._context, round)
            self._results[name] = round, entries
        return self._results[name]


def _about(entry: Entry) -> str:
    """Name the search that a check is about, in a part that has several."""
    example = entry.verdict.example
    return example.algorithm.name if isinstance(example, Run) else entry.check.partition("-")[0]
