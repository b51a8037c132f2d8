"""A* search."""

from support.checks.parts.searches import checks, generated, mistakes, named, replay
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.cost_mistakes import CHEAPEST_PATHS, priorities
from support.checks.parts.searches.part import search_part
from support.checks.parts.searches.run import Algorithm

FILE = "search.py"
ASTAR = Algorithm("astar", FILE, replay.a_star, measure="cost")

CHECKS = (
    checks.PATH,
    SearchCheck("finds the cheapest path", 5, named.CHEAPEST, rules=("best",), id="cheapest-path"),
    SearchCheck(
        "expands the least g + h first",
        3.5,
        named.LEAST_F,
        rules=("order",),
        reads="expansions",
        id="order",
    ),
    checks.STOP,
    checks.CYCLES,
    SearchCheck(
        "reopens a state when the heuristic is not consistent",
        1.5,
        named.REOPENING,
        ((generated.inconsistent, 8),),
        id="reopening",
    ),
    *checks.EDGE_CASES,
)

MISTAKES = mistakes.with_common(*priorities(1), *CHEAPEST_PATHS)

PART = search_part("astar", ASTAR, CHECKS, MISTAKES)
