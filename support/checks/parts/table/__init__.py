"""The table of steps and expansions for boards A to H."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import Any

from support.boards import BOARDS, GOAL, as_board
from support.checks.part import Check, Command, Context, Part, Verdict
from support.checks.parts.table.reading import COLUMNS, Table, read_table
from support.checks.parts.table.task import SOLVE
from support.checks.report import columns, paragraph
from support.checks.student import Outcome

FILE = "eight_puzzle.py"
CHECKS = (
    Check("Steps is the length of a shortest solution", 1, id="steps"),
    Check("BFS is a count that a correct BFS can give", 1, id="bfs"),
    Check("A*(tiles) is what your A* expands", 1.5, id="astar-tiles"),
    Check("A*(dist) is what your A* expands", 1.5, id="astar-dist"),
)

SEARCHES = {
    "BFS": ("bfs", None),
    "A*(tiles)": ("astar", "tiles_out_of_place"),
    "A*(dist)": ("astar", "manhattan_distance"),
}
OTHER_SEEDS = (1, 2, 3)

#: The least and most that is right for (board, column), or None where that is a secret.
Ranges = Callable[[str, str], tuple[int, int] | None]
PUBLIC = {
    "Steps": {"A": (2, 2), "B": (6, 6), "C": (8, 8)},
    "BFS": {"A": (2, 7), "B": (32, 90), "C": (91, 268)},
}


def grade(context: Context) -> list[Verdict]:
    return judge(context, lambda board, column: PUBLIC.get(column, {}).get(board))


def judge(context: Context, ranges: Ranges) -> list[Verdict]:
    path = context.submission.folder / context.submission.files[FILE]
    table = read_table(path.read_text(encoding="utf-8-sig", errors="replace"))
    if not table.cells and not table.doubts:
        text = (
            f"The table is not written yet: {FILE} has no row with a board's letter and four "
            "numbers. Run `python lab.py table`, and paste what it prints into a comment."
        )
        return [Verdict(0, paragraph(text), "not-written")] * len(CHECKS)
    known = [_column(table, name, _outside(table, name, ranges)) for name in COLUMNS[:2]]
    return known + [_rerun_column(context, table, name, ranges) for name in COLUMNS[2:]]


def _outside(table: Table, column: str, ranges: Ranges) -> dict[str, str]:
    """Say what is wrong with each cell that lies outside its range, without giving the range."""
    wrong = {}
    for board in BOARDS:
        cell = table.cells.get((board, column))
        if cell is not None and (span := ranges(board, column)):
            stale_entries = 0 if column == "Steps" else max(1, round(span[1] / 10))
            if not span[0] <= cell <= span[1] + stale_entries:
                verb = "is not the fewest moves" if column == "Steps" else "fits no correct search"
                wrong[board] = f"{cell:,} {verb}"
    return wrong


def _column(table: Table, column: str, wrong: dict[str, str], advice: str = "") -> Verdict:
    if column == "Steps" and len(wrong) > 2:
        advice = "Steps counts moves, which is one less than the number of boards on the path."
    wrong = wrong | {
        board: table.doubts.get((board, column), "there is no number")
        for board in BOARDS
        if (board, column) not in table.cells
    }
    lines = [f"{column} for {board}: {why}." for board, why in sorted(wrong.items())]
    text = "\n\n".join(filter(None, ("\n".join(lines), advice if wrong else "")))
    return Verdict(1 - len(wrong) / len(BOARDS), text)


def _rerun_column(context: Context, table: Table, column: str, ranges: Ranges) -> Verdict:
    boards = [board for board in BOARDS if (board, column) in table.cells]
    first = dict(zip(boards, _solve(context, column, boards), strict=False))
    wrong, counts = {}, {}
    trouble = next((outcome.trouble for outcome in first.values() if outcome.trouble), None)
    for board in boards:
        fewest = (ranges(board, "Steps") or (1, 1))[0]
        seen = first[board].seen if board in first and not first[board].trouble else None
        if seen is None or min(seen["steps"], seen["counted"]) < fewest:
            wrong[board] = "your astar did not solve this board"
        else:
            counts[board] = seen["reported"]
            cell = table.cells[board, column]
            if min(abs(cell - seen["reported"]), abs(cell - seen["counted"])) > 1:
                wrong[board] = f"you wrote {cell:,}, but your code expands {seen['reported']:,}"
    if trouble and not counts:
        return Verdict.troubled(trouble, "The A* columns need an astar that runs on your puzzle.")
    if wrong.keys() & counts.keys() and _varies(context, column, counts):
        outside = _outside(table, column, ranges)
        wrong = {
            board: why for board, why in wrong.items() if board not in counts or board in outside
        }
    return _column(
        table, column, wrong, str(trouble or "Run `python lab.py table` and paste again.")
    )


def _varies(context: Context, column: str, counts: dict[str, int]) -> bool:
    """Say whether the student's counts depend on the hash seed or on random numbers."""
    return any(
        not outcome.trouble and outcome.seen["reported"] != count
        for seed in OTHER_SEEDS
        for count, outcome in zip(
            counts.values(), _solve(context, column, counts, seed), strict=False
        )
    )


def _solve(
    context: Context, column: str, boards: Iterable[str], seed: int = 0, scale: float = 20
) -> list[Outcome]:
    search, heuristic = SEARCHES[column]
    call = {"search": search, "heuristic": heuristic, "goal": as_board(GOAL)}
    inputs = [call | {"board": as_board(BOARDS[board])} for board in boards]
    student = context.student(FILE, seed).use("search.py")
    return student.run(SOLVE, inputs, scale=scale)


def print_table(context: Context, options: Namespace) -> int:
    """Run the student's searches on every board, and print the table to paste."""
    rows: list[list[Any]] = [["# Problem", *COLUMNS]]
    broken: dict[str, str] = {}
    for board in BOARDS:
        row = dict.fromkeys(COLUMNS, "?")
        for column in (column for column in SEARCHES if column not in broken):
            print(f"{board} {column:<10}", end="", flush=True)
            [outcome] = _solve(context, column, [board], scale=300)
            if outcome.trouble:
                broken[column] = f"{column} failed on board {board}. {outcome.trouble}"
                print("  failed")
                continue
            seen = outcome.seen
            print("{steps:>4} steps {reported:>8,} expanded {seconds:>8.3f} s".format(**seen))
            row[column] = str(seen["reported"])
            row["Steps"] = str(seen["steps"]) if row["Steps"] == "?" else row["Steps"]
        rows.append([f"# {board}", *row.values()])
    print(f"\nPaste this over the table in {FILE}:\n\n{columns(rows)}")
    for why in broken.values():
        print(f"\n{why}")
    return int(bool(broken))


PART = Part(
    file=FILE,
    extra_files=("search.py",),
    needs=("bfs", "astar", "puzzle"),
    checks=CHECKS,
    grade=grade,
    local_note="In the table, only the grader knows the steps and the BFS counts for D to H. It "
    "also allows for A* counts that change from run to run.",
    commands=(Command("table", "run your searches and print a table", print_table),),
)
