"""All that the stages after grading need to know of the course."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from autograder.course.config import Late
from support.checks.points import total


@dataclass(frozen=True)
class Scheme:
    title: str
    course: str
    points: dict[str, float]  # of each part that students write
    marked_by_staff: Sequence[str]
    late: Late
    zone: tzinfo | None
    printed_due: datetime | None  # the deadline in the handout, if that is a full date
    has_daily_cap: bool
    waits_for_due_date: bool  # whether any result is shown only after the due date
    mutants: Mapping[str, str]  # each one's description, by its name

    @property
    def graded_points(self) -> dict[str, float]:
        """The points of the parts that the grader marks."""
        return {n: points for n, points in self.points.items() if n not in self.marked_by_staff}

    @property
    def whole_points(self) -> float:
        return total(self.points.values())
