"""The keys of assignment.toml."""

from __future__ import annotations

import posixpath
import re
import sys
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, astuple

from autograder import ROOT, StaffError
from autograder.course.parts import part_names, public_part, staff_part
from support.checks.grading.marks import SlipPolicy
from support.checks.part import Check, Part
from support.checks.points import total
from support.checks.student import Limits
from support.course import GRADING_PYTHON

FILE_NAME = "assignment.toml"
DEFAULT = ROOT / FILE_NAME
PACKED = "course-files"  # the folder of the staff zip that holds the files which a course names
STOCK_SEED = 740_219_586_317  # everyone who has searchlab knows it, so no release uses it

# From most to least open.
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")
Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]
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


class Config(Section, frozen=True, dict=True):
    parts: dict[str, PartPolicy]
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
    read_from: str = str(DEFAULT)  # not a key of the file, but its path; it stays last

    def __eq__(self, other: object) -> bool:
        """Two files that say the same are equal, wherever they lie."""
        return isinstance(other, Config) and astuple(self)[:-1] == astuple(other)[:-1]

    @property
    def file(self) -> Path:
        return Path(self.read_from)

    def path(self, name: str) -> Path:
        """Find a file that this one names, in the course's folder or in its staff zip."""
        if self.file.parent == ROOT and (ROOT / PACKED).is_dir():
            return ROOT / packed_name(name)
        return self.file.parent / plain_path(name)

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
    def marked_by_staff(self) -> list[str]:
        """The parts that students write, and to which the grader gives no points."""
        return [name for name in self.enabled if self.public_part(name).marked_by_staff]

    def graded_points(self, name: str) -> float:
        """The points of a part that are the grader's to give."""
        return 0 if self.public_part(name).marked_by_staff else self.parts[name].points

    @property
    def total_points(self) -> float:
        return total(map(self.graded_points, self.enabled))

    @property
    def whole_points(self) -> float:
        """The grader's points and the staff's together."""
        return total(self.parts[name].points for name in self.enabled)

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

    def own_folder(self, name: str) -> Path | None:
        """The folder of a part that is the course's own."""
        folder = self.parts[name].folder if name in self.parts else ""
        return self.path(folder) if folder else None

    def public_part(self, name: str) -> Part:
        return self._testing_own_parts(name, public_part(name, self.own_folder(name)))

    def staff_part(self, name: str) -> Part:
        part = self._testing_own_parts(name, staff_part(name, self.own_folder(name)))
        more = [
            Check(f"catch faults in {own}", 4, id=own) for own in self.own_parts_tested_by(name)
        ]
        return replace(part, checks=(*part.checks, *more)) if more else part

    def own_parts_tested_by(self, name: str) -> list[str]:
        """The course's own parts that this part's mutants edit, in the order of their file."""
        file = self.parts[name].mutants if name in self.parts else ""
        entries = self.tables[file].values() if file and self.path(file).is_file() else ()
        lists = (each.get("parts") for each in entries if isinstance(each, dict))
        named = dict.fromkeys(
            str(part) for each in lists if isinstance(each, list) for part in each
        )
        return [part for part in named if part in self.on and part not in part_names()]

    def _testing_own_parts(self, name: str, part: Part) -> Part:
        if not (own := self.own_parts_tested_by(name)):
            return part
        examples = part.extra_files if set(part.needs_one_of) & set(self.enabled) else ()
        return replace(part, needs_one_of=(*part.needs_one_of, *own), extra_files=examples)

    @property
    def texts(self) -> dict[str, str]:
        """The course's own files of text for the handout, each by the key that names it."""
        named = {f"parts.{name}.text": part.text for name, part in self.parts.items()}
        named |= {
            "handout.intro": self.handout.intro,
            "handout.background": self.handout.background or "",
        }
        return {key: name for key, name in named.items() if name}

    @cached_property
    def tables(self) -> dict[str, dict[str, Any]]:
        """Each file of cases or mutants, by the name that it has here."""
        names = {name for part in self.parts.values() for name in (part.cases, part.mutants)}
        return {name: read_toml(self.path(name)) for name in names if name}


def plain_path(name: str) -> str:
    """Spell a path one way, though it was typed on Windows or with ./ in front."""
    return PureWindowsPath(name).as_posix()


def packed_name(name: str) -> str:
    """Where a named file lies in the staff zip, even one from outside the course's folder."""
    steps = posixpath.normpath(plain_path(name)).split("/")
    return posixpath.normpath(
        "/".join([PACKED, *({"..": "__up__", "": "__root__"}.get(step, step) for step in steps)])
    )


def read_toml(path: Path) -> dict[str, Any]:
    try:
        tables: dict[str, Any] = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise StaffError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
    except (OSError, msgspec.DecodeError) as error:
        raise StaffError(f"cannot read {path}: {error}") from None
    return tables
