"""What a part of an assignment is made of: its checks, and how it comes to a verdict on each."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from support.checks.mistake import Mistake
from support.checks.points import share_out
from support.checks.student import Clock, Limits, StudentCode, Submission
from support.checks.trouble import Place
from support.checks.verdict import Verdict as Verdict  # courses import it from here too

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from support.checks.process import Process

Subclass = TypeVar("Subclass", bound="Context")
Table = dict[str, Any]  # a table from one of the course's TOML files


@dataclass(frozen=True)
class Check:
    title: str
    weight: float  # relative to the other checks of the part
    id: str = field(default="", kw_only=True)  # for `weights` and results; by default the title's
    #: In a part that marks several functions one by one, the function that it is about.
    function: str = field(default="", kw_only=True)
    #: True if it is about ordinary answers, so that a slip which fails it costs all of `slips.cap`.
    ordinary: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        if not self.id:
            object.__setattr__(self, "id", "-".join(re.findall(r"\w+", self.title.lower())))


@dataclass(frozen=True)
class Settings:
    """What the course says about one part."""

    points: float = 0
    weights: Mapping[str, float] = field(default_factory=dict)  # by check id
    cases: Sequence[Table] = ()  # the course's; secret ones only in a round that has a seed
    mutants: Mapping[str, Table] = field(default_factory=dict)  # the course's; staff only
    #: For a part that staff mark: its file as handed out, cut after each place for an answer.
    starter: Sequence[str] = ()
    written: Sequence[str] = ()  # those of its `needs_one_of` that students write
    drawn: Table = field(default_factory=dict)  # for the course's term; a handout has it as a file
    prices: Mapping[str, float] = field(default_factory=dict)  # by the id of a mistake
    waive: Sequence[str] = ()  # the ids of checks that everyone passes


@dataclass
class Context:
    """What a part may use while it grades."""

    submission: Submission
    launch: Callable[..., Process]
    limits: Limits
    clock: Clock
    seed: int | None = None  # of the unseen cases; None where only public ones are run
    settings: Settings = field(default_factory=Settings)
    students: dict[tuple[str | None, int], StudentCode] = field(default_factory=dict)
    #: Each of the student's lines that raised a DeprecationWarning, with its text.
    deprecated: dict[Place, str] = field(default_factory=dict)

    def student(self, file: str | None, seed: int = 0) -> StudentCode:
        """Return the worker that holds `file`, and no file that an earlier part added to it."""
        wanted = [file] if file else []
        student = self.students.get((file, seed))
        if student is None or student.files != wanted:
            self.close()
            student = self.new_student(seed)
            self.students[file, seed] = student.use(file) if file else student
        for other in self.students.values():
            if other is not student:
                other.close()  # only one worker at a time, to save memory
        return student

    def as_a(self, kind: type[Subclass]) -> Subclass:
        """Close the workers, and return the same context as an instance of a subclass."""
        self.close()
        return kind(self.submission, self.launch, self.limits, self.clock, self.seed, self.settings)

    def new_student(self, seed: int) -> StudentCode:
        return StudentCode(
            self.submission, self.launch, self.limits, self.clock, seed, self.deprecated
        )

    def close(self) -> None:
        for student in self.students.values():
            student.close()


Grade = Callable[[Context], Sequence[Verdict | None]]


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
    grade: Grade
    #: Stands in for `grade` when a student checks all the parts at once, if that one is slow.
    quick_grade: Grade | None = None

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
    uses_submitters: bool = False  # True if its verdicts depend on `Submission.submitters`
    repairable: bool = True  # False if a wrong answer is never a slip, as in a quiz

    commands: Sequence[Command] = ()
    text_values: Mapping[str, Any] = field(default_factory=dict)  # for its text in the handout
    #: The mistakes that it can name, as Mistakes or as a table from each id to its summary.
    mistakes: Sequence[Mistake] | Mapping[str, str] = field(default_factory=dict)
    #: The price of each mistake that has one, by its id. Those of `mistakes` are added to it.
    prices: Mapping[str, float] = field(default_factory=dict)
    #: A dataclass whose fields are the keys of a course's own case. They are checked against it.
    case_keys: type | None = None
    #: Those keys that name a file. The part gets its text too: `maze_text` for `maze`.
    case_files: Sequence[str] = ()
    #: Raises ValueError for a course's own case that is unfit. None if it takes no cases.
    validate_case: Callable[[Table], object] | None = None
    #: Likewise for a course's own mutant, by its name and table.
    validate_mutant: Callable[[str, Table], object] | None = None
    #: Draws the part's material for a term, which may take a minute. None if it has no `term`.
    draw: Callable[[str], Table] | None = None
    #: Works out `Settings.cases` on the staff's side, in a context whose submission is the
    #: solution. Raises ValueError if that is unfit.
    cases_from_solution: Callable[[Context], Sequence[Table]] | None = None
    samples: Callable[[Settings], Sequence[Sample]] = lambda settings: ()

    def __post_init__(self) -> None:
        if not isinstance(self.mistakes, Mapping):
            prices = {each.id: each.price for each in self.mistakes if each.price is not None}
            object.__setattr__(self, "prices", {**self.prices, **prices})
        object.__setattr__(self, "mistakes", self.summaries)

    @property
    def summaries(self) -> dict[str, str]:
        """Each diagnosis id, with the mistake in words."""
        if isinstance(self.mistakes, Mapping):
            return dict(self.mistakes)
        return {mistake.id: mistake.summary or mistake.hint for mistake in self.mistakes}

    @property
    def grades_code(self) -> bool:
        return not self.marked_by_staff and str(self.file).endswith(".py")

    @property
    def seeks_slips(self) -> bool:
        return self.repairable and self.grades_code

    def shares(self, points: float, weights: Mapping[str, float]) -> list[tuple[Check, float]]:
        """Return each check with its points, for the handout."""
        shares = share_out(points, [weights.get(check.id, check.weight) for check in self.checks])
        return list(zip(self.checks, shares, strict=True))


def part_of(module: ModuleType, public: Part | None = None) -> Part:
    """Return a module's PART, or make one of its FILE, CHECKS and grade.

    A staff module of the second kind leaves all else to the `public` part.
    """
    if isinstance(part := getattr(module, "PART", None), Part):
        return part
    given = {"file": module.FILE, "checks": module.CHECKS, "grade": module.grade}
    return replace(public, **given) if public else Part(**given)
