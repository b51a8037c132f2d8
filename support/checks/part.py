"""What a part of the assignment is made of.

A part is a module in `support.checks.parts`, named as in assignment.toml, that defines:

    FILE             the student's file that it grades, or None
    CHECKS           a sequence of Check
    grade(context)   a Verdict for each check, or None for one that does not apply
    ONLY_GRADESCOPE  a sentence on what the local check cannot see

and, if it likes:

    EXTRA_FILES      more files that the handout needs for it
    SCORED = False   if its local check says nothing about the score
    UNSEEN = False   if its grade does not depend on the seed
    ALGORITHMS       searches for `lab.py watch`
    print_table(context, options), add_table_options(parser)   for `lab.py table`

A part that needs secrets has a module of the same name in the staff's package too, which is used
in its place there.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from support.checks.process import Process
from support.checks.student import Clock, Limits, Student, Submission
from support.checks.trouble import Trouble


@dataclass(frozen=True)
class Check:
    title: str
    weight: float  # relative to the other checks of the part


@dataclass(frozen=True)
class Verdict:
    credit: float = 1  # the share of the check's points that was earned
    text: str = ""
    diagnosis: str | None = None  # a stable id for the mistake, when we know it
    data: dict[str, Any] = field(default_factory=dict)  # for the result's extra_data
    example: Any = None  # the failing input, for `lab.py watch`

    @classmethod
    def troubled(cls, trouble: Trouble, context: str = "") -> Verdict:
        return cls(0, f"{context}\n\n{trouble}".strip(), trouble.kind)


@dataclass
class Context:
    """What a part may use while it grades."""

    submission: Submission
    launch: Callable[..., Process]
    limits: Limits
    clock: Clock
    seed: int | None = None  # of the unseen cases; None where only public ones are run
    parts: tuple[str, ...] = ()  # the names of those that are on
    students: dict[tuple[str | None, int], Student] = field(default_factory=dict)

    def student(self, file: str | None, seed: int = 0) -> Student:
        """Return the worker that holds `file`. Parts share it, so the file is imported once."""
        new = Student(self.submission, self.launch, self.limits, self.clock, seed)
        student = self.students.setdefault((file, seed), new.use(file) if file else new)
        for other in self.students.values():
            if other is not student:
                other.close()  # one at a time, to stay small
        return student

    def close(self) -> None:
        for student in self.students.values():
            student.close()
