"""The part `formulations`."""

from itertools import permutations, product
from pathlib import Path

import networkx
import pytest

from autograder.parts import formulations as staff
from solution import formulations as model
from support import Maze, audit_heuristic
from support.checks.parts import formulations as public
from support.distances import all_edges
from toolkit import failed, grade_part, solution

OTHER = (Path(__file__).parent / "submissions/correct_formulations.py").read_text()


def figures(problem):
    """Return (states, goals, fewest steps), worked out by networkx."""
    graph = networkx.DiGraph({s: list(out) for s, out in all_edges(problem, 10**5).items()})
    steps = networkx.shortest_path_length(graph, problem.get_start_state())
    goals = [steps[state] for state in steps if problem.is_goal_state(state)]
    return len(steps), len(goals), min(goals)


def test_the_solution_gives_the_textbook_figures():
    assert figures(model.WaterJugs()) == (14, 2, 6)
    assert figures(model.Hanoi(4)) == (81, 1, 15) and figures(model.Hanoi(3, 4))[0] == 4**3
    assert figures(model.RiverCrossing()) == (10, 1, 7)
    assert figures(model.Queens()) == (2057, 92, 8)
    assert max(figures(model.Pancakes(order)) for order in permutations(range(4))) == (24, 1, 4)
    starts = product(product((True, False), repeat=2), (0, 1))
    assert [figures(model.Vacuum(at, dirt))[2] for dirt, at in starts] == [3, 3, 1, 2, 2, 1, 0, 0]
    assert figures(model.SensorlessVacuum()) == (12, 2, 4)
    maze = Maze.from_text("S.G..")
    delivery, dots = model.PickupDelivery(maze, (0, 4)), model.EatAllDots(maze, [(0, 1), (0, 3)])
    assert figures(delivery) == (9, 1, 6) and delivery.heuristic(delivery.get_start_state()) == 6
    assert figures(dots)[2] == 3 and not audit_heuristic(delivery) + audit_heuristic(dots)


def test_the_stored_answers_are_up_to_date():
    assert public.public_answers() == staff.public_answers()


def grade(folder, text, seed=1):
    return grade_part(folder, "formulations", {"formulations.py": text}, seed)


def edited(*edits):
    return solution("formulations.py", *edits)


PICKS_UP = "{(there, carrying or there == self.pickup): steps[there] for there in steps}"
CORRECT = {
    "the solution": edited(),
    "other representations": OTHER,
    "picking up is a free move": edited(
        (
            PICKS_UP,
            "{(t, carrying): steps[t] for t in steps} | ({(cell, True): 0} if cell == self.pickup else {})",
        )
    ),
    "dots left as the heuristic": edited(
        ("max((manhattan(here, dot) for dot in left), default=0)", "len(left)")
    ),
}


@pytest.mark.slow_except("other representations")
@pytest.mark.parametrize("name", CORRECT)
def test_correct_formulations_get_full_marks(name, tmp_path):
    for seed in range(4):
        assert not failed(grade(tmp_path, CORRECT[name], seed))


