"""What a part concludes about one check. It holds no points, so it outlives a change of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from support.checks.student import Outcome
from support.checks.task import Task
from support.checks.trouble import Trouble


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

    @classmethod
    def troubled(cls, trouble: Trouble, context: str = "") -> Verdict:
        return cls(0, f"{context}\n\n{trouble}".strip(), trouble.kind)

    def to_json(self) -> dict[str, Any]:
        """Return all that a result is made from."""
        stored = {key: getattr(self, key) for key in ("credit", "text", "diagnosis", "data")}
        return stored | {"slip": self.slip and asdict(self.slip)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Verdict:
        if slip := stored["slip"]:
            slip = Slip(tuple(Place(*place) for place in slip["places"]), slip["whole"])
        return cls(**stored | {"slip": slip})
