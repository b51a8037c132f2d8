"""Two heuristics that students design: each is audited for admissibility, and scored by strength.

Strength is taken from the very estimates that were audited, so no answer can serve one and escape
the other.
"""

from __future__ import annotations

from collections.abc import Sequence

from support.checks import Check, Context, Part, Verdict
from support.checks.parts.heuristics import auditing, dots, puzzle
from support.checks.parts.heuristics.auditing import KnownState

FILE = "heuristics.py"

CHECKS = (
    Check("puzzle_heuristic is admissible and not trivial", 1, id="puzzle-admissible"),
    Check("puzzle_heuristic is strong", 4, id="puzzle-strength"),
    Check("dots_heuristic is admissible and not trivial", 1, id="dots-admissible"),
    Check("dots_heuristic is strong", 4, id="dots-strength"),
)


def grade(
    context: Context,
    unseen_boards: Sequence[KnownState] = (),
    unseen_dots: Sequence[KnownState] = (),
) -> list[Verdict]:
    student = context.student(FILE)
    on_dots = dots.judge(student, unseen_dots)  # first, as the puzzle's many calls may use up time
    return [*puzzle.judge(student, unseen_boards), *on_dots]


PART = Part(
    file=FILE,
    checks=CHECKS,
    grade=grade,
    local_note="The grader also checks your heuristics on boards and mazes that you have not seen.",
    text_values={"puzzle_rules": puzzle, "dots_rules": dots},
    mistakes=(*auditing.MISTAKES, dots.NO_DOTS),
)
