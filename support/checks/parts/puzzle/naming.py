"""Judges the names of the moves. They are free, but what one says of its move must be true."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from support.checks import Verdict
from support.checks.parts.puzzle.asking import Facts, failure

# How far along the list a word's moves take the blank. It may mean the blank's way or the tile's.
STRIDES = {
    **dict.fromkeys(("up", "down", "north", "south"), 3),
    **dict.fromkeys(("left", "right", "east", "west"), 1),
}


class Move(NamedTuple):
    name: str
    board: str
    result: str

    @property
    def square(self) -> int:
        """Where the tile was, and the blank now is."""
        return self.result.index("0")

    @property
    def way(self) -> int:
        return self.square - self.board.index("0")

    @property
    def stride(self) -> int | None:
        words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", self.name)
        strides = {STRIDES[word] for word in map(str.lower, words) if word in STRIDES}
        return strides.pop() if len(strides) == 1 else None


def count_names(facts: Facts, seen: Any) -> Verdict | None:
    board, names, results = ("board", facts["board"]), seen["names"], seen["results"]
    if len(names) != len(results):
        text = f"There are {len(names)} names for {len(results)} results."
        return failure(text, "names-mismatch", board)
    if not names or None in names:
        return failure("operatorNames() must return a list with a str for each move.", None, board)
    if set(results) == {facts["board"]}:
        return failure("applyOperators() made no new board, so no move has a name.", None, board)
    return None


def match_names(boards: Sequence[tuple[Facts, Any]]) -> Verdict | None:
    by_board = [
        [
            Move(name or "", facts["board"], result)
            for name, result in zip(seen["names"], seen["results"], strict=False)
            if result in facts["moves"]
        ]
        for facts, seen in boards
    ]
    for text, *moves in _contradictions(by_board):
        pairs = [pair for m in moves for pair in (("board", m.board), ("its result", m.result))]
        return failure(text, "names-out-of-order", *pairs)
    return None


def _contradictions(by_board: list[list[Move]]) -> Iterator[tuple[Any, ...]]:
    """Yield (what is wrong, the moves that show it)."""
    moves, first = [move for some in by_board for move in some], dict[str, Move]()
    for move in moves:
        if move.stride and move.stride != abs(move.way):
            line = "column" if abs(move.way) == 3 else "row"
            yield f"You name this move {move.name!r}, but it goes along a {line}.", move
    letters = {move.name for move in moves}
    initials = len(letters) == 4 and all(len(n) == 1 and n.isalpha() for n in letters)
    for move in moves:
        if (move.stride or initials) and first.setdefault(move.name, move).way != move.way:
            yield f"You name both of these moves {move.name!r}.", first[move.name], move
    # Numbers name tiles if, on every board, they are those of the tiles that can slide.
    numbers = {move: "".join(re.findall(r"\d", move.name)) for move in moves}
    if all({numbers[m] for m in some} == {m.board[m.square] for m in some} for some in by_board):
        for move in (move for move in moves if numbers[move] != move.board[move.square]):
            tile = move.board[move.square]
            yield f"You name this move {move.name!r}, but it slides tile {tile}.", move
