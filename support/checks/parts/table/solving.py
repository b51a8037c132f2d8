"""Has the student's own searches solve the boards, for the grader and for `lab.py table`."""

from argparse import Namespace
from collections.abc import Iterable
from typing import Any

from support.boards import BOARDS, GOAL, as_board
from support.checks import Context
from support.checks.parts import puzzle
from support.checks.parts.table.reading import COLUMNS
from support.checks.parts.table.task import SOLVE
from support.checks.student import Outcome, StudentCode
from support.checks.text import columns, paragraph

FILE = "eight_puzzle.py"
MOVING = ("moves", "unchanged", "equality")  # ids of the puzzle's checks
SEARCHES = {
    "BFS": ("bfs", None),
    "A*(tiles)": ("astar", "tiles_out_of_place"),
    "A*(dist)": ("astar", "manhattan_distance"),
}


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
