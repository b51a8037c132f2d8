"""A part in which students formulate problems, be they our nine or a course's own."""

from __future__ import annotations

import ast
import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from support.checks import Check, Command, Context, Mistake, Part, Verdict
from support.checks.part import Table
from support.checks.parts.formulations import estimates, modelling
from support.checks.parts.formulations.mistakes import MISTAKES
from support.checks.parts.formulations.space import Instance, Space, explore
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.viewer import WATCH
from support.checks.text import counted, printable

MOST_WATCHED, LONGEST_NAME = 5_000, 1_000  # states, and the characters of each
# Of a course's own instance. A wrong space of twice this size still fits in a worker's reply.
MOST_STATES, MOST_MOVES = 3_000, 15_000


@dataclass(frozen=True, kw_only=True)
class FormulationPart(Part):
    instances: Callable[[], Mapping[str, Instance]]  # by the names that `lab.py watch` takes
    mistakes: Sequence[Mistake] | Mapping[str, str] = MISTAKES
    commands: Sequence[Command] = (WATCH,)  # which says so if there is no search

    def watched(self, title: str, context: Context) -> tuple[Case, str]:
        """Return the student's space as a case to watch, and any flaw of their heuristic on it."""
        instance = self.instances()[title]
        student, flaw = context.student(instance.file), ""
        [(_, space)] = explore(student, [instance], "h", MOST_WATCHED)
        if isinstance(space, Verdict):  # a search that needs no heuristic can still be watched
            flaw = f"Your heuristic did not work, so h = 0 here.\n{space.trouble or space.text}"
            [(_, space)] = explore(student, [instance], None, MOST_WATCHED)
        if isinstance(space, Verdict):
            raise ValueError(f"your {instance.name} cannot be searched yet.\n\n{space.text}")
        if space.horizon < math.inf:
            raise ValueError(
                f"your {instance.name} has far too many states on {title}. Run python lab.py check"
            )
        if verdict := estimates.unsound(instance, space):
            what = str(verdict.diagnosis).replace("-", " ")
            flaw = f"Your heuristic is {what} on this problem. Run python lab.py check."
        names = _distinct_names(space)
        edges = {names[s]: {names[t]: out[t] for t in out} for s, out in space.edges.items()}
        case = Case(
            title,
            edges,
            names[0],
            frozenset(names[goal] for goal in space.goals),
            {names[state]: estimate for state, estimate in space.h.items()},
            about=f"Your own {instance.name}, which has {counted(len(names), 'state')} here.",
        )
        return case, flaw


def _distinct_names(space: Space) -> list[str]:
    """Number the states that are unequal but look the same."""
    names = [printable(" ".join(name.splitlines()), LONGEST_NAME) for name in space.names]
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} #{state}" for state, name in enumerate(names)]


def states_check(name: str, weight: float) -> Check:
    return Check(f"{name} has the right states and moves", weight, id=name)


def heuristic_check(name: str, weight: float) -> Check:
    return Check(f"{name} has a consistent, useful heuristic", weight, id=f"{name}-heuristic")


def problem_part(
    file: str, name: str, instances: Mapping[str, Any], *, heuristic: bool = True
) -> OwnProblemPart:
    """Declare a part in which students write the SearchProblem `name` in `file`.

    `instances` maps each instance's name to its argument, or to a tuple of several.
    """
    if not instances:
        raise ValueError("give at least one instance")
    problem = OwnProblem(file, name, heuristic, _read(file, name, instances))
    checks = [states_check(name, 2), heuristic_check(name, 1)]
    return OwnProblemPart(
        file=file,
        checks=checks if heuristic else checks[:1],
        grade=problem.grade,
        cases_from_solution=problem.cases,
        instances=lambda: problem.public,
        problem=problem,
        local_note=f"The grader may also try your {name} on other instances.",
    )


