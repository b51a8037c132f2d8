"""Finds the searches and the problem that a student names on the command line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from support.checks import Context
from support.checks.grading.assignment import Assignment
from support.checks.parts.searches import own_cases
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.causes import Charges
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import Algorithm, Run, perform
from support.distances import all_edges
from support.roads import romania


def algorithms(course: Assignment) -> dict[str, Algorithm]:
    found = (each for part in course.parts() for each in getattr(part, "algorithms", ()))
    return {each.label: each for each in found}


def checks_of(course: Assignment, search: str) -> tuple[str, list[SearchCheck]]:
    """Return the name of the part that has a search, and its checks on that search."""
    for name in course.modules:
        part = course.part(name)
        if any(each.name == search for each in getattr(part, "algorithms", ())):
            own = (check for check in part.checks if check.function in ("", search))
            return name, [check for check in own if isinstance(check, SearchCheck)]
    return "", []


def charges(context: Context, course: Assignment, run: Run) -> Charges:
    """Learn from the plain cases, as the grader does, whether a wrong path is wrong by habit."""
    _, checks = checks_of(course, run.algorithm.name)
    plain = []
    if checks and run.finished and "answer" in judge(run):
        student = context.student(run.algorithm.file)
        plain = perform(student, run.algorithm, checks[0].cases(["public"]))
    return Charges(checks, {each: judge(each) for each in plain})


def formulated(course: Assignment) -> dict[str, Callable[[Context], tuple[Case, str]]]:
    """Name each instance of a problem that the student formulates, as PART:NAME if two share it.

    Its function returns their space, and what is wrong with their heuristic on it.
    """
    parts: dict[str, Any] = {key: course.part(key) for key in course.modules}
    found = [(key, name) for key in parts for name in getattr(parts[key], "instances", dict)()]
    uses = Counter(name.lower() for _, name in found)
    return {
        (name if uses[name.lower()] == 1 else f"{key}:{name}").lower(): partial(
            parts[key].watched, name
        )
        for key, name in sorted(found)
    }


def maze_file(name: str, handout: Path) -> Path | None:
    """Look in the current folder, and then in the handout's."""
    return next((path for path in (Path(name), handout / name) if path.is_file()), None)


def find(name: str, course: Assignment) -> Case:
    cases = named_cases(course)
    for known in (cases, {key.lower(): case for key, case in cases.items()}):
        if case := known.get(name) or known.get(name.lower()):
            return case
    names = ", ".join([*formulated(course), *cases])
    raise ValueError(f"{name!r} is not a maze file, a board A to H, or a named case: {names}")


def named_cases(course: Assignment) -> dict[str, Case]:
    checks = [check for part in course.parts() for check in part.checks]
    cases = {case.name: case for check in checks for case in getattr(check, "named", ())}
    roads = romania()
    edges = all_edges(roads, limit=100)
    goals, h = frozenset(filter(roads.is_goal_state, edges)), {s: roads.heuristic(s) for s in edges}
    cases["romania"] = Case("romania", edges, roads.get_start_state(), goals, h)
    for name, settings in course.settings.items():
        if hasattr(course.part(name), "algorithms"):
            cases |= {case.name: case for case in map(own_cases.read, settings.cases)}
    return dict(sorted(cases.items()))
