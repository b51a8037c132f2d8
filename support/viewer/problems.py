"""Finds the problem that a student names on the command line."""

from __future__ import annotations

from pathlib import Path

from support.checks.searches.case import Case
from support.course import Course
from support.distances import all_edges
from support.roads import romania

MOST_CELLS = 100_000


def find(name: str, course: Course) -> Case:
    cases = named_cases(course)
    if name.lower() in cases:
        return cases[name.lower()]
    if not Path(name).is_file():
        raise ValueError(
            f"{name!r} is not a maze file, a board A to H, or a named case: {', '.join(cases)}"
        )
    return maze_case(name)


def named_cases(course: Course) -> dict[str, Case]:
    checks = [check for part in course.parts() for check in part.CHECKS]
    cases = {case.name: case for check in checks for case in getattr(check, "named", ())}
    roads = romania()
    edges = all_edges(roads, limit=100)
    goals, h = frozenset(filter(roads.is_goal_state, edges)), {s: roads.heuristic(s) for s in edges}
    cases["romania"] = Case("romania", edges, roads.get_start_state(), goals, h)
    return dict(sorted(cases.items()))


def maze_case(path: str) -> Case:
    from support.maze import Maze

    maze = Maze.load(path)
    if maze.grid.size > MOST_CELLS:
        raise ValueError(f"{path} has {maze.grid.size:,} cells, and the limit is {MOST_CELLS:,}")
    return Case.of_maze(Path(path).name, maze.grid.tolist(), maze.start, maze.goals, maze.diagonal)
