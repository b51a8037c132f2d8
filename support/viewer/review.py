"""What `lab.py check` says of the present code, picked out for one search."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from support.checks.engine import judge_part
from support.checks.part import Context
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import Run
from support.checks.scoring import SAME_CAUSE, Entry, entries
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

    def review(self, run: Run, check: str = "") -> Review:
        """Lead with `check` if it still fails, or else with one that fails as `run` does."""
        rules = judge(run).keys()

        def is_alike(entry: Entry) -> bool:
            example = entry.verdict.example
            return isinstance(example, Run) and bool(rules & judge(example).keys())

        failing = self._failing(run.algorithm.name)
        if not failing:
            return Review()
        leading = sorted(failing, key=lambda entry: (entry.check != check, not is_alike(entry)))
        verdict = leading[0].verdict
        if verdict.text.startswith(SAME_CAUSE):
            named = (e.verdict for e in failing if f'"{e.title}"' in verdict.text)
            verdict = next(named, verdict)
        located = [entry.verdict for entry in leading if "location" in entry.verdict.data]
        slipped = min(located, key=lambda each: each.slip != verdict.slip, default=None)
        return Review(
            [entry.title for entry in leading],
            getattr(verdict, "hint", ""),
            verdict.text,
            slipped.text.split("\n\n")[0] if slipped else "",
            slipped.slip.places if slipped and slipped.slip else (),
        )

    def _failing(self, search: str) -> list[Entry]:
        """Return the failing checks of a search. One that is given has none."""
        for name in self._course.points:
            searches = {each.name for each in getattr(self._course.part(name), "algorithms", ())}
            if search in searches:
                if name not in self._entries:
                    self._entries[name] = self._check(name)
                failing = [entry for entry in self._entries[name] if not entry.passed]
                return [entry for entry in failing if not _is_about(entry, searches - {search})]
        return []

    def _check(self, name: str) -> list[Entry]:
        course, context = self._course, self._context
        part, context.settings = course.part(name), course.settings[name]
        verdicts = judge_part(part, context, course.limits.deadline_seconds)
        weights = context.settings.weights
        return entries(name, part.checks, course.points[name], verdicts, weights, course.slips)


def _is_about(entry: Entry, searches: Collection[str]) -> bool:
    example = entry.verdict.example
    return (
        example.algorithm.name if isinstance(example, Run) else entry.title.split()[0]
    ) in searches
