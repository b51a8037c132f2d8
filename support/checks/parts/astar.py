"""A* search."""

from support.checks.part import Context, Verdict
from support.checks.searches import checks, generated, grading, mistakes, named, replay
from support.checks.searches.cost_mistakes import CHEAPEST_PATHS, priorities
from support.checks.searches.grading import SearchCheck
from support.checks.searches.run import Algorithm

FILE = "search.py"
ONLY_GRADESCOPE = grading.ONLY_GRADESCOPE
ASTAR = Algorithm("astar", FILE, replay.a_star, measure="cost")
ALGORITHMS = (ASTAR,)

CHECKS = (
    checks.PATH,
    SearchCheck("finds the cheapest path", 4, named.CHEAPEST, rules=("best",)),
    SearchCheck("expands the least g + h first", 3, named.LEAST_F, rules=("order",)),
    checks.STOP,
    checks.CYCLES,
    SearchCheck(
        "reopens a state when the heuristic is not consistent",
        2,
        named.REOPENING,
        ((generated.inconsistent, 8),),
    ),
    *checks.EDGE_CASES,
)

MISTAKES = mistakes.with_common(*priorities(1), *CHEAPEST_PATHS)


def grade(context: Context) -> list[Verdict]:
    return grading.grade_search(context, "astar", ASTAR, CHECKS, MISTAKES)
