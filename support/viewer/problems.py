"""Finds the problem that a student names on the command line."""

from __future__ import annotations

from pathlib import Path

from support.checks.parts.searches.case import Case
from support.checks.parts.searches.maze_case import maze_case
from support.course import Course
from support.distances import all_edges
from support.roads import romania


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
    checks = [check for part in course.parts() for check in part.checks]
    cases = {case.name: case for check in checks for case in getattr(check, "named", ())}
    roads = romania()
    edges = all_edges(roads, limit=100)
    goals, h = frozenset(filter(roads.is_goal_state, edges)), {s: roads.heuristic(s) for s in edges}
    cases["romania"] = Case("romania", edges, roads.get_start_state(), goals, h)
    return dict(sorted(cases.items()))
