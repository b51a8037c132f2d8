"""The checks that BFS, DFS and A* have in common: each is a property, with cases that try it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import Literal

from support.checks import Check
from support.checks.parts.searches import generated, named
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.generated import Family
from support.problem import STATISTICS


@dataclass(frozen=True)
class SearchCheck(Check):
    """A check answers for a valid result on its own cases, and for its `rules` on all cases.

    If a search finds its goals but gets every answer wrong, a check that `reads` less than the path
    can still see its property in the record.
    """

    named: tuple[Case, ...] = ()
    random: tuple[tuple[Family, int], ...] = ()
    rules: tuple[str, ...] = ()
    reads: Literal["path", "statistics", "expansions"] = "path"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "ordinary", bool({"interface", "best", "order"} & {*self.rules}))

    def cases(self, seeds: Sequence[str]) -> list[Case]:
        return list(_cases(self, tuple(seeds)))


@lru_cache(maxsize=64)  # other searches, and each edit that is confirmed, meet them again
def _cases(check: SearchCheck, seeds: tuple[str, ...]) -> list[Case]:
    branching = (case for case in check.named if any(len(out) > 1 for out in case.edges.values()))
    cases = [*check.named, *(case.mirrored() for case in branching)]
    for seed in seeds:
        for family, count in check.random:
            rng = Random(f"{seed} {check.id} {family.__name__}")
            cases += [replace(family(rng), is_random=True) for _ in range(count)]
    return cases


# The weights of the checks below add up to 10. Another 10 are for what defines the algorithm.
PATH = SearchCheck(
    "returns a path from the start to a goal",
    1.8,
    named.PATHS,
    ((generated.tree, 22), (generated.acyclic, 20)),
    rules=("interface",),
    id="path",
)
STOP = SearchCheck(
    "stops at the goal", 0.2, named.STOPPING, rules=("stop",), reads="expansions", id="stops"
)
CYCLES = SearchCheck(
    "handles cycles without repeating work",
    2.5,
    named.CYCLES,
    ((generated.cyclic, 30), (generated.maze, 10), (generated.crowded, 5)),
    rules=("repeat",),
    reads="expansions",
    id="cycles",
)

EDGE_CASES = (
    SearchCheck(
        "says when there is no path",
        2,
        named.NO_PATH,
        ((generated.unsolvable, 14),),
        reads="expansions",
        id="no-path",
    ),
    SearchCheck(
        "handles a start that is a goal",
        0.6,
        named.START_IS_GOAL,
        ((generated.start_is_goal, 4),),
        id="start-is-goal",
    ),
    SearchCheck("handles states such as 0 and ()", 0.3, named.FALSY, id="falsy-states"),
    SearchCheck(
        "reports its statistics",
        0.7,
        named.STATISTICS,
        rules=STATISTICS,
        reads="statistics",
        id="statistics",
    ),
    SearchCheck(
        "keeps nothing from one call to the next",
        0.3,
        named.AFRESH,
        rules=("afresh",),
        reads="expansions",
        id="afresh",
    ),
    SearchCheck(
        "handles states that cannot be ordered",
        0.5,
        named.UNORDERABLE,
        reads="expansions",
        id="unorderable-states",
    ),
    SearchCheck("finds a path of 1,500 steps", 0.1, named.DEEP, id="deep-path"),
    SearchCheck(
        "sets no bound of its own on costs or work",
        0.1,
        named.HUGE_COSTS,
        rules=("bound",),
        id="own-bound",
    ),
    SearchCheck(
        "looks states up without scanning a list",
        0.9,
        named.WIDE,
        rules=("scan",),
        reads="expansions",
        id="list-scan",
    ),
)
