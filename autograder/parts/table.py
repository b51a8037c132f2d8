"""The table, with the true range of every cell."""

from dataclasses import replace

from autograder.parts.puzzle import oracle
from support.boards import BOARDS, GOAL, as_board
from support.checks.part import Context, Verdict
from support.checks.parts import table

HEURISTICS = {"A*(tiles)": oracle.misplaced, "A*(dist)": oracle.manhattan}


def true_range(board: str, column: str) -> tuple[int, int]:
    start, goal = as_board(BOARDS[board]), as_board(GOAL)
    if column in HEURISTICS:
        return oracle.astar_range(start, goal, HEURISTICS[column])
    steps, bfs = oracle.steps_and_bfs_range(start, goal)
    return (steps, steps) if column == "Steps" else bfs


def grade(context: Context) -> list[Verdict]:
    return table.judge(context, true_range)


PART = replace(table.PART, grade=grade)
