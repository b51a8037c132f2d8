"""The checks that BFS, DFS and A* have in common. Their weights add up to 10."""

from support.checks.parts.searches import generated, named
from support.checks.parts.searches.check import SearchCheck
from support.problem import STATISTICS

PATH = SearchCheck(
    "returns a path from the start to a goal",
    2,
    named.PATHS,
    ((generated.tree, 22), (generated.acyclic, 20)),
    rules=("interface",),
    id="path",
)
STOP = SearchCheck(
    "stops at the goal", 0.75, named.STOPPING, rules=("stop",), reads="expansions", id="stops"
)
CYCLES = SearchCheck(
    "handles cycles without repeating work",
    3,
    named.CYCLES,
    ((generated.cyclic, 30), (generated.maze, 10)),
    rules=("repeat",),
    reads="expansions",
    id="cycles",
)

EDGE_CASES = (
    SearchCheck(
        "says when there is no path",
        1,
        named.NO_PATH,
        ((generated.unsolvable, 14),),
        reads="expansions",
        id="no-path",
    ),
    SearchCheck(
        "handles a start that is a goal",
        0.5,
        named.START_IS_GOAL,
        ((generated.start_is_goal, 4),),
        id="start-is-goal",
    ),
    SearchCheck("handles states such as 0 and ()", 0.5, named.FALSY, id="falsy-states"),
    SearchCheck(
        "reports its statistics",
        1,
        named.STATISTICS,
        rules=STATISTICS,
        reads="statistics",
        id="statistics",
    ),
    SearchCheck(
        "starts afresh on each call",
        0.5,
        named.AFRESH,
        rules=("afresh",),
        reads="expansions",
        id="afresh",
    ),
    SearchCheck(
        "handles states that cannot be ordered",
        0.25,
        named.UNORDERABLE,
        reads="expansions",
        id="unorderable-states",
    ),
    SearchCheck("finds a path of 1,500 steps", 0.25, named.DEEP, id="deep-path"),
    SearchCheck(
        "looks states up without scanning a list",
        0.25,
        named.WIDE,
        rules=("scan",),
        reads="expansions",
        id="list-scan",
    ),
)
