"""What the engine must know about the homework as a whole, beyond what its parts declare."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import NamedTuple

from autograder.course.config import Config
from support.checks.findings import Finding
from support.checks.part import Context, Part
from support.checks.trouble import Place


class Noted(NamedTuple):
    finding: Finding
    edit: str  # that mends it, if we know one; for the staff alone


@dataclass(frozen=True)
class Question:
    """One question of an oral check. In `text` and `remarks`, backticks mark code."""

    text: str = ""
    figure: str = ""
    answer: str = ""
    remarks: Sequence[str] = ()  # on the answer
    repair: str = ""  # of the fault that it asks about
    places: Sequence[Place] = ()  # the student's lines that it names
    why_not: str = ""  # if it could not be asked


@dataclass(frozen=True)
class OralCheck:
    questions: Sequence[Question]
    notes: Sequence[str] = ()  # for the staff
    file: str = ""
    code: Mapping[int, str] = field(default_factory=dict)  # the lines of that file to show
    more_code: Mapping[int, str] = field(default_factory=dict)  # those that need a further page


@dataclass(frozen=True)
class Homework:
    """The value HOMEWORK in autograder/parts/homework."""

    #: Whether a course's handout needs the homework's background text and examples.
    is_used: Callable[[Config], bool]
    examples: str  # the folder of solution/ whose files ship without being named
    #: Whether a file is such an example, by its path.
    is_example: Callable[[str], bool]
    #: Says which of these Python texts, by file name, holds an answer to a graded part.
    find_answers: Callable[[Mapping[str, str], Config], list[str]]
    #: Names the parts that an oral check can ask about.
    oral_parts: Callable[[Config], list[str]]
    #: Makes one student's check from those parts, the findings in each, and a seed.
    oral_check: Callable[
        [Context, Mapping[str, Part], Mapping[str, Sequence[Noted]], str], OralCheck
    ]


def homework() -> Homework:
    """Look it up by name, as a part is."""
    found: Homework = import_module("autograder.parts.homework").HOMEWORK
    return found
