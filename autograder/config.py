"""Reads and checks assignment.toml."""

from __future__ import annotations

import difflib
import pkgutil
import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

import support.checks.parts
from autograder import ROOT, StaffError
from support.checks.student import Limits

DEFAULT = ROOT / "assignment.toml"

# From most to least open.
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")
Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]
Seconds = Annotated[float, Meta(ge=0.2, le=86_400)]


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the file. A key that we do not know is an error, not something to ignore."""


class PartPolicy(Table, frozen=True):
    points: Annotated[float, Meta(ge=0, le=10_000)]
    enabled: bool = True
    visibility: Visibility = "visible"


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


class Config(Table, frozen=True):
    parts: dict[str, PartPolicy]
    unseen: Unseen
    format: Literal[1] = 1
    title: str = "State-space search"
    limits: LimitsPolicy = LimitsPolicy()
    late: Late = Late()
    attempts: Attempts = Attempts()

    @property
    def enabled(self) -> list[str]:
        return [name for name, policy in self.parts.items() if policy.enabled]

    @property
    def total_points(self) -> float:
        return sum(self.parts[name].points for name in self.enabled)

    @property
    def worker_limits(self) -> Limits:
        return Limits(**msgspec.structs.asdict(self.limits))


def load_config(path: Path = DEFAULT) -> Config:
    try:
        tables: dict[str, Any] = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise StaffError(f"{path} is not UTF-8 text: save it again as UTF-8") from None
    except (OSError, msgspec.DecodeError) as error:
        raise StaffError(f"cannot read {path}: {error}") from None
    # Parts are checked one by one first, because msgspec does not name the key of a dict.
    parts = tables.get("parts")
    for name, policy in parts.items() if isinstance(parts, dict) else ():
        if name not in part_names():
            raise StaffError(f"{path}: parts.{name}: {no_such_part(name, part_names())}")
        _convert(policy, PartPolicy, path, f"parts.{name}")
    config: Config = _convert(tables, Config, path, "")
    if not config.enabled:
        raise StaffError(f"{path}: parts: no part is enabled")
    return config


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
        raise StaffError(f"{path}: {key}: {problem}") from None


def part_names() -> list[str]:
    """List the parts that have a module, whether or not they are configured."""
    return [module.name for module in pkgutil.iter_modules(support.checks.parts.__path__)]


def no_such_part(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
    return f"there is no part {name!r}; {advice}"


def public_part(name: str) -> ModuleType:
    return import_module(f"support.checks.parts.{name}")


def staff_part(name: str) -> ModuleType:
    """Return the module that grades a part on Gradescope."""
    secret = f"autograder.parts.{name}"
    return import_module(secret) if find_spec(secret) else public_part(name)
