"""The eight-puzzle boards of the assignment: nine tiles, row by row, with 0 for the blank."""

from collections.abc import Sequence

GOAL = (1, 2, 3, 8, 0, 4, 7, 6, 5)

BOARDS = {
    "A": (1, 3, 0, 8, 2, 4, 7, 6, 5),
    "B": (1, 3, 4, 8, 6, 2, 0, 7, 5),
    "C": (0, 1, 3, 4, 2, 5, 8, 7, 6),
    "D": (7, 1, 2, 8, 0, 3, 6, 5, 4),
    "E": (8, 1, 2, 7, 0, 4, 6, 5, 3),
    "F": (2, 6, 3, 4, 0, 5, 1, 8, 7),
    "G": (7, 3, 4, 6, 1, 5, 8, 0, 2),
    "H": (7, 4, 5, 6, 0, 3, 8, 1, 2),
}


def as_board(tiles: Sequence[int]) -> str:
    """Write tiles as nine digits, the form in which the checks pass boards around."""
    return "".join(map(str, tiles))


def draw_boards(*labelled: tuple[str, Sequence[int]]) -> str:
    """Draw (label, tiles) pairs side by side, with _ for the blank."""
    columns = [
        [label, *(" ".join(str(tile or "_") for tile in tiles[i : i + 3]) for i in (0, 3, 6))]
        for label, tiles in labelled
    ]
    padded = [[line.ljust(max(map(len, column))) for line in column] for column in columns]
    return "\n".join("    ".join(row).rstrip() for row in zip(*padded, strict=True))
