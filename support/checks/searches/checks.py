"""The checks that BFS, DFS and A* have in common."""

from support.checks.searches import generated, named
from support.checks.searches.grading import SearchCheck
from support.problem import STATISTICS

PATH = SearchCheck(
    "returns a path from the start to a goal",
    2,
    named.PATHS,
    ((generated.tree, 22), (generated.acyclic, 20)),
    rules=("interface",),
)
STOP = SearchCheck("stops at the goal", 1, named.STOPPING, rules=("stop",))
CYCLES = SearchCheck(
    "handles cycles without repeating work",
    2,
    named.CYCLES,
    ((generated.cyclic, 30), (generated.maze, 10)),
    rules=("repeat",),
)

EDGE_CASES = (
    SearchCheck("says when there is no path", 1, named.NO_PATH, ((generated.unsolvable, 14),)),
    SearchCheck(
        "handles a start that is a goal", 0.5, named.START_IS_GOAL, ((generated.start_is_goal, 4),)
    ),
    SearchCheck("handles states such as 0 and ()", 0.5, named.FALSY),
    SearchCheck("reports its statistics", 2, named.STATISTICS, rules=STATISTICS),
    SearchCheck("starts afresh on each call", 0.5, named.AFRESH, rules=("afresh",)),
    SearchCheck("handles states that cannot be ordered", 0.5, named.UNORDERABLE),
    SearchCheck("finds a path of 1,500 steps", 0.5, named.DEEP),
    SearchCheck("looks states up without scanning a list", 0.5, named.WIDE, rules=("scan",)),
)
