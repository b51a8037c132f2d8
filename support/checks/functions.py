"""Checks a function of the student's against cases whose answers are known."""

import ast
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from support.checks.mistake import Mistake
from support.checks.part import Context
from support.checks.shapes import KINDS
from support.checks.student import Outcome
from support.checks.task import Task
from support.checks.text import printable
from support.checks.verdict import Probe, Verdict
from support.checks.worker.importing import need
from support.checks.worker.plain import as_literal

STEPS = 20_000  # that edited code may take on one case
LONGEST_ANSWER = 100_000  # characters


class Call(NamedTuple):
    """One case, and what the student's function returned on it."""

    arguments: tuple[Any, ...]
    expected: Any
    returned: Any


class Unreadable(str):
    """Stands for a returned value that is not plain data."""


def check_function(
    context: Context,
    file: str,
    name: str,
    cases: Iterable[tuple[Any, Any]],
    mistakes: Sequence[Mistake] = (),
) -> Verdict:
    """Call the function `name` of `file` on each (arguments, expected) pair, and judge it.

    Several arguments go in a tuple. Values are numbers, strings, None, and lists, tuples, sets
    and dicts of those. The first wrong case is shown, so put the simplest first. The first of
    `mistakes` that every wrong call shows is named.
    """
    pairs = [(given if isinstance(given, tuple) else (given,), right) for given, right in cases]
    if not pairs:
        raise ValueError(f"there is no case for {name}")
    inputs = [[file.removesuffix(".py"), name, as_literal(given)] for given, _ in pairs]
    outcomes = context.student(file).run(CALL, inputs)
    calls = [Call(*pair, _returned(each)) for pair, each in zip(pairs, outcomes, strict=False)]
    failing = [
        number
        for number, call in enumerate(calls)
        if outcomes[number].trouble or not _equal(call.returned, call.expected)
    ]
    if not failing:
        return Verdict()

    first, outcome = calls[failing[0]], outcomes[failing[0]]
    shown = printable(f"{name}({', '.join(map(repr, first.arguments))})", 400)
    if outcome.trouble:
        verdict = Verdict.troubled(outcome.trouble, f"{shown} gave no answer.")
    elif _kind(first.returned) != _kind(first.expected):
        wanted = KINDS.get(type(first.expected), "another kind of value")
        text = f"{shown}: Expected {wanted}, got {_show(first.returned)}."
        verdict = Verdict(0, text, outcome=text)
    else:
        text = f"{shown} should be {_show(first.expected)}, but yours is {_show(first.returned)}."
        wrong = [calls[number] for number in failing if not outcomes[number].trouble]
        fitting = (mistake for mistake in mistakes if _fits(mistake, wrong, calls))
        verdict = replace(Verdict.of(next(fitting, None), text), outcome=text)
    probes = (_probe(inputs[n], calls[n].expected) for n in sorted({failing[0], failing[-1]}))
    return replace(verdict, printed=outcome.printed, probes=tuple(probes))


def call_function(given: list[str], seen: dict[str, Any]) -> None:
    """Runs in the worker."""
    module, name, arguments = given
    returned = need(module, name)(*ast.literal_eval(arguments))
    seen["returned"] = as_literal(returned)[:LONGEST_ANSWER]


CALL = Task(call_function, {"returned": str})


def _returned(outcome: Outcome) -> Any:
    text = (outcome.seen["returned"] or "")[:LONGEST_ANSWER]
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError, OverflowError):
        return Unreadable(text)


def _probe(given: list[str], expected: Any) -> Probe:
    words = [key for key in expected if isinstance(key, str)] if type(expected) is dict else []
    return Probe(CALL, [given], lambda seen: _equal(_returned(seen[0]), expected), STEPS, words)


def _fits(mistake: Mistake, wrong: list[Call], calls: list[Call]) -> bool:
    try:
        return bool(all(map(mistake.shown_by, wrong)) and mistake.proven_by(calls))
    except (TypeError, AttributeError, LookupError, ValueError, ArithmeticError):
        return False  # the student returned something that its tests did not foresee


def _kind(value: Any) -> str | None:
    return KINDS.get(list if type(value) is tuple else type(value))


def _equal(returned: Any, expected: Any) -> bool:
    """A list equals a tuple of the same items, and fractions may differ by rounding."""
    if isinstance(returned, list | tuple) and isinstance(expected, list | tuple):
        return len(returned) == len(expected) and all(map(_equal, returned, expected))
    if isinstance(returned, dict) and isinstance(expected, dict):
        same_keys = returned.keys() == expected.keys()
        return same_keys and all(_equal(returned[key], expected[key]) for key in expected)
    if isinstance(returned, float) and isinstance(expected, float):
        return math.isclose(returned, expected, abs_tol=1e-9)
    if {type(returned), type(expected)} == {int, float}:
        return bool(round(returned, 9) == round(expected, 9))
    return not isinstance(returned, Unreadable) and bool(returned == expected)


def _show(value: Any) -> str:
    return printable(value if isinstance(value, Unreadable) else as_literal(value), 200)