COUNTING = """
class {0}({0}):
    def get_start_state(self): return super().get_start_state(), 0
    def is_goal_state(self, state): return super().is_goal_state(state[0])
    def get_successors(self, state):
        return {{(s, state[1] + 1): c for s, c in super().get_successors(state[0]).items()}}
"""
BOXED = """
class Box:
    def __init__(self, inner): self.inner = inner
class Hanoi(Hanoi):
    def get_start_state(self): return Box(super().get_start_state())
    def is_goal_state(self, state): return super().is_goal_state(state.inner)
    def get_successors(self, state):
        return {Box(s): c for s, c in super().get_successors(state.inner).items()}
"""
IN_ORDER_EATEN = """
class EatAllDots(EatAllDots):
    def get_start_state(self): return self.maze.start, ()
    def is_goal_state(self, state): return len(state[1]) == len(self.dots)
    def heuristic(self, state): return len(self.dots) - len(state[1])
    def get_successors(self, state):
        eat = lambda cell: state[1] + (cell,) * (cell in self.dots - set(state[1]))
        return {(cell, eat(cell)): c for cell, c in self.maze.get_successors(state[0]).items()}
"""
FAULTY = [
    ("WaterJugs", "state-holds-too-much", edited() + COUNTING.format("WaterJugs")),
    ("RiverCrossing", "state-holds-too-much", edited() + COUNTING.format("RiverCrossing")),
    ("Hanoi", "state-holds-too-much", edited() + BOXED),
    ("EatAllDots", "state-holds-too-much", edited() + IN_ORDER_EATEN),
    (
        "SensorlessVacuum",
        "state-holds-too-little",
        edited(
            (
                "frozenset((room, (a, b)) for room in (0, 1) for a in either for b in either)",
                "frozenset([(0, (True, True))])",
            )
        ),
    ),
    (
        "PickupDelivery",
        "state-holds-too-little",
        edited(("self.maze.start == self.pickup", "True")),
    ),
    ("WaterJugs", "missing-move", edited(("(0, b), (a, 0), ", "(0, b), "))),
    ("Pancakes", "missing-move", edited(("len(state) + 1", "len(state)"))),
    (
        "RiverCrossing",
        "missing-move",
        edited(("far = 1 - state[0]", "if all(state): return {}\n        far = 1 - state[0]")),
    ),
    ("RiverCrossing", "illegal-move", edited(("not in (fox, grain)", "!= fox"))),
    ("Hanoi", "illegal-move", edited(("state[: disc + 1]", "state[disc : disc + 1]"))),
    ("Queens", "illegal-move", edited(("(-1, 0, 1)", "(0, 1)"))),
    (
        "PickupDelivery",
        "too-many-states",
        edited(("carrying or there == self.pickup", "carrying != (there == self.pickup)")),
    ),
    ("Pancakes", "wrong-goal", edited(("== sorted(state)", "== list(range(1, len(state) + 1))"))),
    ("Hanoi", "wrong-goal", edited(("self.pegs - 1", "2"))),
    ("Queens", "wrong-cost", edited(("row): 0", "row): 1"))),
    ("PickupDelivery", "wrong-cost", edited(("steps[there]", "1"))),
    ("WaterJugs", "wrong-goal", edited(("state[0] == self.target", "self.target in state"))),
    ("Pancakes", "unhashable-state", edited(("tuple(order)", "list(order)"))),
    (
        "PickupDelivery",
        "not-admissible",
        edited(("cell if carrying else self.pickup", "self.pickup")),
    ),
    ("PickupDelivery", "weak-heuristic", edited(("cell if carrying else self.pickup", "cell"))),
    (
        "EatAllDots",
        "not-admissible",
        edited(
            (
                "max((manhattan(here, dot) for dot in left), default=0)",
                "sum(manhattan(here, dot) for dot in left)",
            )
        ),
    ),
    ("EatAllDots", "not-consistent", edited(("default=0)", "default=0) * (sum(here) % 2)"))),
    ("EatAllDots", "weak-heuristic", edited(("default=0)", "default=0) * 0"))),
    (
        "Hanoi",
        "timeout",
        edited(("return all(peg ==", "while True: pass\n        return all(peg ==")),
    ),
]


@pytest.mark.slow_except("WaterJugs-missing-move", "EatAllDots-not-admissible")
@pytest.mark.parametrize(
    ("name", "diagnosis", "text"), FAULTY, ids=[f"{a}-{b}" for a, b, _ in FAULTY]
)
def test_a_mistake_is_named_with_a_witness_and_costs_only_its_problem(
    name, diagnosis, text, tmp_path
):
    report = grade(tmp_path, text)
    first = min(report.faults, key=lambda fault: fault.position).finding
    assert first.diagnosis == diagnosis
    assert {entry.title.split()[0] for entry in failed(report)} == {name}
    if diagnosis not in ("unhashable-state", "weak-heuristic", "timeout", "wrong-cost"):
        assert "Your states, from the start:" in first.example


def test_an_unwritten_heuristic_costs_only_its_own_check(tmp_path):
    report = grade(
        tmp_path, edited(("via = cell if", "raise NotImplementedError\n        via = cell if"))
    )
    [entry] = failed(report)
    assert "heuristic" in entry.title and report.diagnoses == ["not-written"]
