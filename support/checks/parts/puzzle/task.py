"""Calls the student's eight puzzle. Boards come and go as strings of nine digits."""

from __future__ import annotations

import reprlib
from numbers import Integral
from typing import Any

from support.boards import as_board
from support.checks import Task
from support.checks.text import shortened
from support.checks.worker import errors, importing
from support.checks.worker.plain import plain_number
from support.states import InformedProblemState

MOST_RESULTS = 40


def board(digits: str) -> Any:
    return importing.need("eight_puzzle", "EightPuzzle")([int(digit) for digit in digits])


def digits(state: Any) -> str:
    tiles = list(state.tiles)
    proper = len(tiles) == 9 and all(isinstance(t, Integral) and t in range(9) for t in tiles)
    return as_board(tiles) if proper else shortened(repr(state.tiles), 80)


def _tiles(result: Any) -> str:
    """Like digits, for a result that may stand for an impossible move and have no tiles."""
    try:
        return digits(result)
    except Exception:
        return ""


def results(state: Any) -> list[Any]:
    returned = state.applyOperators()
    found = list(returned) if hasattr(returned, "__iter__") else [None]
    if not all(hasattr(result, "illegal") for result in found):
        shown = reprlib.repr(returned)
        raise errors.Stop("wrong-type", f"applyOperators() gave {shown}, not a list of boards")
    return found[:MOST_RESULTS]


def legal(state: Any) -> list[Any]:
    return [result for result in results(state) if not result.illegal()]


def moves(given: dict[str, Any], seen: dict[str, Any]) -> None:
    state = board(given["board"])
    seen["before"], seen["illegal"] = digits(state), bool(state.illegal())
    moved = legal(state)
    seen["moved"], seen["after"] = [digits(result) for result in moved], digits(state)
    seen["altered"] = set(seen["moved"]) != {digits(result) for result in legal(state)}
    seen["new"] = bool({*seen["moved"], *map(_tiles, results(state))} - {seen["before"], ""})
    for result, text in zip(moved, seen["moved"], strict=True):
        if text.isdecimal() and seen["after"] == given["board"] and not seen["altered"]:
            try:
                anew = {digits(onward) for onward in legal(board(text))}
            except Exception:
                continue  # that square has a board of its own to show this on
            if anew != {digits(onward) for onward in legal(result)}:
                seen["stale"] = text


def names(given: dict[str, Any], seen: dict[str, Any]) -> None:
    state = board(given["board"])
    named = list(state.operatorNames() or [])
    made = [_tiles(result) for result in results(state)]
    if digits(state) == given["board"]:  # applyOperators() may be where the names get made
        named = max(named, list(state.operatorNames() or []), key=lambda x: len(x) == len(made))
    seen["names"] = [name[:60] if isinstance(name, str) else None for name in named[:MOST_RESULTS]]
    seen["results"] = made


def _pairs(given: dict[str, Any]) -> list[tuple[Any, str, bool]]:
    """List a board, the digits of another to compare it with, and whether they are the same."""
    text, state = given["board"], board(given["board"])
    far = text[1:] + text[0]  # with every tile in another square
    pairs = [(state, other, other == text) for other in (text, *given["unlike"], far)]
    try:
        made = [result for result in legal(board(text)) if digits(result).isdecimal()]
    except (Exception, errors.Stop):
        made = []  # the moves have their own check
    return pairs + [(result, digits(result), True) for result in made]


def equality(given: dict[str, Any], seen: dict[str, Any]) -> None:
    seen["inherits"], seen["pairs"] = isinstance(board(given["board"]), InformedProblemState), []
    for one, text, same in _pairs(given) if seen["inherits"] else ():
        answer = one.equals(other := board(text))
        is_array = getattr(answer, "size", 1) > 1
        equals = bool(answer.all() if is_array else answer)
        eq = equals if is_array else bool(one == other)
        found = {"equals": equals, "eq": eq, "array": is_array}
        seen["pairs"].append({"other": text, "same": same} | found)


def keys(given: dict[str, Any], seen: dict[str, Any]) -> None:
    seen["pairs"] = []
    for one, text, same in _pairs(given):
        key = bool(one.dictkey() == (other := board(text)).dictkey())
        hashes = None if one.__hash__ is None else hash(one) == hash(other)
        seen["pairs"].append({"other": text, "same": same, "key": key, "hash": hashes})


def values(given: dict[str, Any], seen: dict[str, Any]) -> None:
    name, state = given["function"], board(given["board"])
    call = type(state).heuristic if name == "heuristic" else importing.need("eight_puzzle", name)
    seen["values"], seen["changed"] = [], False
    for text in given["goals"]:
        value = call(state, goal := board(text))
        is_truth = type(value).__name__ in ("bool", "bool_")  # numpy has its own
        seen["values"].append(bool(value) if is_truth else plain_number(value))
        seen["changed"] = (digits(state), digits(goal)) != (given["board"], text)
        if seen["changed"]:
            return


PAIR = {"other": str, "same": bool}

MOVES = Task(
    moves,
    {
        "illegal": bool,
        "moved": [str],
        "before": str,
        "after": str,
        "altered": bool,
        "new": bool,
        "stale": (str, None),
    },
)
NAMES = Task(names, {"names": [(str, None)], "results": [str]})
EQUALITY = Task(
    equality, {"inherits": bool, "pairs": [PAIR | {"equals": bool, "eq": bool, "array": bool}]}
)
KEYS = Task(keys, {"pairs": [PAIR | {"key": bool, "hash": (bool, None)}]})
VALUES = Task(values, {"values": [(bool, float, str)], "changed": bool})
