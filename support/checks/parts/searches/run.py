"""A search that students write, and one call of it: what it asked, and what it returned."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import Any

from support.checks.parts.searches import replay
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.replay import Replay
from support.checks.parts.searches.task import SEARCH
from support.checks.student import Outcome, StudentCode
from support.checks.text import printable
from support.checks.trouble import Trouble
from support.problem import STATISTICS


@dataclass(frozen=True)
class Algorithm:
    """A function that the student writes, and the promises it makes."""

    name: str
    file: str
    replay: Callable[[Case], Replay]
    measure: str | None = None  # what its path has least of: "steps" or "cost"
    slack: float = 1  # the path may be this many times the least
    stack: bool = False  # whether it may report its depth as the size of its frontier
    arguments: tuple[Any, ...] = ()  # passed after the problem
    patience: int = 1  # multiplies the number of calls that it is allowed

    @property
    def label(self) -> str:
        return ":".join([self.name, *map(str, self.arguments)])

    @property
    def call(self) -> dict[str, Any]:
        """What a worker needs in order to call it."""
        function = self.file.removesuffix(".py"), self.name
        return {"function": function, "arguments": self.arguments, "patience": self.patience}

    def input_for(self, case: Case) -> dict[str, Any]:
        """Return the input of the task SEARCH."""
        return self.call | {"case": case.to_json()}


# The searches of the homework. They are all here, since a handout lacks the parts that are off.
BFS = Algorithm("bfs", "search.py", replay.breadth_first, "steps")
DFS = Algorithm("dfs", "search.py", replay.DepthFirst, stack=True)
ASTAR = Algorithm("astar", "search.py", replay.a_star, "cost")
UCS = Algorithm("ucs", "more_search.py", partial(replay.Weighted, 0), "cost")
GREEDY = Algorithm("greedy", "more_search.py", replay.Greedy)
IDA_STAR = Algorithm(
    "ida_star", "more_search.py", replay.Deepening, "cost", stack=True, patience=50
)
HOMEWORK = (BFS, DFS, ASTAR, UCS, GREEDY, IDA_STAR)


@dataclass(frozen=True)
class Foreign:
    """Something in a path that is not a state."""

    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Run:
    algorithm: Algorithm
    case: Case
    asked: list[Any] = field(default_factory=list)  # every call of get_successors
    found: dict[Any, int] = field(default_factory=dict)  # goal -> calls made when it was recognised
    path: list[Any] | None = None
    stats: dict[str, float | str] = field(default_factory=dict)
    comparisons: int = 0
    peeked: str | None = None  # an attribute it read that a SearchProblem does not promise
    through: Sequence[str] = ()  # the functions of one argument that led to its first expansion
    tested: bool = False  # whether it called is_goal_state at all
    alone: bool = False  # whether it returned a path with no statistics beside it
    not_a_pair: str | None = None
    not_a_path: str | None = None
    trouble: Trouble | None = None
    printed: str = ""
    after: tuple[Case, ...] = ()  # the earlier calls in its process, if they are to blame

    @cached_property
    def calls(self) -> list[int]:
        """The positions in `asked` that are expansions.

        Asking again at once is not one, and nor is asking about the path after finding it.
        """
        end = len(self.asked)
        if self.path and end > self.found.get(self.path[-1], end):
            on_path = set(self.path)
            first = {state: index for index, state in reversed(list(enumerate(self.asked)))}
            while end > self.found[self.path[-1]] and (state := self.asked[end - 1]) in on_path:
                if first[state] == end - 1 and state != self.path[-1]:
                    break
                end -= 1
        return [i for i in range(end) if i == 0 or self.asked[i] != self.asked[i - 1]]

    @cached_property
    def expansions(self) -> list[Any]:
        return [self.asked[index] for index in self.calls]

    @property
    def repeats(self) -> bool:
        """Whether some state was expanded more than once."""
        return len(set(self.expansions)) < len(self.expansions)

    @cached_property
    def generated(self) -> list[Any]:
        """The start and each successor that it was given, in order."""
        successors = (successor for state in self.asked for successor in self.case.edges[state])
        return list(dict.fromkeys((self.case.start, *successors)))

    @cached_property
    def finished(self) -> bool:
        """Whether it got to a goal or tried everything, whatever it then returned."""
        if not self.case.solvable:
            return set(self.case.steps_to) <= set(self.asked)
        return not self.found.keys().isdisjoint(self.generated)

    @cached_property
    def left_waiting(self) -> list[Any]:
        """The states that it reached and never expanded."""
        asked = set(self.asked)
        return [state for state in self.generated if state not in asked]

    def replayed(self, steps: int | None = None) -> Replay:
        """Return the state of the search after that many expansions, or after all."""
        return self.algorithm.replay(self.case).after(self.expansions[:steps])

    def length(self, path: Sequence[Any]) -> float:
        """Measure a valid path as the algorithm does."""
        return len(path) - 1 if self.algorithm.measure == "steps" else self.case.cost(path)

    def saved(self) -> str:
        """Write the search and the case as a literal, which unlike JSON keeps any key as it is."""
        case = {each.name: getattr(self.case, each.name) for each in fields(self.case)}
        return ascii((self.algorithm.label, case | {"goals": list(self.case.goals)}))


def read_saved(text: str) -> tuple[str, Case]:
    """Return the label of the search, and the case."""
    try:
        label, case = ast.literal_eval(text)
        return label, Case(**case | {"goals": frozenset(case["goals"])})
    except (SyntaxError, ValueError, TypeError, KeyError):
        raise ValueError("the last failure cannot be read. Run python lab.py check") from None


def perform(
    student: StudentCode, algorithm: Algorithm, cases: Sequence[Case], apart: bool = False
) -> list[Run]:
    """Run the student's search on `cases`. The list ends early if it keeps going wrong."""
    return list(performing(student, algorithm, cases, apart))


