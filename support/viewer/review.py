"""What `lab.py check` says of the present code, picked out for one search."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import dataclass

from support.checking import checked
from support.checks.part import Context
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import Run
from support.checks.scoring import SAME_CAUSE, Entry
from support.checks.verdict import Place
from support.course import Course


@dataclass(frozen=True)
class Review:
    failing: Sequence[str] = ()  # the titles of the checks; the rest is about the first of them
    hint: str = ""
    message: str = ""  # in full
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

    def __init__(self, course: Course, context: Context) -> None:
        self._course, self._context = course, context
        self._entries: dict[str, list[Entry]] = {}

    def review(self, search: str, rules: Set[str], check: str = "") -> Review:
        """Lead with `check` if it still fails, or else with one that breaks one of `rules`."""

        def is_alike(entry: Entry) -> bool:
            example = entry.verdict.example
            return isinstance(example, Run) and bool(rules & judge(example).keys())

        entries, others = self._checked(search)
        failing = [entry for entry in entries if not entry.passed and _about(entry) not in others]
        if not failing:
            return Review()
        failing.sort(key=lambda entry: (entry.check != check, not is_alike(entry)))
        verdict = failing[0].verdict
        causes = (e.verdict for e in entries if f'{SAME_CAUSE} "{e.title}"' in verdict.text)
        titles, message = [entry.title for entry in failing], next(causes, verdict).text
        if not (slip := verdict.slip):  # that of another check is about another fault
            return Review(titles, verdict.hint, message)
        # A slip is named at the top of the first check that it mends.
        naming = next(entry.verdict.text for entry in entries if entry.verdict.slip == slip)
        return Review(titles, verdict.hint, message, naming.split("\n\n")[0], slip.places)

    def _checked(self, search: str) -> tuple[list[Entry], set[str]]:
        """Return the entries of a search's part, and the other searches in it.

        A search that was given has no entries.
        """
        for name in self._course.points:
            searches = {each.name for each in getattr(self._course.part(name), "algorithms", ())}
            if search in searches:
                if name not in self._entries:
                    self._entries[name] = checked(self._course, self._context, name)
                return self._entries[name], searches - {search}
        return [], set()


def _about(entry: Entry) -> str:
    """Name the search that a check is about, in a part that has several."""
    example = entry.verdict.example
    return example.algorithm.name if isinstance(example, Run) else entry.title.partition(" ")[0]
