"""A student's state space, and the figures about it that no representation changes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, repeat
from typing import Any, NamedTuple

from support.checks import Probe, Verdict
from support.checks.parts.formulations.mistakes import BY_ID, estimates, returns_moves
from support.checks.parts.formulations.task import EXPLORE, Extra, frozen
from support.checks.parts.searches.case import Case
from support.checks.student import Outcome, StudentCode
from support.checks.text import paragraph, printable
from support.checks.trouble import Place, Trouble

FILE = "formulations.py"
LARGEST_PROBE = 200  # states
TRACED_STATES = 12  # that are listed in order to find the lines of a mistake
MOST_SHOWN = 12  # states of a path
LONGEST_STATE = 600  # characters, which is enough for a set of eight situations


class Kind(NamedTuple):
    """What can be said of a state without knowing how it is written."""

    depth: int
    moves: int  # to other states
    cost: float  # of the cheapest way to it
    goal: bool


class Kinds(Counter[Kind]):
    """How many states there are of each kind."""

    @property
    def optimum(self) -> tuple[float, float]:
        """The least cost of a goal, and the least depth at that cost."""
        return min(((k.cost, k.depth) for k in self if k.goal), default=(math.inf, math.inf))


@dataclass(frozen=True)
class Instance:
    """One problem with its parameters, and how many states of each kind it has."""

    name: str
    arguments: list[Any]
    census: list[list[Any]] = field(default_factory=list)  # rows of [*kind, count]
    floor: list[list[float]] = field(default_factory=list)  # at each depth, the least h's, sorted
    parameters: list[str] = field(default_factory=list)  # the names of the arguments
    own_file: str = ""  # for a course's own problem, which gets its arguments just as they are

    @property
    def file(self) -> str:
        return self.own_file or FILE

    def is_our(self, name: str) -> bool:
        return self.name == name and not self.own_file

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds({Kind(*row[:-1]): row[-1] for row in self.census})

    @property
    def drawn(self) -> list[str]:
        """The arguments that are a maze, or a text of several lines."""
        return [text.strip("\n") for text in filter(self._is_drawn, self.arguments)]

    @property
    def title(self) -> str:
        """The call, with the name of each parameter if we know it."""
        arguments = self.arguments if self.own_file else frozen(self.arguments)
        word = "text" if self.own_file else "maze"
        names = chain((f"{name}=" for name in self.parameters), repeat(""))
        pairs = zip(names, arguments, strict=False)
        listed = (word if self._is_drawn(x) else f"{name}{x!r}" for name, x in pairs)
        return f"{self.name}({', '.join(listed)})"

    def _is_drawn(self, argument: Any) -> bool:
        return isinstance(argument, str) and ("\n" in argument or not self.own_file)


@dataclass(frozen=True, eq=False)
class Space(Case):
    """States are numbers. The first `len(names)` were explored, and the rest only reached."""

    names: Sequence[str] = ()
    views: dict[str, list[int]] = field(default_factory=dict)  # see task.views

    @classmethod
    def read(cls, seen: dict[str, Any]) -> Space | None:
        """Return None if the worker's lists do not describe a graph."""
        size, targets, costs = len(seen["names"]), seen["targets"], seen["costs"]
        if not size or len(targets) != size or [*map(len, targets)] != [*map(len, costs)]:
            return None
        edges = {s: dict(zip(targets[s], costs[s], strict=True)) for s in range(size)}
        edges |= {target: {} for out in targets for target in out if target not in edges}
        views = {view["name"]: view["same"] for view in seen["views"]}
        h, goals = dict(enumerate(seen["h"])), frozenset(seen["goals"])
        space = cls("", edges, 0, goals, h, names=seen["names"], views=views)
        if min(space.costs, default=0) < 0 or not space.steps_to.keys() >= {*range(size), *goals}:
            return None
        views_fit = all(len(same) == size and set(same) <= edges.keys() for same in views.values())
        return space if views_fit else None

    @cached_property
    def horizon(self) -> float:
        """The least depth at which some state was not explored."""
        beyond = (depth for s, depth in self.steps_to.items() if not 0 <= s < len(self.names))
        return min(beyond, default=math.inf)

    @cached_property
    def kind(self) -> dict[int, Kind]:
        kinds = {}
        for state, depth in self.steps_to.items():
            if depth < self.horizon:
                moves, cost = len(self.edges[state].keys() - {state}), round(self.cost_to[state], 6)
                kinds[state] = Kind(int(depth), moves, cost, state in self.goals)
        return kinds

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds(self.kind.values())

    @property
    def census(self) -> list[list[Any]]:
        return [[*kind, count] for kind, count in sorted(self.kinds.items())]

    def merged(self, view: str) -> Space:
        """Return the space that is left when the states that `view` cannot tell apart are one."""
        same = dict(enumerate(self.views[view]))
        edges: dict[Any, dict[Any, float]] = {state: {} for state in self.edges}
        for state, out in self.edges.items():
            if same.get(state) == state:
                edges[state] = {same.get(target, target): cost for target, cost in out.items()}
        return Space("", edges, 0, self.goals, names=self.names)

    def show(self, state: int) -> str:
        is_explored = 0 <= state < len(self.names)
        return printable(self.names[state], LONGEST_STATE) if is_explored else "..."

    def path_to(self, state: int, measure: str) -> list[int]:
        return Case("", self.edges, 0, frozenset([state])).best_path(measure)

    def witness(self, state: int, measure: str = "steps") -> str:
        """Show a best way from the start to `state`, in the student's own states."""
        lines = [f"  {self.show(step)}" for step in self.path_to(state, measure)]
        if len(lines) > MOST_SHOWN:
            lines[2 : 4 - MOST_SHOWN] = [f"  ... {len(lines) + 2 - MOST_SHOWN} more ..."]
        return "\n".join(["Your states, from the start:", *lines])


