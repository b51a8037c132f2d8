"""Has the student's own searches solve the boards, for the grader and for `lab.py table`."""

import time
from argparse import Namespace
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from support.boards import BOARDS, GOAL, as_board
from support.checks import Context, Task
from support.checks.parts import puzzle
from support.checks.parts.puzzle import task as puzzle_tasks
from support.checks.parts.searches.task import RecordedProblem
from support.checks.parts.table.reading import COLUMNS
from support.checks.student import Outcome, StudentCode
from support.checks.text import columns, paragraph
from support.checks.worker import errors, importing
from support.checks.worker.plain import plain_number
from support.states import ProblemState, StateProblem

FILE = "eight_puzzle.py"
MOST_EXPANSIONS = 100_000
MOVING = ("moves", "unchanged", "equality")  # ids of the puzzle's checks
SEARCHES = {
    "BFS": ("bfs", None),
    "A*(tiles)": ("astar", "tiles_out_of_place"),
    "A*(dist)": ("astar", "manhattan_distance"),
}


def _limit(calls: int, repeats: int) -> str | None:
    return f"{MOST_EXPANSIONS:,} expansions" if calls - repeats >= MOST_EXPANSIONS else None


def solve(given: dict[str, Any], seen: dict[str, Any]) -> None:
    """Runs in the worker: one of the student's searches on their own puzzle."""
    search = importing.need("search", given["search"])
    heuristic = given["heuristic"] and importing.need("eight_puzzle", given["heuristic"])
    states, record = dict[int, ProblemState](), dict[str, Any]()

    def number(state: ProblemState) -> int:
        return id(states.setdefault(id(state), state))  # keeping it, so that its id stays its own

    start, goal = map(puzzle_tasks.board, ends := (given["board"], given["goal"]))
    problem = RecordedProblem(StateProblem(start, goal, heuristic), number, _limit, record)
    began = time.perf_counter()
    result = search(problem)
    seen["seconds"] = time.perf_counter() - began
    try:
        path, stats = result
        solved = (puzzle_tasks.digits(path[0]), puzzle_tasks.digits(path[-1])) == ends
    except (TypeError, ValueError, LookupError, AttributeError):
        solved = False
    if not solved:
        raise errors.Stop("wrong-type", f"{given['search']} gave no path from board to goal")
    claim = plain_number(stats.get("states_expanded") if isinstance(stats, dict) else None)
    expanded = [states[key] for key, _ in groupby(record["asked"])]  # asking again at once is free
    counted = len(expanded)
    reported = counted if isinstance(claim, str) else int(claim)
    fewest = len(set(expanded)) if reported < counted else counted
    seen.update(steps=len(path) - 1, calls=len(record["asked"]))
    seen.update(reported=reported, counted=counted, fewest=fewest)


COUNTS = dict.fromkeys(("steps", "reported", "counted", "fewest", "calls"), int)
SOLVE = Task(solve, COUNTS | {"seconds": float})


def solver(context: Context, seed: int = 0) -> StudentCode:
    return context.student(FILE, seed).use("search.py")


def solve_boards(
    student: StudentCode, column: str, boards: Iterable[str], scale: float = 20
) -> dict[str, Outcome]:
    """Return the outcome for each board, up to the first that hangs."""
    search, heuristic = SEARCHES[column]
    call = {"search": search, "heuristic": heuristic, "goal": as_board(GOAL)}
    inputs = {board: call | {"board": as_board(BOARDS[board])} for board in boards}
    return dict(zip(inputs, student.run(SOLVE, [*inputs.values()], scale=scale), strict=False))


def print_table(context: Context, options: Namespace) -> int:
    """Run the student's searches on every board, and print the table to paste."""
    rows: list[list[Any]] = [["# Problem", *COLUMNS]]
    broken: dict[str, str] = {}
    if fault := _puzzle_fault(context):
        print(paragraph(f'Your puzzle fails the check "{fault}", so the table would be wrong.'))
        print("Fix that first: python lab.py check puzzle")
        return 1
    student = solver(context)
    for board in BOARDS:
        row = dict.fromkeys(COLUMNS, "?")
        for column in (column for column in SEARCHES if column not in broken):
            print(f"{board} {column:<10}", end="", flush=True)
            outcome = solve_boards(student, column, [board], scale=300)[board]
            if outcome.trouble:
                broken[column] = f"{column} failed on board {board}. {outcome.trouble}"
                print("  failed")
                continue
            seen = outcome.seen
            print("{steps:>4} steps {counted:>8,} expanded {seconds:>8.3f} s".format(**seen))
            row[column] = str(seen["counted"])
            row["Steps"] = str(seen["steps"]) if row["Steps"] == "?" else row["Steps"]
        rows.append([f"# {board}", *row.values()])
    advice = "The table is not complete" if broken else f"Paste this over the table in {FILE}"
    print(f"\n{advice}:\n\n{columns(rows)}")
    for why in broken.values():
        print(f"\n{why}")
    return int(bool(broken))


def _puzzle_fault(context: Context) -> str | None:
    """Return the title of a check on the moves that fails, as that would change every number."""
    if FILE not in context.submission.files:
        return None
    verdicts = zip(puzzle.CHECKS, puzzle.grade(context), strict=True)
    return next((c.title for c, verdict in verdicts if verdict.failed and c.id in MOVING), None)
