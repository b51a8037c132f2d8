"""The list of questions: the name that each has in answers.py, and how its answer is fetched."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from support.checks import Check, Task
from support.checks.parts.questions.counterexamples import STRATEGIES
from support.checks.parts.questions.task import FUNCTION, GRAPH, TYPED

FILE = "answers.py"
RETURNS = "def ...: return a_number"
FOR_EACH = '{"h1": "yes", "h2": "no %s", ...}'
FOR_PAIRS = '{"h1 >= h2": "no %s", ...}'
BOUND_WEIGHTS, BOUND_COSTS = (1, 1.25, 1.5, 2, 3, 10), (0, 1, 7, 40, 418)  # to try cost_bound on


@dataclass(frozen=True)
class Question:
    name: str  # in answers.py, and the id of its check
    title: str
    weight: float
    form: str  # shows how to write the answer
    task: Task = TYPED  # that fetches the answer
    checks_itself: bool = False  # if not, only the grader can judge it
    varies: bool = True  # whether it depends on STUDENT
    arguments: tuple[tuple[float, ...], ...] = ()  # on which a function is tried

    @property
    def check(self) -> Check:
        return Check(f"{self.name} {self.title}", self.weight, id=self.name)


def _trace(name: str, title: str, weight: float = 1, form: str = '"S A B G"') -> Question:
    return Question(name, title, weight, form, checks_itself=True)


def _counterexample(name: str) -> Question:
    form = "DirectedGraph.from_edges(...)"
    return Question(name, "is a counterexample", 2, form, GRAPH, checks_itself=True, varies=False)


def _formula(name: str, title: str, weight: float, *sizes: Sequence[float]) -> Question:
    arguments = tuple(product(*sizes))
    return Question(name, title, weight, RETURNS, FUNCTION, varies=False, arguments=arguments)


SECTIONS = {
    "Traces": (
        _trace("bfs_trace", "is a legal BFS"),
        _trace("dfs_trace", "is a legal DFS"),
        _trace("ucs_trace", "is a legal UCS"),
        _trace("greedy_trace", "is a legal greedy search"),
        _trace("astar_trace", "is a legal A*, with g, h and f", 2, '"S 0 4 4, A 1 3 4, ..."'),
    ),
    "A vacuum cleaner without sensors": (
        Question("vacuum_trace", "follows the belief state", 1, '"1 2 3; 2 3; 4 7; 7; 8"'),
    ),
    "Counterexamples": tuple(map(_counterexample, STRATEGIES)),
    "Three heuristics on a graph": (
        Question("table_admissible", "is right, with witnesses", 1, FOR_EACH % "A"),
        Question("table_consistent", "is right, with witnesses", 1, FOR_EACH % "A B"),
        Question("table_dominates", "is right, with witnesses", 0.5, FOR_PAIRS % "A"),
    ),
    "Three heuristics for pick-up and delivery": (
        Question("delivery_admissible", "is right, with witnesses", 1, FOR_EACH % "B1"),
        Question("delivery_consistent", "is right, with witnesses", 1, FOR_EACH % "S0 A0"),
        Question("delivery_dominates", "is right, with witnesses", 0.5, FOR_PAIRS % "B1"),
    ),
    "Counting states": (
        _formula("hanoi_states", "counts the states", 1, range(1, 11), range(3, 8)),
        _formula("delivery_states", "counts the states", 1, (7, 12, 25, 48, 100), range(1, 7)),
        _formula("dots_states", "counts the states", 1, (12, 13, 25, 48, 100), range(1, 11)),
        _formula("sliding_boards", "counts the reachable boards", 1, range(2, 5), range(2, 6)),
    ),
    "True or false": (Question("true_or_false", "is right", 3, "{1: True, 2: False, ...}"),),
    "The weight experiment": (
        Question("weight_results", "fit a correct search", 1.5, "{0: (cost, expanded), 1: ...}"),
        Question("ucs_weight", "is the weight that gives UCS", 0.5, "weight", varies=False),
        Question("optimal_weights", "promise a cheapest path", 0.5, "[weight, ...]", varies=False),
        _formula(
            "cost_bound", "is the most that a weight can cost", 0.5, BOUND_WEIGHTS, BOUND_COSTS
        ),
    ),
}
QUESTIONS = tuple(question for section in SECTIONS.values() for question in section)
