"""The maze on which a student runs the weight experiment."""

from support.checks.parts.questions.variant import variant_of
from support.grids import Cell
from support.maze import Maze
from support.maze_files import read_drawing


class WeightedMaze(Maze):
    weight: float = 1

    def heuristic(self, state: Cell) -> float:
        return self.weight * super().heuristic(state)


def weighted_maze(student: str, weight: float) -> Maze:
    """Return the maze of that email address, with its heuristic multiplied by `weight`."""
    maze = WeightedMaze(*read_drawing(variant_of(student).maze))
    maze.weight = weight
    return maze