def performing(
    student: StudentCode, algorithm: Algorithm, cases: Sequence[Case], apart: bool = False
) -> Iterator[Run]:
    scales = [case.time_scale for case in cases]
    inputs = [algorithm.input_for(case) for case in cases]
    for outcome, case in zip(student.stream(SEARCH, inputs, scales, apart), cases, strict=False):
        yield read_run(algorithm, case, outcome)


def read_run(algorithm: Algorithm, case: Case, outcome: Outcome) -> Run:
    seen, states = outcome.seen, case.states
    asked, found, path = (seen[key] or [] for key in ("asked", "found", "path"))
    numbers = [*asked, *found, *(item for item in path if isinstance(item, int))]
    if numbers and not 0 <= min(numbers) <= max(numbers) < len(states):
        return Run(algorithm, case, trouble=Trouble("garbled", "it named an unknown state"))
    path = [states[item] if isinstance(item, int) else Foreign(_text(item)) for item in path]
    times = [max(0, time) for time in seen["found_after"] or []]
    stats = {key: (seen["stats"] or {}).get(key) for key in STATISTICS}
    return Run(
        algorithm,
        case,
        asked=[states[number] for number in asked],
        found=dict(zip((states[number] for number in found), times, strict=False)),
        path=None if seen["path"] is None else path,
        stats={key: _text(value) for key, value in stats.items() if value is not None},
        comparisons=seen["comparisons"] or 0,
        peeked=_text(seen["peeked"]),
        through=seen["through"] or (),
        tested=bool(seen["tested"]),
        alone=bool(seen["alone"]),
        not_a_pair=_text(seen["not_a_pair"]),
        not_a_path=_text(seen["not_a_path"]),
        trouble=outcome.trouble,
        printed=outcome.printed,
    )


def _text(value: Any) -> Any:
    return printable(value, 120) if isinstance(value, str) else value
