"""What can be wrong with a cell of the table. No text here may hold the number that is wanted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from support.boards import BOARDS
from support.checks.part import Verdict
from support.checks.report import paragraph

PASTE_AGAIN = "Run `python lab.py table` and paste again."


@dataclass(frozen=True)
class Mistake:
    id: str
    words: str  # for staff
    advice: str = PASTE_AGAIN


EMPTY = Mistake("table-incomplete", "Leaves cells of the table empty")
UNREADABLE = Mistake("table-unreadable", "Has a row that is not four whole numbers")
TWO_TABLES = Mistake("tables-disagree", "Has two tables that disagree", "Keep only one table.")
COUNTS_BOARDS = Mistake(
    "steps-count-boards",
    "Counts the boards on the path, not the moves",
    "Steps counts moves, not the boards on the path.",
)
NOT_FEWEST = Mistake("steps-not-fewest", "Gives Steps that are not those of a shortest solution")
IMPOSSIBLE = Mistake("table-impossible-count", "Gives a count that no correct search could")
OUT_OF_DATE = Mistake("table-out-of-date", "Gives counts that their own A* does not")
MISCOUNTED = Mistake(
    "table-miscounted",
    "Copies a states_expanded that is not what their A* expanded",
    "These agree with the states_expanded that your astar reports, but that is not how often it "
    f"called get_successors. {PASTE_AGAIN}",
)
UNSOLVED = Mistake(
    "board-unsolved", "Has an A* that does not solve a board", "Mend your astar or puzzle first."
)
MISTAKES = (
    *(EMPTY, UNREADABLE, TWO_TABLES),
    *(COUNTS_BOARDS, NOT_FEWEST, IMPOSSIBLE),
    *(OUT_OF_DATE, MISCOUNTED, UNSOLVED),
)

#: For each board whose cell is wrong: the mistake, and what was seen.
Wrong = Mapping[str, tuple[Mistake, str]]


def column_verdict(column: str, wrong: Wrong, more: str = "") -> Verdict:
    """Give each right cell its share, and advise on the commonest mistake."""
    if not wrong:
        return Verdict()
    [(mistake, _)] = Counter(mistake for mistake, _ in wrong.values()).most_common(1)
    lines = "\n".join(f"{column} for {board}: {wrong[board][1]}." for board in sorted(wrong))
    text = "\n\n".join(filter(None, (lines, paragraph(mistake.advice), more)))
    return Verdict(1 - len(wrong) / len(BOARDS), text, mistake.id)
