"""Judges the EightPuzzle class: its moves, their names, and equality."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from support.checks import Probe, Verdict
from support.checks.parts.puzzle import places
from support.checks.parts.puzzle.asking import STEPS, Facts, Reply, ask, failure, first_failure
from support.checks.parts.puzzle.naming import count_names, match_names
from support.checks.parts.puzzle.task import EQUALITY, MOVES, NAMES
from support.checks.student import Outcome, StudentCode
from support.checks.trouble import Place

HASH_ONLY = 0.5  # the credit when boards compare rightly, and only their keys or hashes are wrong


def judge(student: StudentCode, answers: list[Facts]) -> list[Verdict]:
    moved = ask(student, MOVES, answers)
    legal = first_failure(moved, _legal_moves, _locate_move)
    unchanged = first_failure(_without_crashes(moved), _unchanged, _locate_change)
    named = _without_crashes(ask(student, NAMES, answers))
    names = first_failure(named, count_names, partial(_locate_in, "operatorNames"))
    if min(names.credit, legal.credit) >= 1:  # or wrong moves would be taken for wrong names
        names = _matching_names(named)
    if unchanged.diagnosis == "changes-original":  # which accounts for whatever else is wrong
        legal, names = (unchanged if verdict.failed else verdict for verdict in (legal, names))
    compared = ask(student, EQUALITY, answers, ["unlike"])
    crashed = any(reply.outcome.trouble for reply in compared)  # in our hashing, if not in theirs
    equality = first_failure(
        compared, _equals, _locate_key if crashed else partial(_locate_in, "equals")
    )
    if equality.credit < 1 and _ignores_other(compared):
        equality = first_failure(
            compared,
            partial(_equals, diagnosis="equals-ignores-other"),
            partial(_locate_in, "equals"),
        )
    if equality.credit >= 1 and (keys := first_failure(compared, _keys, _locate_key)).credit < 1:
        equality = replace(keys, credit=HASH_ONLY)
    return [legal, unchanged, names, equality]


def _locate_move(verdict: Verdict, reply: Reply, tracing: Any) -> list[Place]:
    wrapped = [
        board for board in reply.outcome.seen["moved"] or () if board in reply.facts["wraps"]
    ]
    return places.allows(wrapped[0], reply.given, tracing) if wrapped else []


def _locate_change(verdict: Verdict, reply: Reply, tracing: Any) -> list[Place]:
    return places.changes_tiles(reply.given, tracing)


def _locate_in(method: str, verdict: Verdict, reply: Reply, tracing: Any) -> list[Place]:
    return places.in_method(method, reply.task, reply.given, tracing)


def _locate_key(verdict: Verdict, reply: Reply, tracing: Any) -> list[Place]:
    methods = {"unhashable-state": ["__eq__"], "hash-disagrees": ["__hash__"]}
    for method in methods.get(verdict.diagnosis or "", ["dictkey", "__str__"]):
        if found := _locate_in(method, verdict, reply, tracing):
            return found
    return []


def _without_crashes(answered: list[Reply]) -> list[Reply]:
    """A board on which the moves crash says nothing of other properties, unless all of them do."""
    return [answer for answer in answered if not answer.outcome.trouble] or answered


def _legal_moves(facts: Facts, seen: Any) -> Verdict | None:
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
    if extra := [moved for moved in seen["moved"] if moved not in (*facts["moves"], board[1])]:
        cause = "moves-wrap" if extra[0] in facts["wraps"] else None
        return failure(
            "No legal move leads from this board to your result.",
            cause,
            board,
            ("your result", extra[0]),
        )
    if missing := [moved for moved in facts["moves"] if moved not in seen["moved"]]:
        cause = "missing-move" if set(seen["moved"]) - {board[1]} else None
        return failure("applyOperators() misses a move.", cause, board, ("missing", missing[0]))
    if seen["stale"]:
        text = (
            "This board has different moves when it comes from applyOperators() than when it is "
            "made from a list of tiles."
        )
        return failure(text, None, ("board", seen["stale"]))
    return None


def _unchanged(facts: Facts, seen: Any) -> Verdict | None:
    before = ("before", facts["board"])
    if seen["after"] != seen["before"]:
        text = "applyOperators() changed the board that it was called on."
        return failure(text, "changes-original", before, ("after", seen["after"]))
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
    return _equals(facts, seen)