def explore(
    student: StudentCode, answers: Sequence[Instance], extra: Extra, limit: int = 0
) -> Iterator[tuple[Instance, Space | Verdict]]:
    """Yield the student's space for each answer, or the verdict on what prevented that.

    Without a `limit` on the states, it goes well past the number that there should be.
    """
    inputs = [_given(each, extra, limit or 1000 + 2 * each.kinds.total()) for each in answers]
    outcomes = student.run(EXPLORE, inputs, scale=15)
    for answer, outcome in zip(answers, outcomes, strict=False):
        if outcome.trouble:
            yield answer, replace(_troubled(answer, outcome.trouble), printed=outcome.printed)
        else:
            garbled = Trouble("garbled", "it was not a list of states")
            yield answer, Space.read(outcome.seen) or Verdict.troubled(garbled)


def _given(answer: Instance, extra: Extra, limit: int) -> dict[str, Any]:
    return {
        "module": answer.file.removesuffix(".py"),
        "name": answer.name,
        "arguments": ascii(answer.arguments),  # JSON would lose tuples, sets and keys
        "is_ours": not answer.own_file,
        "extra": extra,
        "limit": limit,
    }


def with_probe(
    verdict: Verdict, answer: Instance, extra: Extra, is_right: Callable[[Instance, Space], object]
) -> Verdict:
    """Let a slip be sought on `answer`, if there is code to edit and the space is small."""
    size = answer.kinds.total()
    if not verdict.repairable or size > LARGEST_PROBE:
        return replace(verdict, repairable=False)

    def passes(outcomes: list[Outcome]) -> bool:
        return bool((space := Space.read(outcomes[0].seen)) and is_right(answer, space))

    given = _given(answer, extra, 2 * size + 10)
    return replace(verdict, probes=(Probe(EXPLORE, [given], passes, 5_000 + 500 * size),))


def _troubled(answer: Instance, trouble: Trouble) -> Verdict:
    if "unhashable type" in trouble.detail:
        shown = paragraph(f"Python says: {trouble.detail}")
        return replace(failure(answer, "unhashable-state", shown), trouble=trouble)
    about_case = trouble.kind in ("error", "timeout", "recursion", "wrong-type")
    verdict = Verdict.troubled(trouble, "\n\n".join([answer.title, *answer.drawn]) * about_case)
    if trouble.detail.startswith("get_successors("):  # it did not return a dict
        return replace(verdict, suspect=partial(_located, returns_moves, answer))
    return verdict


def failure(answer: Instance, diagnosis: str, *shown: str, question: str = "") -> Verdict:
    """Its hint names the instance, since a summary shows nothing else of it."""
    mistake = BY_ID[diagnosis]
    hint = f"In {answer.title}: {mistake.hint[0].lower()}{mistake.hint[1:]}"
    named = replace(mistake, hint=hint, question=question or mistake.question)
    text = "\n\n".join([answer.title, *answer.drawn, *shown])
    suspect = mistake.located_by and partial(_located, mistake.located_by, answer)
    return replace(Verdict.of(named, text), suspect=suspect, cause=(answer.name, diagnosis))


def _located(
    locate: Callable[[Any], Sequence[Place]], answer: Instance, tracing: Any
) -> Sequence[Place]:
    extra: Extra = "h" if locate is estimates else None
    return locate(tracing.run(EXPLORE, [_given(answer, extra, TRACED_STATES)]))
