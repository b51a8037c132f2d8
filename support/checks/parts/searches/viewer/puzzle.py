"""Records a search on the student's own eight puzzle, and holds it against the true moves."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from support import grids
from support.audit import TOLERANCE
from support.boards import BOARDS, GOAL, as_board
from support.checks import Context, Task
from support.checks.parts.puzzle import FILE
from support.checks.parts.puzzle import task as puzzle_tasks
from support.checks.parts.searches.case import Case
from support.checks.parts.searches.run import Algorithm, Run, read_run
from support.checks.parts.searches.task import SEEN, RecordedProblem, plain_result
from support.checks.parts.searches.viewer.program import Call
from support.checks.worker import importing, watchdog
from support.states import ProblemState, StateProblem

HEURISTICS = ("h0", "tiles")
MOST_CALLS = 20_000  # not counting those that ask about the same board again straight away
MOST_MOVES = 31  # that any board needs, if it can be solved at all
RECORD = SEEN | {"boards": [str], "targets": [[int]], "h": [float]}


class ListedPuzzle(StateProblem):
    """Lists in `seen` each board that a search meets, with its moves and its estimate."""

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
                self.seen.setdefault(key, []).append(value)
            self.numbers[state] = self.by_digits[digits] = len(self.by_digits)
        return self.by_digits[digits]

    def get_successors(self, state: ProblemState) -> dict[Any, float]:
        watchdog.progress()
        number, successors = self.number(state), super().get_successors(state)
        self.seen["targets"][number] = [self.number(successor) for successor in successors]
        return successors


def _limit(calls: int, repeats: int) -> str | None:
    expansions = calls - repeats
    is_stuck = repeats >= 1_000 + 4 * expansions  # more than one call for each move
    return f"{calls:,} expansions" if expansions >= MOST_CALLS or is_stuck else None


def task(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Runs in the worker."""
    seen.update(comparisons=0)
    search, puzzle = importing.need(*given["function"]), ListedPuzzle(given, seen)
    problem = RecordedProblem(puzzle, puzzle.number, _limit, seen)
    seen.update(plain_result(search(problem, *given["arguments"]), puzzle.numbers))


@dataclass(frozen=True, eq=False)
class BoardCase(Case):
    """The boards that one run met. What is best comes from the true puzzle, not from those few."""

    solution: tuple[str, ...] = ()
    solvable = True
    is_tree = False

    @property
    def steps_to(self) -> dict[Any, float]:
        return {board: moves for moves, board in enumerate(self.solution)}

    cost_to = steps_to

    def best_path(self, measure: str) -> list[Any]:
        return list(self.solution)


def _neighbours(board: str) -> set[str]:
    squares = grids.moves([[1] * 3] * 3, divmod(board.index("0"), 3), diagonal=False)
    tiles = (board[3 * row + column] for row, column in squares)
    return {board.translate(str.maketrans(f"0{tile}", f"{tile}0")) for tile in tiles}


@lru_cache(maxsize=1)
def true_solution(start: str, goal: str) -> tuple[str, ...]:
    """Grow rings of boards around both ends until they touch, and read a path off the rings.

    The result is empty if there is no path.
    """
    near, far = [set(), {start}], [set(), {goal}]
    while not (touching := near[-1] & far[-1]):
        if len(near[2:] + far[2:]) >= MOST_MOVES:
            return ()
        rings = min(near, far, key=len)
        rings.append(set[str]().union(*map(_neighbours, rings[-1])) - rings[-2])
    path = [min(touching)]
    for rings in (near, far):
        path.reverse()
        for ring in rings[-2:0:-1]:
            path.append(min(_neighbours(path[-1]) & ring))
    return tuple(path)


def faults(run: Run) -> Iterator[str]:
    """Say where the student's puzzle, and not their search, is what went wrong."""
    advice, solution = "Run python lab.py check puzzle.", run.case.best_path("steps")
    for board in dict.fromkeys(run.asked[:-1] if run.trouble else run.asked):
        proper = sorted(board) == sorted(solution[0])
        if not proper or set(run.case.edges[board]) != _neighbours(board):
            yield f"Your EightPuzzle gives the wrong moves for the board {board}. {advice}"
            break
    uses_h = "h" in run.replayed(0).scores(run.case.start)
    for moves, board in enumerate(reversed(solution)):
        if uses_h and (h := run.case.h.get(board, 0)) > moves + TOLERANCE:
            yield f"Your heuristic overestimates: it says {h:g} for the board {board}. {advice}"
            break


def solve(context: Context, algorithm: Algorithm, name: str, heuristic: str) -> tuple[Run, Call]:
    """Run a search on a board, given as a letter or as digits. Its case is the boards it meets."""
    if FILE not in context.submission.files:
        raise ValueError(f"a board needs your {FILE}, and there is none")
    start, goal = as_board(BOARDS[name]) if name in BOARDS else name, as_board(GOAL)
    given = algorithm.call | {"board": start, "goal": goal, "heuristic": heuristic}
    student = context.student(FILE).use(algorithm.file)
    call = Call(student, Task(task, RECORD), given, 60, untraced=[FILE])
    outcome, solution = call.outcome(), true_solution(start, goal)
    boards, targets, h = (outcome.seen[key] or [] for key in ("boards", "targets", "h"))
    edges: dict[str, dict[str, float]] = {
        board: {boards[target]: 1 for target in out}
        for board, out in zip(boards, targets, strict=False)
    }
    estimates = dict(zip(boards, h, strict=False))
    start = next(iter(edges), start)  # as the student's class keeps it
    edges |= {board: {} for board in (start, goal) if board not in edges}
    title, goals = f"board {name}", frozenset([goal])
    case = BoardCase(title, edges, start, goals, estimates, "board", solution=solution)
    return read_run(algorithm, case, outcome), call
