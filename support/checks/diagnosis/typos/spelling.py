"""What a typo is, and how close two words have to be for one to stand for the other."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from support.checks.diagnosis.edits.scope import Edit

MOST_READINGS = 4
LONG_WORD = 6  # letters, from which two may be wrong


class Typo(NamedTuple):
    kind: str  # one misspelt word or one habit, on however many lines
    what: str  # for the student, who is not told the mend
    lines: Sequence[int]
    readings: Sequence[Edit]  # what may have been meant, the likeliest first
    doubtful: bool = False  # True if the code could be meant as it stands
    only_if_run: bool = False  # True if it does no harm on a line that is never run
    decides_order: bool = False  # True if its readings differ in which state goes next


def closest(word: str, known: Iterable[str], leeway: int = 0) -> list[str]:
    """Return the nearest of the words that `word` may be a misspelling of."""
    near: dict[str, int] = {}
    for other in known:
        shorter = min(len(word), len(other))
        most = 2 if shorter + leeway >= LONG_WORD else 1
        if other != word and not _differ_in_a_label(word, other):
            one, two = _plain(word), _plain(other)
            if abs(len(one) - len(two)) <= most and (apart := distance(one, two)) <= most:
                near[other] = apart
    nearest = max(1, min(near.values(), default=0))  # a capital is no nearer than a letter
    return sorted((w for w in near if near[w] <= nearest), key=near.__getitem__)[:MOST_READINGS]


def distance(one: str, other: str) -> int:
    """Count the letters to add, drop, replace or swap with a neighbour."""
    rows = [list(range(len(other) + 1))]
    for i, letter in enumerate(one, 1):
        row = [i]
        for j, against in enumerate(other, 1):
            steps = min(row[-1] + 1, rows[-1][j] + 1, rows[-1][j - 1] + (letter != against))
            if i > 1 and j > 1 and (one[i - 2], letter) == (against, other[j - 2]):
                steps = min(steps, rows[-2][j - 2] + 1)
            row.append(steps)
        rows.append(row)
    return rows[-1][-1]


def pieces(name: str) -> list[str]:
    """Split get_start_state or getStartState into its words."""
    return [each.lower() for each in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]


def _plain(word: str) -> str:
    return word.lower().replace("_", "")


def _differ_in_a_label(one: str, other: str) -> bool:
    """new_f and new_g, or dx and dy, are two names and not two spellings of one."""
    if len(one) == len(other) <= 2:
        return sorted(one.lower()) != sorted(other.lower())
    ones, others = pieces(one), pieces(other)
    differing = [pair for pair in zip(ones, others, strict=False) if pair[0] != pair[1]]
    are_labels = all(len(a) == len(b) == 1 or (a + b).isdigit() for a, b in differing)
    return not ones or not others or (len(ones) == len(others) and bool(differing) and are_labels)
