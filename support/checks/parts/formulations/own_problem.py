"""A course's own problem to formulate. Its figures come from the course's solution."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from support.checks import Context, Verdict
from support.checks.part import Table
from support.checks.parts.formulations import estimates, modelling
from support.checks.parts.formulations.part import FormulationPart, heuristic_check, states_check
from support.checks.parts.formulations.space import Instance, Space, explore

# Of one instance. A wrong space of twice this size still fits in a worker's reply.
MOST_STATES, MOST_MOVES = 3_000, 15_000


def problem_part(
    file: str, name: str, instances: Mapping[str, Any], *, heuristic: bool = True
) -> OwnProblemPart:
    """Declare a part in which students write the SearchProblem `name` in `file`.

    `instances` maps each instance's name to its argument, or to a tuple of several.
    """
    if not instances:
        raise ValueError("give at least one instance")
    return OwnProblem(file, name, heuristic, _read(file, name, instances)).part()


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
    file: str
    name: str
    has_heuristic: bool
    public: dict[str, Instance]
    unseen: dict[str, Instance] = field(default_factory=dict)

    def part(self) -> OwnProblemPart:
        checks = [states_check(self.name, 2), heuristic_check(self.name, 1)]
        return OwnProblemPart(
            file=self.file,
            checks=checks if self.has_heuristic else checks[:1],
            grade=self.grade,
            cases_from_solution=self.cases,
            instances=lambda: self.public,
            problem=self,
            local_note=f"The grader may also try your {self.name} on other instances.",
        )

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
