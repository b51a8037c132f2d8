"""The table of steps and expansions for boards A to H. No message may give a right number away."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from support.boards import BOARDS
from support.checks import Check, Command, Context, Mistake, Part, Verdict
from support.checks.parts.table.reading import COLUMNS, TypedTable, read_table
from support.checks.parts.table.solving import FILE, print_table, solve_boards, solver
from support.checks.source import read_source
from support.checks.student import Outcome
from support.checks.text import paragraph

CHECKS = (
    Check("Steps is the length of a shortest solution", 1, id="steps"),
    Check("BFS is a count that a correct BFS can give", 1, id="bfs"),
    Check("A*(tiles) is what your A* expands", 1.5, id="astar-tiles"),
    Check("A*(dist) is what your A* expands", 1.5, id="astar-dist"),
)
OTHER_SEEDS = (1, 2, 3)

PASTE_AGAIN = "Run `python lab.py table`, and paste its table over yours."
_to_paste_again = partial(Mistake, question=PASTE_AGAIN)

EMPTY = _to_paste_again("table-incomplete", "Some cells of your table are empty.")
UNREADABLE = _to_paste_again("table-unreadable", "A row of your table is not four whole numbers.")
TWO_TABLES = Mistake("tables-disagree", "Your file has two tables that disagree. Keep only one.")
COUNTS_BOARDS = Mistake(
    "steps-count-boards",
    "Your Steps count the boards on the path, but they should count the moves.",
)
NOT_FEWEST = _to_paste_again("steps-not-fewest", "Your Steps are not those of a shortest solution.")
IMPOSSIBLE = _to_paste_again(
    "table-impossible-count", "Your table has a count that no correct search could give."
)
OUT_OF_DATE = _to_paste_again(
    "table-out-of-date", "Your table has counts that your own astar does not give."
)
MISCOUNTED = _to_paste_again(
    "table-miscounted",
    "Your table matches the states_expanded of your astar, but your astar called get_successors "
    "a different number of times.",
)
UNSOLVED = Mistake(
    "board-unsolved", "Your astar does not solve every board. Fix your astar or your puzzle first."
)
MISTAKES = (
    *(EMPTY, UNREADABLE, TWO_TABLES),
    *(COUNTS_BOARDS, NOT_FEWEST, IMPOSSIBLE),
    *(OUT_OF_DATE, MISCOUNTED, UNSOLVED),
)

#: The least and most that is right for (board, column), or None where that is a secret.
Ranges = Callable[[str, str], tuple[int, int] | None]
#: The mistake in a cell and what was seen, or None if the cell is right.
Fault = tuple[Mistake, str] | None
PUBLIC = {
    "Steps": {"A": (2, 2), "B": (6, 6), "C": (8, 8)},
    "BFS": {"A": (2, 7), "B": (32, 90), "C": (91, 268)},
}


def public_range(board: str, column: str) -> tuple[int, int] | None:
    return PUBLIC.get(column, {}).get(board)


def grade(context: Context, ranges: Ranges = public_range) -> list[Verdict]:
    table = read_table(read_source(context.submission.folder / context.submission.files[FILE]))
    if not table.cells and not table.doubts:
        text = (
            f"The table is not written yet: {FILE} has no row with a board's letter and four "
            "numbers. Run `python lab.py table`, and paste what it prints into a comment."
        )
        return [Verdict(0, paragraph(text), "not-written")] * len(CHECKS)
    student = solver(context)
    runs = {name: solve_boards(student, name, _filled(table, name)) for name in COLUMNS[2:]}
    return [
        *(_known_column(table, name, ranges) for name in COLUMNS[:2]),
        *(_rerun_column(context, table, name, runs[name], ranges) for name in COLUMNS[2:]),
    ]


def _known_column(table: TypedTable, column: str, ranges: Ranges) -> Verdict:
    faults = {board: _outside(table, board, column, ranges) for board in _filled(table, column)}
    return _verdict(table, column, faults)


def _rerun_column(
    context: Context, table: TypedTable, column: str, runs: dict[str, Outcome], ranges: Ranges
) -> Verdict:
    solved = {
        board: run.seen
        for board, run in runs.items()
        if not run.trouble
        and min(run.seen["steps"], run.seen["counted"]) >= (ranges(board, "Steps") or (1, 1))[0]
    }
    trouble = next((run.trouble for run in runs.values() if run.trouble), None)
    if trouble and not solved:
        return Verdict.troubled(trouble, "The A* columns need an astar that runs on your puzzle.")
    faults = {board: _unlike_run(table.cells[board, column], solved[board]) for board in solved}
    if any(faults.values()) and _varies(context, column, solved):
        faults = {b: fault and _outside(table, b, column, ranges) for b, fault in faults.items()}
    for board in _filled(table, column):
        faults.setdefault(board, (UNSOLVED, "your astar did not solve this board"))
    return _verdict(table, column, faults, str(trouble or ""))


def _outside(table: TypedTable, board: str, column: str, ranges: Ranges) -> Fault:
    """Judge a cell by what any correct program could give."""
    cell, span = table.cells[board, column], ranges(board, column)
    if span is None or span[0] <= cell <= (span[1] if column == "Steps" else _with_stale(span[1])):
        return None
    if column != "Steps":
        return IMPOSSIBLE, f"{cell:,} is not possible for a correct search"
    # Only the public boards decide this hint, or it would tell the right number.
    one_more = all(table.cells.get((b, column)) == n + 1 for b, (n, _) in PUBLIC[column].items())
    mistake = COUNTS_BOARDS if one_more else NOT_FEWEST
    return mistake, f"{cell:,} is not the least number of moves"


def _unlike_run(cell: int, seen: dict[str, Any]) -> Fault:
    """Judge a cell by the calls that we counted.

    The search's own figure will do too, if it is some way of counting those calls.
    """
    reported = seen["reported"]
    fair = seen["fewest"] - 1 <= reported <= _with_stale(seen["calls"])
    counts = (seen["counted"], reported) if fair else (seen["counted"],)
    if cell >= seen["steps"] and any(abs(cell - count) <= 1 for count in counts):
        return None
    mistake = MISCOUNTED if cell == reported and not fair else OUT_OF_DATE
    return mistake, f"{cell:,} is not what your astar expands"


def _with_stale(count: int) -> int:
    """Allow for the goal, and for stale entries that a search counts as it skips them."""
    return count + max(1, round(count / 10))


def _varies(context: Context, column: str, solved: dict[str, dict[str, Any]]) -> bool:
    """Say whether the student's counts depend on the hash seed or on random numbers."""
    return any(
        not run.trouble and run.seen["counted"] != solved[board]["counted"]
        for seed in OTHER_SEEDS
        for board, run in solve_boards(solver(context, seed), column, solved).items()
    )


