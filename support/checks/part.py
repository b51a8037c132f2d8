"""What a part of an assignment is made of: its checks, and how it comes to a verdict on each."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from support.checks.points import share_out
from support.checks.student import Clock, Limits, StudentCode, Submission
from support.checks.verdict import Verdict

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from support.checks.process import Process

__all__ = ["Check", "Command", "Context", "Part", "Sample", "Settings", "Verdict"]

Table = dict[str, Any]  # a table from one of the course's TOML files


@dataclass(frozen=True)
class Check:
    title: str
    weight: float  # relative to the other checks of the part
    id: str = field(default="", kw_only=True)  # for `weights` and results; by default the title's

    def __post_init__(self) -> None:
        if not self.id:
            object.__setattr__(self, "id", "-".join(re.findall(r"\w+", self.title.lower())))


@dataclass(frozen=True)
class Settings:
    """What the course says about one part."""

    points: float = 0
    weights: Mapping[str, float] = field(default_factory=dict)  # by check id
    cases: Sequence[Table] = ()  # its own; the secret ones only in a round that has a seed
    mutants: Mapping[str, Table] = field(default_factory=dict)  # its own, by name; staff only
    #: For a part that staff mark: its file as handed out, cut after each place for an answer.
    starter: Sequence[str] = ()


@dataclass
class Context:
    """What a part may use while it grades."""

    submission: Submission
    launch: Callable[..., Process]
    limits: Limits
    clock: Clock
    seed: int | None = None  # of the unseen cases; None where only public ones are run
    parts: tuple[str, ...] = ()  # the names of those that students write
    students: dict[tuple[str | None, int], StudentCode] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)
    submitters: tuple[str, ...] = ()  # their email addresses, where those are known
    code: Callable[..., StudentCode] = StudentCode  # locating a slip puts edited code here
    explaining: bool = True  # False if only the credit will be read, so no example need be polished
    #: In a local check, what the parts before this one gave.
    verdicts: dict[str, Sequence[Verdict | None]] = field(default_factory=dict)
    thorough: bool = True  # False in a local check of all parts, which leaves out slow advice

    def student(self, file: str | None, seed: int = 0) -> StudentCode:
        """Return the worker that holds `file`, and no file that an earlier part added to it."""
        wanted = [file] if file else []
        student = self.students.get((file, seed))
        if student is None or student.files != wanted:
            self.close()
            student = self.code(self.submission, self.launch, self.limits, self.clock, seed)
            self.students[file, seed] = student.use(file) if file else student
        for other in self.students.values():
            if other is not student:
                other.close()  # one at a time, to stay small
        return student

    def close(self) -> None:
        for student in self.students.values():
            student.close()


@dataclass(frozen=True)
class Command:
    """A command that a part adds to lab.py.

    `run` returns the exit status. Several parts may offer one name: the last of them is asked
    first, and returns None if the options are not meant for it.
    """

    name: str
    help: str
    run: Callable[[Context, Namespace], int | None]
    add_options: Callable[[ArgumentParser], object] = lambda parser: None


@dataclass(frozen=True)
class Sample:
    """A submission whose verdict is known, which `searchlab verify` grades to prove a release."""

    name: str
    parts: tuple[str, ...]  # those on which it is graded; with none, its files join the solution's
    files: Mapping[str, str]  # the texts that replace the solution's
    faulty: bool = False
    diagnosis: str | None = None  # what a faulty one must be told
    telltales: tuple[str, ...] = ()  # texts that would give it away, if the handout held them


@dataclass(frozen=True, kw_only=True)
class Part:
    """One part of an assignment. Its module holds this value as PART.

    The module in `support.checks.parts` ships to students. A part with secrets has a second
    module among the staff's files, whose PART is a copy with another `grade`.
    """

    checks: Sequence[Check]
    #: Returns a verdict for each check, or None for one that does not apply.
    grade: Callable[[Context], Sequence[Verdict | None]]

    file: str | None = None  # the student's file that it grades
    other_suffixes: Sequence[str] = ()  # under which that file may come instead, such as ".pdf"
    extra_files: Sequence[str] = ()  # more of the solution's files that its handout needs
    complete_files: Sequence[str] = ()  # likewise, but complete: grading uses our copy of these

    needs: Sequence[str] = ()  # parts that must be on, or given
    needs_one_of: Sequence[str] = ()  # parts of which students must write at least one

    local_note: str = ""  # a sentence on what the local check cannot see
    scored_locally: bool = True  # False if the local check says nothing about the score
    marked_by_staff: bool = False  # True if its points are not the grader's to give
    uses_seed: bool = True  # False if it has no unseen cases

    commands: Sequence[Command] = ()
    text_values: Mapping[str, Any] = field(default_factory=dict)  # for its text in the handout
    #: Each of its diagnosis ids, with the mistake in words.
    mistakes: Mapping[str, str] = field(default_factory=dict)
    #: Raises ValueError for a course's own case that is unfit. None if it takes no cases.
    validate_case: Callable[[Table], object] | None = None
    #: Likewise for a course's own mutant, by its name and table.
    validate_mutant: Callable[[str, Table], object] | None = None
    samples: Callable[[Settings], Sequence[Sample]] = lambda settings: ()

    def shares(self, points: float, weights: Mapping[str, float]) -> list[tuple[Check, float]]:
        """Return each check with its points, for the handout."""
        shares = share_out(points, [weights.get(check.id, check.weight) for check in self.checks])
        return list(zip(self.checks, shares, strict=True))

    # The released names of two fields.
    FILE = property(lambda part: part.file)
    CHECKS = property(lambda part: part.checks)
