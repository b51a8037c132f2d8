"""The keys of assignment.toml, and the messages for one that is wrong."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, get_args
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from autograder import ROOT, StaffError
from support.checks.grading.marks import SlipPolicy
from support.checks.student import Limits
from support.course import GRADING_PYTHON

FILE_NAME = "assignment.toml"
DEFAULT = ROOT / FILE_NAME
STOCK_SEED = 740_219_586_317  # everyone who has searchlab knows it, so no release uses it

Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]
VISIBILITIES: tuple[str, ...] = get_args(Visibility)  # from most to least open
SHOWN = {
    "after_due_date": "shown after the due date",
    "after_published": "shown when grades are published",
    "hidden": "never shown",
}
REPOSITORY = re.compile(r"(?i)\b(git(hub|lab|ea)?|bitbucket|codeberg|repos?|repositor(y|ies))\b")
Seconds = Annotated[float, Meta(ge=0.2, le=86_400)]
Points = Annotated[float, Meta(ge=0, le=10_000)]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the file. A key that we do not know is an error, not something to ignore."""


class PartPolicy(Section, frozen=True):
    points: Points = 0
    enabled: bool = True
    visibility: Visibility = "visible"
    given: bool = False
    weights: dict[str, Points] = {}
    prices: dict[str, Annotated[float, Meta(ge=0, le=1)]] = {}
    waive: tuple[str, ...] = ()
    cases: str = ""
    mutants: str = ""
    folder: str = ""
    text: str = ""
    term: str = ""


class HandoutPolicy(Section, frozen=True):
    intro: str = ""
    files: tuple[str, ...] = ()
    background: str | None = None  # None for our lesson, and "" for no lesson
    workflow: bool = True


class Slips(Section, frozen=True):
    keep: Annotated[float, Meta(ge=0, lt=1)] = SlipPolicy.keep
    show_line: bool = SlipPolicy.show_line
    cap: Annotated[float, Meta(gt=0, le=1)] = SlipPolicy.cap


class Unseen(Section, frozen=True):
    seed: int = STOCK_SEED
    visibility: Visibility = "visible"
    share: Annotated[float, Meta(gt=0, lt=1)] = 0.5


class LimitsPolicy(Section, frozen=True):
    case_seconds: Seconds = Limits.case_seconds
    import_seconds: Seconds = Limits.import_seconds
    test_seconds: Seconds = Limits.test_seconds
    suite_seconds: Seconds = Limits.suite_seconds
    memory_mb: Annotated[int, Meta(ge=250, le=1_000_000)] = Limits.memory_mb
    deadline_seconds: Seconds = Limits.deadline_seconds


class Late(Section, frozen=True):
    enabled: bool = False
    percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 10
    grace_minutes: Annotated[float, Meta(ge=0, le=525_600)] = 0


class Attempts(Section, frozen=True):
    enabled: bool = False
    per_day: Annotated[int, Meta(ge=1)] = 5


class Config(Section, frozen=True):
    """What the file says. A Course adds what the files that it names say."""

    parts: Mapping[str, PartPolicy]
    unseen: Unseen = Unseen()
    format: Literal[1] = 1
    title: str = "State-space search"
    limits: LimitsPolicy = LimitsPolicy()
    late: Late = Late()
    attempts: Attempts = Attempts()
    course: str = ""
    due: str = ""
    submit_to: str = "Gradescope"
    handout: HandoutPolicy = HandoutPolicy()
    slips: Slips = Slips()
    time_zone: str = ""

    @property
    def enabled(self) -> list[str]:
        """The parts that students write."""
        return [name for name, part in self.parts.items() if part.enabled and not part.given]

    @property
    def given(self) -> list[str]:
        """The parts that are handed out complete."""
        return [name for name, part in self.parts.items() if part.enabled and part.given]

    @property
    def on(self) -> list[str]:
        """The parts that are in the handout, to be written or given."""
        return [name for name, part in self.parts.items() if part.enabled]

    @property
    def on_gradescope(self) -> bool:
        return "gradescope" in self.submit_to.lower()

    @property
    def submit_by_push(self) -> bool:
        return not self.on_gradescope and bool(REPOSITORY.search(self.submit_to))

    @property
    def grading_python(self) -> tuple[int, int]:
        """Gradescope's image installs its own. Elsewhere the staff grade with the one they run."""
        return GRADING_PYTHON if self.on_gradescope else min(sys.version_info[:2], GRADING_PYTHON)

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.time_zone) if self.time_zone else None

    @property
    def worker_limits(self) -> Limits:
        return Limits(**asdict(self.limits))

    @property
    def slip_policy(self) -> SlipPolicy:
        return SlipPolicy(**asdict(self.slips))


def is_later(visibility: str, than: str) -> bool:
    return VISIBILITIES.index(visibility) > VISIBILITIES.index(than)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        tables: dict[str, Any] = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise StaffError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
    except (OSError, msgspec.DecodeError) as error:
        raise StaffError(f"cannot read {path}: {error}") from None
    return tables


def convert(value: Any, kind: Any, prefix: str = "") -> Any:
    """Have msgspec hold `value` to `kind`. Raise ValueError with the key that is wrong."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        problem, _, at = str(error).partition(" - at `$")
        field = re.search(r"(?:unknown|required) field `(.*)`", problem)
        key = ".".join(filter(None, (prefix, at.strip(".`"), field and field[1])))
        if field:
            problem = "there is no such key" if "unknown" in problem else "this key is required"
        elif "enum" in problem and key.endswith("visibility"):
            problem += f"; choose from {', '.join(VISIBILITIES)}"
        elif re.match(r"Expected `str`, got `(date|int)", problem):
            problem += "; put it in quotes"
        raise ValueError(f"{key}: {problem}") from None


@contextmanager
def about(key: str) -> Iterator[None]:
    """Put the key in front of a ValueError's message."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from None


@contextmanager
def about_file(file: Path) -> Iterator[None]:
    """Turn a ValueError into a message for the staff that names the file."""
    try:
        yield
    except ValueError as error:
        raise StaffError(f"{file}: {error}") from None
