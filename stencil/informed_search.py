"""Run your own astar on ProblemStates and print the moves. This file is complete.

from eight_puzzle import EightPuzzle, tiles_out_of_place
from informed_search import InformedSearch
from support.boards import BOARDS, GOAL

InformedSearch(EightPuzzle(BOARDS["A"]), EightPuzzle(GOAL), tiles_out_of_place)
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from support import ProblemState, StateProblem

Heuristic = Callable[[Any, Any], float]


@dataclass(frozen=True, eq=False)
class InformedNode:
    """A state on a path, with the node and the operator that led to it."""

    goal: ProblemState
    state: ProblemState
    parent: InformedNode | None = field(repr=False)
    operator: str | None
    depth: int
    heuristic: Heuristic | None = None

    def priority(self) -> float:
        """Return f: the moves so far plus the estimate of the moves to come."""
        problem = StateProblem(self.state, self.goal, self.heuristic)
        return self.depth + problem.heuristic(self.state)


class InformedSearch:
    """Search as soon as it is made, print the solution, and keep the count in `expansions`."""

    def __init__(
        self,
        initialState: ProblemState,
        goalState: ProblemState,
        heuristic: Heuristic | None = None,
    ) -> None:
        self.initialState, self.goalState, self.heuristic = initialState, goalState, heuristic
        self.expansions = 0
        node = self.execute()
        if node is None:
            print("Search failed")
        else:
            self.showPath(node)
        print(f"Expanded {self.expansions} nodes")

    def execute(self) -> InformedNode | None:
        """Run astar, and return the goal's node or None."""
        from search import astar  # only now, so that a broken search.py breaks nothing else

        path, stats = astar(StateProblem(self.initialState, self.goalState, self.heuristic))
        self.expansions = stats["states_expanded"]
        node = None
        for depth, state in enumerate(path or []):
            operator = _operator(node.state, state) if node else None
            node = InformedNode(self.goalState, state, node, operator, depth, self.heuristic)
        return node

    def showPath(self, node: InformedNode) -> None:
        """Print each operator and state from the start to `node`."""
        nodes = [node]
        while nodes[-1].parent is not None:
            nodes.append(nodes[-1].parent)
        for step in reversed(nodes):
            print(step.operator if step.parent else "Start", step.state, "", sep="\n")
        print(f"Goal reached in {node.depth} steps")


def _operator(before: ProblemState, after: ProblemState) -> str:
    for name, state in zip(before.operatorNames(), before.applyOperators(), strict=True):
        if not state.illegal() and state.equals(after):
            return name
    raise ValueError(f"astar's path has a step that no operator makes:\n{before}\nto\n{after}")
