"""Records a search on the student's own eight puzzle, whose moves only their code knows."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from support.boards import BOARDS, GOAL, as_board
from support.checks.part import Context
from support.checks.parts.puzzle import tasks as puzzle_tasks
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.run import Algorithm, read_run
from support.checks.parts.searches.task import SEEN, plain_result
from support.checks.task import Task
from support.checks.worker import errors, importing, watchdog
from support.states import ProblemState, StateProblem
from support.viewer.trace import Trace

FILE = "eight_puzzle.py"
HEURISTICS = ("h0", "tiles")
MOST_CALLS = 20_000
RECORD = SEEN | {"boards": [str], "targets": [[int]], "h": [float], "cut": bool}


class RecordedPuzzle(StateProblem):
    def __init__(self, given: dict[str, Any], seen: dict[str, Any]) -> None:
        estimate = None if given["heuristic"] == "" else lambda state, goal: 0
        if given["heuristic"] == "tiles":
            estimate = importing.need("eight_puzzle", "tiles_out_of_place")
        start, goal = map(puzzle_tasks.board, (given["board"], given["goal"]))
        super().__init__(start, goal, estimate)
        self.seen, self.numbers, self.by_digits = seen, dict[Any, int](), dict[str, int]()
        self.number(self.get_start_state())

    def number(self, state: ProblemState) -> int:
        digits = puzzle_tasks.digits(state)
        if digits not in self.by_digits:
            estimate = 0.0
            with suppress(Exception):  # a search that needs the heuristic will find out itself
                estimate = float(self.heuristic(state))
            for key, value in (("boards", digits), ("targets", []), ("h", estimate)):
                self.seen[key].append(value)
            self.numbers[state] = self.by_digits[digits] = len(self.by_digits)
            watchdog.progress()
        return self.by_digits[digits]

    def is_goal_state(self, state: ProblemState) -> bool:
        found = super().is_goal_state(state)
        if found and not self.seen["found"]:
            self.seen.update(found=[self.number(state)], found_after=[len(self.seen["asked"])])
        return found

    def get_successors(self, state: ProblemState) -> dict[Any, float]:
        if len(self.seen["asked"]) >= MOST_CALLS:
            self.seen["cut"] = True
            raise errors.Stop("runaway", f"{MOST_CALLS:,} expansions")
        self.seen["asked"].append(number := self.number(state))
        successors = super().get_successors(state)
        self.seen["targets"][number] = [self.number(successor) for successor in successors]
        return successors


def task(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Runs in the worker."""
    seen.update({key: [] for key in ("asked", "found", "found_after", "boards", "targets", "h")})
    seen.update(comparisons=0, cut=False)
    search, problem = importing.need(*given["function"]), RecordedPuzzle(given, seen)
    seen.update(plain_result(search(problem, *given["arguments"]), problem.numbers))


def trace(context: Context, label: str, algorithm: Algorithm, name: str, heuristic: str) -> Trace:
    if FILE not in context.submission.files:
        raise ValueError(f"a board needs your {FILE}, and there is none")
    start, goal = as_board(BOARDS[name]), as_board(GOAL)
    given = algorithm.call | {"board": start, "goal": goal, "heuristic": heuristic}
    student = context.student(FILE).use(algorithm.file)
    [outcome] = student.run(Task(task, RECORD), [given], scale=60)
    boards, targets, h = (outcome.seen[key] or [] for key in ("boards", "targets", "h"))
    edges: dict[str, dict[str, float]] = {
        board: {boards[target]: 1 for target in out}
        for board, out in zip(boards, targets, strict=False)
    }
    estimates = dict(zip(boards, h, strict=False))
    start = next(iter(edges), start)  # as the student's class keeps it
    edges.setdefault(start, {})
    case = Case(f"board {name}", edges, start, frozenset([goal]), estimates, "board")
    return Trace(label, read_run(algorithm, case, outcome), cut=bool(outcome.seen["cut"]))
