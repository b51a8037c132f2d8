"""Depth-first search."""

from support.checks.part import Context, Verdict
from support.checks.searches import checks, grading, mistakes, named, replay
from support.checks.searches.grading import SearchCheck
from support.checks.searches.run import Algorithm

FILE = "search.py"
ONLY_GRADESCOPE = grading.ONLY_GRADESCOPE
DFS = Algorithm("dfs", FILE, replay.DepthFirst, stack=True)
ALGORITHMS = (DFS,)

CHECKS = (
    checks.PATH,
    SearchCheck("goes deeper before it backtracks", 4, named.WIDE_AND_DEEP, rules=("order",)),
    checks.STOP,
    checks.CYCLES,
    *checks.EDGE_CASES,
)

MISTAKES = mistakes.with_common(mistakes.wrong_end(replay.breadth_first, "breadth-first", "newest"))


def grade(context: Context) -> list[Verdict]:
    return grading.grade_search(context, "dfs", DFS, CHECKS, MISTAKES)
