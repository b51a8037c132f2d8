"""Breadth-first search."""

from support.checks.part import Context, Verdict
from support.checks.searches import checks, grading, mistakes, named, replay
from support.checks.searches.grading import SearchCheck
from support.checks.searches.run import Algorithm

FILE = "search.py"
ONLY_GRADESCOPE = grading.ONLY_GRADESCOPE
BFS = Algorithm("bfs", FILE, replay.breadth_first, measure="steps")
ALGORITHMS = (BFS,)

CHECKS = (
    checks.PATH,
    SearchCheck("finds the fewest steps", 2, named.FEWEST_STEPS, rules=("best",)),
    SearchCheck("expands shallower states first", 2, named.WIDE_AND_DEEP, rules=("order",)),
    checks.STOP,
    checks.CYCLES,
    *checks.EDGE_CASES,
)

MISTAKES = mistakes.with_common(
    mistakes.wrong_end(replay.DepthFirst, "depth-first", "oldest"),
    mistakes.OVERWRITES_PARENT,
)


def grade(context: Context) -> list[Verdict]:
    return grading.grade_search(context, "bfs", BFS, CHECKS, MISTAKES)
