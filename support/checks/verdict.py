"""What a part concludes about one check. It holds no points, so it outlives a change of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from support.checks.student import Outcome
from support.checks.task import Task
from support.checks.trouble import Trouble

#: Troubles that have nothing to do with any one case, and so get no probe and are never a slip.
NOT_RUNNABLE = {"not-written", "missing", "syntax", "python-2", "encoding", "missing-import"}


@dataclass(frozen=True, eq=False)
class Probe:
    """A failing case, in a form that can be tried again on edited code."""

    task: Task
    inputs: Sequence[Any]  # run one after another, in one process
    passes: Callable[[list[Outcome]], bool]
    steps: int  # lines of the student's code, after which a run counts as endless


class Place(NamedTuple):
    file: str
    line: int
    source: str


@dataclass(frozen=True)
class Slip:
    """Where one small edit of the student's code mends a check."""

    places: tuple[Place, ...]  # any one of them would do; the likeliest comes first
    whole: bool  # whether the edit makes every check of the part pass
    adds_line: bool = False  # whether it adds a line after the place, and leaves that one alone


class Guess(NamedTuple):
    """A paragraph of a verdict that infers what the code must look like from how it behaves."""

    text: str
    fits: Callable[[str], object]  # given the lines of a repair, before and after it


@dataclass(frozen=True)
class Verdict:
    credit: float = 1  # the share of the check's points that was earned
    text: str = ""
    diagnosis: str | None = None  # a stable id for the mistake, when we know it
    data: dict[str, Any] = field(default_factory=dict)  # for the result's extra_data
    example: Any = None  # the failing input, for `lab.py watch` and `lab.py debug`
    printed: str = ""  # by the student's code, on that input
    probes: tuple[Probe, ...] = field(default=(), compare=False)  # without any, no slip is sought
    slip: Slip | None = None
    guess: Guess | None = field(default=None, compare=False)

    @classmethod
    def troubled(cls, trouble: Trouble, context: str = "") -> Verdict:
        return cls(0, f"{context}\n\n{trouble}".strip(), trouble.kind)

    @property
    def hint(self) -> str:
        return self.guess.text if self.guess else ""

    def without_guess(self) -> Verdict:
        if not self.guess:
            return self
        text = self.text.replace(f"{self.guess.text}\n\n", "")
        return replace(self, text=text, diagnosis=None, guess=None)

    def to_json(self) -> dict[str, Any]:
        """Return all that a result is made from."""
        stored = {key: getattr(self, key) for key in ("credit", "text", "diagnosis", "data")}
        return stored | {"slip": self.slip and asdict(self.slip)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Verdict:
        if slip := stored["slip"]:
            slip = Slip(
                tuple(Place(*place) for place in slip["places"]), slip["whole"], slip["adds_line"]
            )
        return cls(**stored | {"slip": slip})
