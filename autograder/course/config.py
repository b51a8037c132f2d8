"""Reads and checks assignment.toml."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, astuple

from autograder import ROOT, StaffError
from autograder.course.parts import no_such_part, part_names, public_part, staff_part
from support.checks.part import Part, Settings
from support.checks.scoring import SlipPolicy, total
from support.checks.student import Limits

__all__ = ["Config", "load_config", "no_such_part", "part_names", "public_part", "staff_part"]

FILE_NAME = "assignment.toml"
DEFAULT = ROOT / FILE_NAME
PACKED = "course-files"  # the folder of the staff zip that holds the files which a course names
STOCK_SEED = 740219586317  # everyone who has searchlab knows it

# From most to least open.
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")
Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]
SHOWN = {
    "after_due_date": "shown after the due date",
    "after_published": "shown when grades are published",
    "hidden": "never shown",
}
Seconds = Annotated[float, Meta(ge=0.2, le=86_400)]
Points = Annotated[float, Meta(ge=0, le=10_000)]


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the file. A key that we do not know is an error, not something to ignore."""


class PartPolicy(Table, frozen=True):
    points: Points = 0
    enabled: bool = True
    visibility: Visibility = "visible"
    given: bool = False
    weights: dict[str, Points] = {}
    cases: str = ""
    mutants: str = ""
    folder: str = ""


class Handout(Table, frozen=True):
    intro: str = ""
    files: tuple[str, ...] = ()


class Slips(Table, frozen=True):
    keep: Annotated[float, Meta(ge=0, lt=1)] = SlipPolicy.keep
    show_line: bool = SlipPolicy.show_line


class Unseen(Table, frozen=True):
    seed: int
    visibility: Visibility = "visible"
    share: Annotated[float, Meta(gt=0, lt=1)] = 0.5


class LimitsPolicy(Table, frozen=True):
    case_seconds: Seconds = Limits.case_seconds
    import_seconds: Seconds = Limits.import_seconds
    test_seconds: Seconds = Limits.test_seconds
    suite_seconds: Seconds = Limits.suite_seconds
    memory_mb: Annotated[int, Meta(ge=250, le=1_000_000)] = Limits.memory_mb
    deadline_seconds: Seconds = Limits.deadline_seconds


class Late(Table, frozen=True):
    enabled: bool = False
    percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 10
    grace_minutes: Annotated[float, Meta(ge=0, le=525_600)] = 0


class Attempts(Table, frozen=True):
    enabled: bool = False
    per_day: Annotated[int, Meta(ge=1)] = 5


class Config(Table, frozen=True, dict=True):
    parts: dict[str, PartPolicy]
    unseen: Unseen
    format: Literal[1] = 1
    title: str = "State-space search"
    limits: LimitsPolicy = LimitsPolicy()
    late: Late = Late()
    attempts: Attempts = Attempts()
    course: str = ""
    due: str = ""
    submit_to: str = "Gradescope"
    handout: Handout = Handout()
    slips: Slips = Slips()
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

    def graded_points(self, name: str) -> float:
        """The points of a part that are the grader's to give."""
        return 0 if self.public_part(name).marked_by_staff else self.parts[name].points

    @property
    def total_points(self) -> float:
        return total(map(self.graded_points, self.enabled))

    @property
    def worker_limits(self) -> Limits:
        return Limits(**asdict(self.limits))

    @property
    def slip_policy(self) -> SlipPolicy:
        return SlipPolicy(self.slips.keep, self.slips.show_line)

    def own_folder(self, name: str) -> Path | None:
        """The folder of a part that is the course's own."""
        folder = self.parts[name].folder if name in self.parts else ""
        return self.path(folder) if folder else None

    def public_part(self, name: str) -> Part:
        return public_part(name, self.own_folder(name))

    def staff_part(self, name: str) -> Part:
        return staff_part(name, self.own_folder(name))

    def settings(self, name: str, secret_cases: bool = True) -> Settings:
        """What the course says about a part, with the files that it names read."""
        policy = self.parts.get(name, PartPolicy())
        cases = self.tables[policy.cases].get("case", []) if policy.cases else []
        cases = [case for case in cases if secret_cases or case.get("public", True)]
        mutants = self.tables[policy.mutants] if policy.mutants else {}
        starter: list[str] = []
        if (part := self.public_part(name)).marked_by_staff and part.file:
            from autograder.release.written_questions import cut_at_answers  # it imports Config

            starter = cut_at_answers(self, part.file)
        return Settings(policy.points, policy.weights, cases, mutants, starter)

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


def load_config(path: Path = DEFAULT) -> Config:
    from autograder.course.validation import check_named  # it imports this module

    tables = read_toml(path)
    if "read_from" in tables:
        raise StaffError(f"{path}: read_from: there is no such key")
    # Parts are checked one by one first, because msgspec does not name the key of a dict.
    parts = tables.get("parts")
    for name, table in parts.items() if isinstance(parts, dict) else ():
        policy = _convert(table, PartPolicy, path, f"parts.{name}")
        if name not in part_names() and not policy.folder:
            advice = no_such_part(name, part_names())
            raise StaffError(f"{path}: parts.{name}: {advice} (a part of your own needs a folder)")
        if "points" not in table and not policy.given:
            raise StaffError(f"{path}: parts.{name}.points: this key is required")
    config: Config = _convert(tables | {"read_from": str(path.absolute())}, Config, path, "")
    if not config.enabled:
        raise StaffError(f"{path}: parts: no part is enabled{' and not given' * bool(config.on)}")
    check_named(config)
    return config


def read_toml(path: Path) -> dict[str, Any]:
    try:
        tables: dict[str, Any] = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise StaffError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
    except (OSError, msgspec.DecodeError) as error:
        raise StaffError(f"cannot read {path}: {error}") from None
    return tables


def _convert(value: Any, kind: type, path: Path, prefix: str) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        problem, _, at = str(error).partition(" - at `$")
        field = re.search(r"(?:unknown|required) field `(.*)`", problem)
        key = ".".join(filter(None, (prefix, at.strip(".`"), field and field[1])))
        if "unknown field" in problem:
            problem = "there is no such key"
        elif "enum" in problem and key.endswith("visibility"):
            problem += f"; choose from {', '.join(VISIBILITIES)}"
        elif re.match(r"Expected `str`, got `(date|int)", problem):
            problem += "; put it in quotes"
        raise StaffError(f"{path}: {key}: {problem}") from None
