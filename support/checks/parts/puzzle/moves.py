"""Judges the EightPuzzle class: its moves, their names, and equality."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from support.checks import Probe, Verdict
from support.checks.parts.puzzle import places
from support.checks.parts.puzzle.asking import (
    STEPS,
    Facts,
    Reply,
    as_one_fault,
    ask,
    failure,
    first_failure,
)
from support.checks.parts.puzzle.naming import count_names, match_names
from support.checks.parts.puzzle.task import EQUALITY, KEYS, MOVES, NAMES
from support.checks.student import Outcome, StudentCode
from support.checks.trouble import Place

NO_SUCH_MOVE = "No legal move leads from this board to your result."


def judge(student: StudentCode, answers: list[Facts]) -> list[Verdict]:
    moved = ask(student, MOVES, answers)
    legal = _moves(moved)
    unchanged = first_failure(_without_crashes(moved), _unchanged, _locate_change)
    named = _without_crashes(ask(student, NAMES, answers))
    names = first_failure(named, count_names, partial(_locate_in, "operatorNames"))
    if not (names.failed or legal.failed):  # or wrong moves would be taken for wrong names
        names = _matching_names(named)
    if unchanged.diagnosis == "changes-original":  # which accounts for whatever else is wrong
        legal, names = (unchanged if verdict.failed else verdict for verdict in (legal, names))
    elif names.mistake:
        names = as_one_fault(names)
    return [legal, unchanged, names, _equality(student, answers)]


def _moves(moved: list[Reply]) -> Verdict:
    """Moves that wrap round, and some that are missing, are one fault each if all else is right."""
    broken = first_failure(moved, _proper_moves, partial(_locate_in, "applyOperators"))
    moved = [each for each in moved if not _runs_off_the_list(each)]
    if first_failure(moved, _proper_moves).failed:
        return broken
    extra, missing = first_failure(moved, _no_wraps, _locate_move), first_failure(moved, _all_moves)
    extra = extra if extra.failed else broken  # both come of an edge that is not tested
    due = [move in each.outcome.seen["moved"] for each in moved for move in each.facts["moves"]]
    is_most = sum(due) > len(due) / 2
    return Verdict.together(*(as_one_fault(v) if is_most else v for v in (extra, missing)))


def _runs_off_the_list(reply: Reply) -> bool:
    """Say whether the moves raise IndexError with the blank in the last row."""
    trouble = reply.outcome.trouble
    return bool(trouble and "IndexError" in trouble.detail and "0" in reply.facts["board"][-3:])


def _equality(student: StudentCode, answers: list[Facts]) -> Verdict:
    compared = ask(student, EQUALITY, answers, ["unlike"])
    test = partial(_equals, diagnosis="equals-ignores-other" if _ignores_other(compared) else None)
    locate = partial(_locate_in, "equals")
    if (equals := first_failure(compared, test, locate)).failed:
        return equals
    keys = first_failure(ask(student, KEYS, answers, ["unlike"]), _keys, _locate_key)
    return Verdict.together(*map(as_one_fault, (first_failure(compared, _no_array, locate), keys)))


def _locate_move(verdict: Verdict, reply: Reply, tracing: Any) -> list[Place]:
    wrapped = [
        board for board in reply.outcome.seen["moved"] or () if board in reply.facts["wraps"]
    ]
    return places.allows(wrapped[0], reply.given, tracing) if wrapped else []


def _locate_change(verdict: Verdict, reply: Reply, tracing: Any) -> list[Place]:
    return places.changes_tiles(reply.task, reply.given, tracing)


def _locate_in(method: str, verdict: Verdict, reply: Reply, tracing: Any) -> list[Place]:
    return places.in_method(method, reply.task, reply.given, tracing)


def _locate_key(verdict: Verdict, reply: Reply, tracing: Any) -> list[Place]:
    if verdict.diagnosis == "unhashable-state":
        return places.in_method("__eq__", EQUALITY, reply.given, tracing)
    for method in ["__hash__"] if verdict.diagnosis == "hash-disagrees" else ["dictkey", "__str__"]:
        if found := _locate_in(method, verdict, reply, tracing):
            return found
    return []


def _without_crashes(answered: list[Reply]) -> list[Reply]:
    """A board on which the moves crash says nothing of other properties, unless all of them do."""
    return [answer for answer in answered if not answer.outcome.trouble] or answered


def _proper_moves(facts: Facts, seen: Any) -> Verdict | None:
    """Find what is wrong with the moves in a way that has no name."""
    board = ("board", facts["board"])
    if any(not moved.isdecimal() for moved in (*seen["moved"], seen["after"])):
        return failure(
            "The tiles of a board must be a list of the nine whole numbers 0 to 8.",
            None,
            board,
            ("your tiles", next(m for m in (seen["after"], *seen["moved"]) if not m.isdecimal())),
        )
    if seen["illegal"]:
        return failure("illegal() is True for this board, but the board is legal.", None, board)
    if extra := [m for m in seen["moved"] if m not in (*facts["moves"], *facts["wraps"], board[1])]:
        return failure(NO_SUCH_MOVE, None, board, ("your result", extra[0]))
    if set(facts["moves"]).isdisjoint(seen["moved"]):
        return _all_moves(facts, seen)
    if seen["stale"]:
        text = (
            "This board has different moves when it comes from applyOperators() than when it is "
            "made from a list of tiles."
        )
        return failure(text, None, ("board", seen["stale"]))
    return None


def _no_wraps(facts: Facts, seen: Any) -> Verdict | None:
    for moved in seen["moved"]:
        if moved in facts["wraps"]:
            boards = ("board", facts["board"]), ("your result", moved)
            return failure(NO_SUCH_MOVE, "moves-wrap", *boards)
    return None


def _all_moves(facts: Facts, seen: Any) -> Verdict | None:
    for moved in facts["moves"]:
        if moved not in seen["moved"]:
            cause = "missing-move" if set(seen["moved"]) - {facts["board"]} else None
            boards = ("board", facts["board"]), ("missing", moved)
            return failure("applyOperators() misses a move.", cause, *boards)
    return None


def _unchanged(facts: Facts, seen: Any) -> Verdict | None:
    before = ("before", facts["board"])
    if seen["after"] != seen["before"]:
        text = "applyOperators() changed the board that it was called on."
        return failure(text, "changes-original", before, ("after", seen["after"]))
    if seen["altered"]:
        text = "A second call of applyOperators() on this board gives other results than the first."
        return failure(text, "changes-original", before)
    return None if seen["new"] else failure("applyOperators() made no new board.", None, before)


def _matching_names(answered: list[Reply]) -> Verdict:
    def mismatch(outcomes: list[Outcome]) -> Verdict | None:
        return match_names([(a.facts, o.seen) for a, o in zip(answered, outcomes, strict=True)])

    if verdict := mismatch([answer.outcome for answer in answered]):
        inputs = [answer.given for answer in answered]
        probe = Probe(NAMES, inputs, lambda outcomes: not mismatch(outcomes), 3 * STEPS)
        locate = partial(_locate_in, "operatorNames", verdict, answered[0])
        return replace(verdict, probes=(probe,), locate=locate, cause="names-out-of-order")
    return Verdict()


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


def _equals(facts: Facts, seen: Any, diagnosis: str | None = None) -> Verdict | None:
    if not seen["inherits"]:
        return failure("EightPuzzle must inherit from InformedProblemState.", None)
    for index, pair in enumerate(seen["pairs"]):
        if pair["equals"] != pair["same"] or pair["eq"] != pair["same"]:
            test = "equals()" if pair["equals"] != pair["same"] else "=="
            text = f"These boards are {'the same' if pair['same'] else 'different'}, "
            text += f"but {test} disagrees."
            if index >= len(_own_pairs(facts, seen)):
                text += " The first came from applyOperators(), and the other from a list of tiles."
            return failure(text, diagnosis, *_boards(facts, pair))
    return None


def _no_array(facts: Facts, seen: Any) -> Verdict | None:
    arrays = (pair for pair in seen["pairs"] if pair["array"])
    text = "equals() gave an array for these boards."
    return next((failure(text, "equals-gives-array", *_boards(facts, p)) for p in arrays), None)


def _keys(facts: Facts, seen: Any) -> Verdict | None:
    for pair in seen["pairs"]:
        boards, alike = _boards(facts, pair), "the same" if pair["same"] else "different"
        if pair["hash"] is None:
            return failure("Your boards cannot be hashed.", "unhashable-state")
        if pair["key"] != pair["same"]:
            text = f"These boards are {alike}, but dictkey() disagrees."
            return failure(text, "key-disagrees", *boards)
        if pair["same"] and not pair["hash"]:
            return failure("These equal boards have different hashes.", "hash-disagrees", *boards)
    return None
