"""Sokoban, for you to formulate as a SearchProblem."""

from support import SearchProblem


def squares(level, marks):
    """Return the (row, column) of each square of `level` that shows one of `marks`."""
    rows = enumerate(level.splitlines())
    return {(r, c) for r, row in rows for c, mark in enumerate(row) if mark in marks}


class Sokoban(SearchProblem):
    """Push every box onto a goal. There are as many of each, and any box fits any goal.

    `level` is a text with a line for each row: @ is you, $ a box, G a goal, . the floor and # a
    wall. All that lies outside it is wall too.

    A move goes one square up, down, left or right, and costs 1. Walking into a box pushes it one
    square on, which is allowed unless a wall or another box is there. List every legal move, even
    after the level is solved or can no longer be.
    """

    def __init__(self, level):
        # BEGIN SOLUTION
        self.floor, self.goals = squares(level, "@$G."), squares(level, "G")
        [player] = squares(level, "@")
        self.start = player, tuple(sorted(squares(level, "$")))
        # END SOLUTION

    def get_start_state(self):
        # BEGIN SOLUTION
        return self.start
        # END SOLUTION

    def is_goal_state(self, state):
        # BEGIN SOLUTION
        return set(state[1]) == self.goals
        # END SOLUTION

    def get_successors(self, state):
        # BEGIN SOLUTION
        (row, column), boxes = state
        successors = {}
        for down, right in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            step, beyond = (row + down, column + right), (row + 2 * down, column + 2 * right)
            if step in boxes:
                if beyond in self.floor and beyond not in boxes:
                    pushed = sorted(beyond if box == step else box for box in boxes)
                    successors[step, tuple(pushed)] = 1
            elif step in self.floor:
                successors[step, boxes] = 1
        return successors
        # END SOLUTION

    def heuristic(self, state):
        # BEGIN SOLUTION
        return sum(min(abs(r - y) + abs(c - x) for y, x in self.goals) for r, c in state[1])
        # END SOLUTION
