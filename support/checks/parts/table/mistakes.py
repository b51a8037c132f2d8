"""What can be wrong with a cell of the table. No text here may hold the number that is wanted."""

from functools import partial

from support.checks import Mistake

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
