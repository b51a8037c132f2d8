"""Breadth-first search."""

from support.checks.parts.searches import checks, mistakes, named, replay
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.part import search_part
from support.checks.parts.searches.run import BFS as BFS

CHECKS = (
    checks.PATH,
    SearchCheck(
        "finds the fewest steps", 2, named.FEWEST_STEPS, rules=("best",), id="fewest-steps"
    ),
    SearchCheck(
        "expands shallower states first",
        8,
        named.WIDE_AND_DEEP,
        rules=("order",),
        reads="expansions",
        id="order",
    ),
    checks.STOP,
    checks.CYCLES,
    *checks.EDGE_CASES,
)

MISTAKES = mistakes.with_common(
    mistakes.wrong_end(replay.DepthFirst, "depth-first", "oldest"),
    mistakes.BY_PRIORITY,
    mistakes.OVERWRITES_PARENT,
)

PART = search_part("bfs", BFS, CHECKS, MISTAKES)
