"""Marks a list of yes-or-no answers, so that the same answer to all of them earns nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from support.checks import Verdict
from support.checks.text import paragraph


@dataclass(frozen=True)
class ItemMark:
    truth: bool  # the right answer
    worth: float = 1  # 1 if it was given, 0 if none was, and -1 if the other was
    text: str = ""
    diagnosis: str | None = None


def left_open(truth: bool, what: str) -> ItemMark:
    return ItemMark(truth, 0, f"You have not answered {what}.", "answer-incomplete")


def added_up(marks: Sequence[ItemMark]) -> Verdict:
    """The true ones carry half of the credit, and the false ones the other half."""
    faults = sorted((mark for mark in marks if mark.text), key=lambda mark: mark.worth or 1)
    if not faults:
        return Verdict()
    halves = [[mark.worth for mark in marks if mark.truth is truth] for truth in (True, False)]
    credit = sum(sum(half) / len(half) for half in halves) / 2
    return Verdict(
        max(0, credit), "\n".join(paragraph(x.text) for x in faults), faults[0].diagnosis
    )
