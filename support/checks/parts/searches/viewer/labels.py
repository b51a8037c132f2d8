"""Gives states short labels, where their own names are too long for the page."""

import re

LONGEST_NAME = 30  # characters, in a table
LONGEST_WORDS = 20  # in a drawing, of a name such as "Rimnicu Vilcea"
LONGEST_LABEL = 7  # in a drawing, of any other
FEW_STATES = 20  # among more, there is room only for a number inside each state's circle


def labels(names: list[str], is_drawn: bool) -> list[str]:
    """Keep the names if they fit. Otherwise abbreviate them, or failing that, number them."""
    if all(len(name) <= LONGEST_WORDS and "(" not in name for name in names):
        return names
    room = LONGEST_LABEL if is_drawn else LONGEST_NAME
    is_crowded = is_drawn and len(names) > FEW_STATES
    for short in () if is_crowded else (names, [*map(_values, names)]):
        if len(set(short)) == len(names) and all(0 < len(label) <= room for label in short):
            return short
    return [f"#{number}" for number in range(len(names))]


def _values(name: str) -> str:
    """Keep only the numbers and the initials of words: Bank(fox=True, boat=12) becomes T,12."""
    without_fields = re.sub(r"[A-Za-z_][\w.]*[(=]", " ", name)
    return ",".join(re.findall(r"-?[\d.]*\d|\b[^\W\d]", without_fields))
