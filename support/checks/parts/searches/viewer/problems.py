"""The searches and the problems that the viewer knows, and the run of one on the other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from support.checks import Context
from support.checks.grading.assignment import Assignment
from support.checks.parts.searches import own_cases
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.causes import Charges
from support.checks.parts.searches.checks import SearchCheck
from support.checks.parts.searches.rules import judge
from support.checks.parts.searches.run import Algorithm, Run, perform, read_run
from support.checks.parts.searches.task import SEARCH
from support.checks.parts.searches.viewer import puzzle
from support.checks.parts.searches.viewer.playback import Playback
from support.checks.parts.searches.viewer.program import Call
from support.distances import all_edges
from support.roads import romania


@dataclass(frozen=True)
class Subject:
    """The problem to watch: a case, or else a board."""

    case: Case | None = None
    board: str = ""
    may_be_long: bool = True  # False for the checks' own cases, which are known to be small
    heuristic_flaw: str = ""  # in a problem that the student formulates
    # For a case that `check` found:
    search: str = ""  # the label of the one that failed on it
    earlier: Sequence[Any] = ()  # the inputs of the calls that it has to follow
    name: str = ""  # that it had there

    def choose(self, label: str) -> tuple[Algorithm, str]:
        """Split a label such as astar:h0 into the search and the heuristic to give it."""
        name, _, heuristic = label.rpartition(":")
        if heuristic not in puzzle.HEURISTICS:
            name, heuristic = label, ""
        if name not in (known := algorithms()):
            raise ValueError(f"there is no search {label!r}: choose from {', '.join(known)}")
        if heuristic == "tiles" and not self.board:
            raise ValueError(f"{label} needs a board from A to H")
        return known[name], heuristic

    def run(self, context: Context, label: str) -> tuple[Playback, Call]:
        """Run a search and judge it. The call can be made again, to see the program at work."""
        algorithm, heuristic = self.choose(label)
        if self.case is None:
            run, call = puzzle.solve(context, algorithm, self.board, heuristic)
        else:
            case = replace(self.case, h={}) if heuristic == "h0" else self.case
            given, scale = algorithm.input_for(case), case.time_scale
            earlier = self.earlier if algorithm.label == self.search else ()
            call = Call(context.student(algorithm.file), SEARCH, given, scale, earlier)
            run = read_run(algorithm, case, call.outcome())
        playback = Playback(label, run, charges(context, run), self.may_be_long)
        if self.board:
            playback.remarks = [*puzzle.faults(run)]
            playback.hides_best = "table" in Assignment.load().points
        elif self.heuristic_flaw and heuristic != "h0" and "h" in playback.start:
            playback.remarks = [self.heuristic_flaw]
        return playback, call


def algorithms() -> dict[str, Algorithm]:
    found = (each for part in Assignment.load().parts() for each in getattr(part, "algorithms", ()))
    return {each.label: each for each in found}


def part_with(search: str) -> str:
    """Return the name of the part that has a search, if any has."""
    course = Assignment.load()
    for name in course.modules:
        if any(each.name == search for each in getattr(course.part(name), "algorithms", ())):
            return name
    return ""


def checks_on(search: str) -> list[SearchCheck]:
    checks = Assignment.load().part(part_with(search)).checks
    return [c for c in checks if isinstance(c, SearchCheck) and c.function in ("", search)]


def charges(context: Context, run: Run) -> Charges:
    """Run the simplest cases too, as the grader does, to see if every path has the wrong form."""
    checks, simplest = checks_on(run.algorithm.name), []
    if checks and run.finished and "answer" in judge(run):
        student = context.student(run.algorithm.file)
        simplest = perform(student, run.algorithm, checks[0].cases(["public"]))
    return Charges(checks, {each: judge(each) for each in simplest})


def formulated() -> dict[str, Callable[[Context], tuple[Case, str]]]:
    """Name each instance of a problem that the student formulates, as PART:NAME if two share it.

    Its function returns their space, and what is wrong with their heuristic on it.
    """
    course = Assignment.load()
    parts: dict[str, Any] = {key: course.part(key) for key in course.modules}
    found = [(key, name) for key in parts for name in getattr(parts[key], "instances", dict)()]
    uses = Counter(name.lower() for _, name in found)
    named: dict[str, Callable[[Context], tuple[Case, str]]] = {}
    for key, name in sorted(found):
        label = name if uses[name.lower()] == 1 else f"{key}:{name}"
        named[label.lower()] = partial(parts[key].watched, name)
    return named


def named_cases() -> dict[str, Case]:
    course = Assignment.load()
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
