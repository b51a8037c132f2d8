"""Judges the EightPuzzle class: its moves, their names, and equality."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from support.checks import Outcome, Probe, Verdict
from support.checks.parts.puzzle.asking import Failures, as_one_fault, ask, failure, first_failure
from support.checks.parts.puzzle.mistakes import Facts, Reply, allows_wrap, changes_tiles, returns
from support.checks.parts.puzzle.task import EQUALITY, KEYS, MOVES, NAMES
from support.checks.student import StudentCode

NAMING_STEPS = 75_000  # for the student's code on all boards together
NO_SUCH_MOVE = "No legal move leads from this board to your result."
# How far along the list a word's moves take the blank. It may mean the blank's way or the tile's.
STRIDES = {
    **dict.fromkeys(("up", "down", "north", "south"), 3),
    **dict.fromkeys(("left", "right", "east", "west"), 1),
}


def judge(student: StudentCode, answers: list[Facts]) -> list[Verdict]:
    moved = ask(student, MOVES, answers)
    legal = _moves(moved)
    unchanged = first_failure(_without_crashes(moved), _unchanged, changes_tiles)
    named = _without_crashes(ask(student, NAMES, answers))
    names = first_failure(named, _count_names, returns("operatorNames"))
    if not (names.failed or legal.failed):  # or wrong moves would be taken for wrong names
        names = _matching_names(named)
    if unchanged.diagnosis == "changes-original":  # which accounts for whatever else is wrong
        legal, names = (unchanged if verdict.failed else verdict for verdict in (legal, names))
    elif names.mistake:
        names = as_one_fault(names)
    return [legal, unchanged, names, _equality(student, answers)]


def _moves(moved: list[Reply]) -> Verdict:
    """Moves that wrap round, and some that are missing, are one fault each if all else is right."""
    broken = first_failure(moved, _proper_moves, returns("applyOperators"))
    moved = [each for each in moved if not _runs_off_the_list(each)]
    if first_failure(moved, _proper_moves).failed:
        return broken
    extra, missing = first_failure(moved, _no_wraps, allows_wrap), first_failure(moved, _all_moves)
    extra = extra if extra.failed else broken  # an IndexError has the same cause as a wrap
    made = [move in each.outcome.seen["moved"] for each in moved for move in each.facts["moves"]]
    makes_most = sum(made) > len(made) / 2
    return Verdict.together(*(as_one_fault(v) if makes_most else v for v in (extra, missing)))


def _runs_off_the_list(reply: Reply) -> bool:
    """Say whether the moves raise IndexError with the blank in the last row."""
    trouble = reply.outcome.trouble
    return bool(trouble and "IndexError" in trouble.detail and "0" in reply.facts["board"][-3:])


def _without_crashes(replies: list[Reply]) -> list[Reply]:
    """A board on which the moves crash says nothing of other properties, unless all of them do."""
    return [reply for reply in replies if not reply.outcome.trouble] or replies


def _proper_moves(facts: Facts, seen: Any) -> Failures:
    """Find what is wrong with the moves in a way that has no name."""
    board = ("board", facts["board"])
    if odd := [tiles for tiles in (seen["after"], *seen["moved"]) if not tiles.isdecimal()]:
        text = "The tiles of a board must be a list of the nine whole numbers 0 to 8."
        yield failure(text, None, board, ("your tiles", odd[0]))
    if seen["illegal"]:
        yield failure("illegal() is True for this board, but the board is legal.", None, board)
    if extra := [m for m in seen["moved"] if m not in (*facts["moves"], *facts["wraps"], board[1])]:
        yield failure(NO_SUCH_MOVE, None, board, ("your result", extra[0]))
    if set(facts["moves"]).isdisjoint(seen["moved"]):
        yield from _all_moves(facts, seen)
    if seen["stale"]:
        text = (
            "This board has different moves when it comes from applyOperators() than when it is "
            "made from a list of tiles."
        )
        yield failure(text, None, ("board", seen["stale"]))


def _no_wraps(facts: Facts, seen: Any) -> Failures:
    for moved in seen["moved"]:
        if moved in facts["wraps"]:
            boards = ("board", facts["board"]), ("your result", moved)
            yield failure(NO_SUCH_MOVE, "moves-wrap", *boards)


def _all_moves(facts: Facts, seen: Any) -> Failures:
    for moved in facts["moves"]:
        if moved not in seen["moved"]:
            cause = "missing-move" if set(seen["moved"]) - {facts["board"]} else None
            boards = ("board", facts["board"]), ("missing", moved)
            yield failure("applyOperators() misses a move.", cause, *boards)


def _unchanged(facts: Facts, seen: Any) -> Failures:
    before = ("before", facts["board"])
    if seen["after"] != seen["before"]:
        text = "applyOperators() changed the board that it was called on."
        yield failure(text, "changes-original", before, ("after", seen["after"]))
    if seen["altered"]:
        text = "A second call of applyOperators() on this board gives other results than the first."
        yield failure(text, "changes-original", before)
    if not seen["new"]:
        yield failure("applyOperators() made no new board.", None, before)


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


def _count_names(facts: Facts, seen: Any) -> Failures:
    board, names, results = ("board", facts["board"]), seen["names"], seen["results"]
    if len(names) != len(results):
        text = f"There are {len(names)} names for {len(results)} results."
        yield failure(text, "names-mismatch", board)
    if not names or None in names:
        yield failure("operatorNames() must return a list with a str for each move.", None, board)
    if set(results) == {facts["board"]}:
        yield failure("applyOperators() made no new board, so no move has a name.", None, board)


def _matching_names(named: list[Reply]) -> Verdict:
    """The names of the moves are free, but what one says of its move must be true."""
    untrue = partial(_untrue_names, [reply.facts for reply in named])
    for verdict in untrue([reply.outcome for reply in named]):
        inputs = [reply.given for reply in named]
        probe = Probe(NAMES, inputs, lambda outcomes: not any(untrue(outcomes)), NAMING_STEPS)
        locate = partial(named[0].located, returns("operatorNames"))
        return replace(verdict, probes=(probe,), locate=locate, cause="names-out-of-order")
    return Verdict()


def _untrue_names(answers: list[Facts], outcomes: list[Outcome]) -> Failures:
    def untrue(text: str, *shown: Move) -> Verdict:
        boards = [pair for m in shown for pair in (("board", m.board), ("its result", m.result))]
        return failure(text, "names-out-of-order", *boards)

    by_board = []
    for facts, outcome in zip(answers, outcomes, strict=True):
        pairs = zip(outcome.seen["names"], outcome.seen["results"], strict=False)
        every = (Move(name or "", facts["board"], result) for name, result in pairs)
        by_board.append([move for move in every if move.result in facts["moves"]])
    moves, first = [move for some in by_board for move in some], dict[str, Move]()
    for move in moves:
        if move.stride and move.stride != abs(move.way):
            line = "column" if abs(move.way) == 3 else "row"
            yield untrue(f"You name this move {move.name!r}, but it goes along a {line}.", move)
    letters = {move.name for move in moves}
    initials = len(letters) == 4 and all(len(n) == 1 and n.isalpha() for n in letters)
    for move in moves:
        if (move.stride or initials) and first.setdefault(move.name, move).way != move.way:
            yield untrue(f"You name both of these moves {move.name!r}.", first[move.name], move)
    # Numbers name tiles if, on every board, they are those of the tiles that can slide.
    numbers = {move: "".join(re.findall(r"\d", move.name)) for move in moves}
    if all({numbers[m] for m in some} == {m.board[m.square] for m in some} for some in by_board):
        for move in (move for move in moves if numbers[move] != move.board[move.square]):
            tile = move.board[move.square]
            yield untrue(f"You name this move {move.name!r}, but it slides tile {tile}.", move)


def _equality(student: StudentCode, answers: list[Facts]) -> Verdict:
    compared = ask(student, EQUALITY, answers, ["unlike"])
    test = partial(_equals, diagnosis="equals-ignores-other" if _ignores_other(compared) else None)
    locate, locate_key = returns("equals"), returns("dictkey", "__str__")
    if (equals := first_failure(compared, test, locate)).failed:
        return equals
    keys = first_failure(ask(student, KEYS, answers, ["unlike"]), _keys, locate_key)
    return Verdict.together(*map(as_one_fault, (first_failure(compared, _no_array, locate), keys)))


def _boards(facts: Facts, pair: Any) -> tuple[tuple[str, str], ...]:
    return ("one", pair["other"] if pair["same"] else facts["board"]), ("other", pair["other"])


def _own_pairs(facts: Facts, seen: Any) -> list[Any]:
    """The comparisons of the board itself, which come before those of its results."""
    return list(seen["pairs"][: len(facts["unlike"]) + 2])


def _ignores_other(compared: list[Reply]) -> bool:
    """Say whether each board has one answer for all others, and not just False for any."""
    if any(answer.outcome.trouble for answer in compared):
        return False
    answers = [{p["equals"] for p in _own_pairs(a.facts, a.outcome.seen)} for a in compared]
    return all(len(some) == 1 for some in answers) and {True} in answers


def _equals(facts: Facts, seen: Any, diagnosis: str | None = None) -> Failures:
    if not seen["inherits"]:
        yield failure("EightPuzzle must inherit from InformedProblemState.", None)
    for index, pair in enumerate(seen["pairs"]):
        if pair["equals"] != pair["same"] or pair["eq"] != pair["same"]:
            test = "equals()" if pair["equals"] != pair["same"] else "=="
            text = f"These boards are {'the same' if pair['same'] else 'different'}, "
            text += f"but {test} disagrees."
            if index >= len(_own_pairs(facts, seen)):
                text += " The first came from applyOperators(), and the other from a list of tiles."
            yield failure(text, diagnosis, *_boards(facts, pair))


def _no_array(facts: Facts, seen: Any) -> Failures:
    for pair in seen["pairs"]:
        if pair["array"]:
            text = "equals() gave an array for these boards."
            yield failure(text, "equals-gives-array", *_boards(facts, pair))


def _keys(facts: Facts, seen: Any) -> Failures:
    for pair in seen["pairs"]:
        boards, alike = _boards(facts, pair), "the same" if pair["same"] else "different"
        if pair["hash"] is None:
            yield failure("Your boards cannot be hashed.", "unhashable-state")
        if pair["key"] != pair["same"]:
            text = f"These boards are {alike}, but dictkey() disagrees."
            yield failure(text, "key-disagrees", *boards)
        if pair["same"] and not pair["hash"]:
            yield failure("These equal boards have different hashes.", "hash-disagrees", *boards)
