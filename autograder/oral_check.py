"""An oral check, as the homework makes it and a batch prints it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from support.checks.findings import Finding
from support.checks.trouble import Place


class Noted(NamedTuple):
    finding: Finding
    edit: str  # the edit that mends it, if we know one; for the staff alone


@dataclass(frozen=True)
class Question:
    """One question of an oral check. In `text` and `remarks`, backticks mark code."""

    text: str = ""
    figure: str = ""
    answer: str = ""
    remarks: Sequence[str] = ()  # on the answer
    repair: str = ""  # the edit that mends the fault which it asks about
    places: Sequence[Place] = ()  # the student's lines that it names
    why_not: str = ""  # why it could not be asked, if so


@dataclass(frozen=True)
class OralCheck:
    questions: Sequence[Question]
    notes: Sequence[str] = ()  # for the staff
    file: str = ""
    code: Mapping[int, str] = field(default_factory=dict)  # the lines of that file to show
    more_code: Mapping[int, str] = field(default_factory=dict)  # those that need a further page
