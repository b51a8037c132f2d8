"""Judges the EightPuzzle class: its moves, their names, and equality."""

from __future__ import annotations

from typing import Any

from support.checks.part import Verdict
from support.checks.parts.puzzle.common import Facts, ask, failure, first_failure
from support.checks.parts.puzzle.tasks import EQUALITY, MOVES, NAMES
from support.checks.student import StudentCode


def judge(student: StudentCode, answers: list[Facts]) -> list[Verdict]:
    moved = ask(student, MOVES, answers)
    legal = first_failure(moved, _legal_moves)
    # A board on which the moves crash says nothing about copying, unless all of them do.
    unchanged = first_failure([pair for pair in moved if not pair[1].trouble] or moved, _unchanged)
    if unchanged.diagnosis == "changes-original" and legal.credit < 1:
        legal = unchanged
    named = ask(student, NAMES, answers)
    names = first_failure([pair for pair in named if not pair[1].trouble] or named, _names)
    if unchanged.diagnosis == "changes-original" and names.diagnosis == "names-mismatch":
        names = unchanged
    compared = ask(student, EQUALITY, answers, ["unlike"])
    return [legal, unchanged, names, first_failure(compared, _equality)]


def _legal_moves(facts: Facts, seen: Any) -> Verdict | None:
    board = ("board", facts["board"])
    if seen["illegal"]:
        return failure("illegal() is True for this proper board.", None, board)
    if extra := [moved for moved in seen["moved"] if moved not in (*facts["moves"], board[1])]:
        cause = "moves-wrap" if extra[0] in facts["wraps"] else None
        return failure("No move leads to your result.", cause, board, ("your result", extra[0]))
    if missing := [moved for moved in facts["moves"] if moved not in seen["moved"]]:
        cause = "missing-move" if set(seen["moved"]) - {board[1]} else None
        return failure("applyOperators() misses a move.", cause, board, ("missing", missing[0]))
    if seen["stale"]:
        text = "A board that applyOperators() made moves differently from a new one with its tiles."
        return failure(text, None, ("board", seen["stale"]))
    return None


def _unchanged(facts: Facts, seen: Any) -> Verdict | None:
    before = ("before", facts["board"])
    if seen["after"] != facts["board"]:
        text = "applyOperators() changed the board that it was called on."
        return failure(text, "changes-original", before, ("after", seen["after"]))
    if seen["moved"] and set(seen["moved"]) != {facts["board"]}:
        return None
    return failure("applyOperators() made no new board.", None, before)


def _names(facts: Facts, seen: Any) -> Verdict | None:
    board = ("board", facts["board"])
    if seen["names"] != seen["results"]:
        text = f"There are {seen['names']} names for {seen['results']} results."
        return failure(text, "names-mismatch", board)
    if not seen["names"] or not seen["text"]:
        return failure("operatorNames() must return a list with a str for each move.", None, board)
    return None


def _equality(facts: Facts, seen: Any) -> Verdict | None:
    if not seen["inherits"]:
        return failure("EightPuzzle must inherit from InformedProblemState.", None)
    for pair in seen["pairs"]:
        boards = (
            ("one", pair["other"] if pair["same"] else facts["board"]),
            ("other", pair["other"]),
        )
        alike = "the same" if pair["same"] else "different"
        if pair["equals"] != pair["same"] or pair["eq"] != pair["same"]:
            test = "equals()" if pair["equals"] != pair["same"] else "=="
            made = " One may have come from applyOperators(): is its .tiles a list?" * pair["same"]
            return failure(f"These boards are {alike}, but {test} disagrees.{made}", None, *boards)
        if pair["hash"] is None:
            return failure("Your boards cannot be hashed.", "unhashable-state")
        if pair["key"] != pair["same"]:
            text = f"These boards are {alike}, but their keys say otherwise."
            return failure(text, "key-disagrees", *boards)
        if pair["same"] and not pair["hash"]:
            return failure("These equal boards have different hashes.", "hash-disagrees", *boards)
    return None