def _filled(table: TypedTable, column: str) -> list[str]:
    return [board for board in BOARDS if (board, column) in table.cells]


def _verdict(table: TypedTable, column: str, faults: dict[str, Fault], more: str = "") -> Verdict:
    """Give each right cell its share, and name the commonest mistake of the column."""
    every = {board: faults.get(board, _unread(table, (board, column))) for board in BOARDS}
    if not (wrong := {board: fault for board, fault in every.items() if fault}):
        return Verdict()
    [(commonest, _)] = Counter(mistake for mistake, _ in wrong.values()).most_common(1)
    lines = "\n".join(f"{column} for {board}: {seen}." for board, (_, seen) in wrong.items())
    return Verdict.of(commonest, f"{lines}\n\n{more}".strip(), 1 - len(wrong) / len(BOARDS))


def _unread(table: TypedTable, key: tuple[str, str]) -> Fault:
    """Say why no number could be read from a cell."""
    if key not in table.doubts:
        return EMPTY, "there is no number"
    return TWO_TABLES if key in table.disputed else UNREADABLE, table.doubts[key]


PART = Part(
    file=FILE,
    extra_files=("search.py",),
    needs=("bfs", "astar", "puzzle"),
    checks=CHECKS,
    grade=grade,
    local_note="In the table, only the grader knows the steps and the BFS counts for D to H. It "
    "also allows for A* counts that change from run to run.",
    commands=(Command("table", "run your searches and print a table", print_table),),
    mistakes=MISTAKES,
    repairable=False,
)
