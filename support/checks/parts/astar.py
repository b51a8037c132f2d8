"""A* search."""

from support.checks.parts.searches import checks, generated, mistakes, named
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.cost_mistakes import CHEAPEST_PATHS, priorities
from support.checks.parts.searches.part import search_part
from support.checks.parts.searches.run import ASTAR as ASTAR

CHECKS = (
    checks.PATH,
    SearchCheck("finds the cheapest path", 2, named.CHEAPEST, rules=("best",), id="cheapest-path"),
    SearchCheck(
        "expands the least g + h first",
        6.2,
        named.LEAST_F,
        ((generated.wide_tree, 4),),
        rules=("order",),
        reads="expansions",
        id="order",
    ),
    checks.STOP,
    checks.CYCLES,
    SearchCheck(
        "finds the cheapest path when the heuristic is not consistent",
        1.8,
        named.REOPENING,
        ((generated.inconsistent, 8),),
        id="reopening",
    ),
    *checks.EDGE_CASES,
)

MISTAKES = mistakes.with_common(*priorities(1), *CHEAPEST_PATHS)

PART = search_part("astar", ASTAR, CHECKS, MISTAKES)
