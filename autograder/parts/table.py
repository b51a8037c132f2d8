"""The table, with the true range of every cell."""

from dataclasses import replace
from functools import partial

from support.checks.parts import table
from support.checks.parts.table.reading import COLUMNS

# The least and most in each column. These are stored because working them out takes a search
# through 60,000 boards; tests/test_table.py holds them against one.
RANGES = {
    "A": ((2, 2), (2, 7), (2, 3), (2, 3)),
    "B": ((6, 6), (32, 90), (6, 8), (6, 7)),
    "C": ((8, 8), (91, 268), (8, 18), (8, 9)),
    "D": ((10, 10), (338, 913), (20, 39), (10, 23)),
    "E": ((10, 10), (338, 913), (20, 39), (10, 23)),
    "F": ((12, 12), (914, 2389), (47, 98), (12, 18)),
    "G": ((15, 15), (3370, 8456), (220, 375), (15, 53)),
    "H": ((20, 20), (32488, 63307), (2393, 3854), (82, 216)),
}


def true_range(board: str, column: str) -> tuple[int, int]:
    return RANGES[board][COLUMNS.index(column)]


PART = replace(table.PART, grade=partial(table.grade, ranges=true_range))
