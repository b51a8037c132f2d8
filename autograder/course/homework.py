"""What a release must know about the homework as a whole, beyond what its parts declare."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module

from autograder.course.config import Config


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


def homework() -> Homework:
    """Look it up by name, as a part is."""
    found: Homework = import_module("autograder.parts.homework").HOMEWORK
    return found
