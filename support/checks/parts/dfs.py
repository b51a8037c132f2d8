"""Depth-first search."""

from support.checks.parts.searches import checks, mistakes, named, replay
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.part import search_part
from support.checks.parts.searches.run import DFS as DFS

CHECKS = (
    checks.PATH,
    SearchCheck(
        "goes deeper before it backtracks",
        10,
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
    mistakes.wrong_end(replay.breadth_first, "breadth-first", "newest"), mistakes.BY_PRIORITY
)

PART = search_part("dfs", DFS, CHECKS, MISTAKES)