@dataclass(frozen=True, kw_only=True)
class OwnProblemPart(FormulationPart):
    problem: OwnProblem

    def with_unseen(self, instances: Mapping[str, Any]) -> OwnProblemPart:
        """Return the part for unseen.py, which also tries these."""
        problem = self.problem
        unseen = _read(problem.file, problem.name, instances)
        if shared := unseen.keys() & problem.public.keys():
            raise ValueError(f"a public instance is also called {min(shared)!r}")
        problem = replace(problem, unseen=unseen)
        return replace(
            self, problem=problem, grade=problem.grade, cases_from_solution=problem.cases
        )


@dataclass(frozen=True, eq=False)
class OwnProblem:
    """A course's own problem. Its figures come from the course's solution."""

    file: str
    name: str
    has_heuristic: bool
    public: dict[str, Instance]
    unseen: dict[str, Instance] = field(default_factory=dict)

    def grade(self, context: Context) -> list[Verdict]:
        known, student = self.public | self.unseen, context.student(self.file)
        answers = [replace(known[c["name"]], census=c["census"]) for c in context.settings.cases]
        verdicts = [modelling.judge(student, answers)]
        return [*verdicts, estimates.judge(student, answers)] if self.has_heuristic else verdicts

    def cases(self, context: Context) -> list[Table]:
        """Take each instance's census from the solution, which must deserve full marks."""
        instances = self.public | self.unseen
        spaces = {name: _solved(context, name, each) for name, each in instances.items()}
        if not self.has_heuristic:
            if any(any(space.h.values()) for space in spaces.values()):
                raise ValueError(f"{self.name} has a heuristic, so take out heuristic=False")
        elif estimates.strength([(self.public[name], spaces[name]) for name in self.public]).failed:
            raise ValueError(
                f"the solution's {self.name} has no heuristic that saves A* work on a public "
                "instance. If students are to write none, give problem_part heuristic=False"
            )
        return [
            {"name": name, "public": name in self.public, "census": space.census}
            for name, space in spaces.items()
        ]


def _solved(context: Context, name: str, instance: Instance) -> Space:
    solution = context.student(instance.file)
    [(_, space)] = explore(solution, [instance], "h", MOST_STATES)
    if failures := [*solution.import_failures.values()]:
        raise ValueError(f"the solution cannot be imported:\n\n{failures[0]}")
    if isinstance(space, Verdict):
        raise _fails(name, space)
    if space.horizon < math.inf or sum(map(len, space.edges.values())) > MOST_MOVES:
        raise ValueError(
            f"the instance {name!r} has over {MOST_STATES:,} states or {MOST_MOVES:,} moves: "
            "make it smaller, or see that the solution's states hold nothing needless"
        )
    if verdict := estimates.unsound(instance, space):
        raise _fails(name, verdict)
    return space


def _fails(name: str, verdict: Verdict) -> ValueError:
    hint = f"{verdict.mistake.hint}\n\n" if verdict.mistake else ""
    return ValueError(f"the solution fails on the instance {name!r}:\n\n{hint}{verdict.text}")


def _read(file: str, problem: str, instances: Mapping[str, Any]) -> dict[str, Instance]:
    if not isinstance(instances, Mapping):
        raise TypeError("give the instances as a dict, from each one's name to its arguments")
    read = {}
    for name, given in instances.items():
        if not isinstance(name, str) or not re.fullmatch(r"(?!last$|fault\d+$)\w[\w-]*", name):
            raise ValueError(f"{name!r} cannot name an instance: use a word that watch can take")
        arguments = list(given) if isinstance(given, tuple) else [given]
        if not _is_plain(arguments):
            raise ValueError(
                f"the arguments of {name!r} may hold only finite numbers, strings, None, "
                "and lists, tuples, sets and dicts of those"
            )
        read[name] = Instance(problem, arguments, own_file=file)
    return read


def _is_plain(value: object) -> bool:
    with suppress(ValueError, SyntaxError):
        return bool(ast.literal_eval(ascii(value)) == value)
    return False
