"""Reads assignment.toml, and checks it against the parts and files that it names."""

from __future__ import annotations

from difflib import get_close_matches
from pathlib import Path
from zoneinfo import available_timezones

from autograder import StaffError
from autograder.course.config import DEFAULT, Config, PartPolicy, read_toml
from autograder.course.parts import no_such_part, part_names
from autograder.course.terms import draw_what_is_missing
from autograder.course.validation import about, check_named, convert


def load_config(path: Path = DEFAULT) -> Config:
    tables = read_toml(path)
    if "read_from" in tables:
        raise StaffError(f"{path}: read_from: there is no such key")
    # Parts are checked one by one first, because msgspec does not name the key of a dict.
    parts = tables.get("parts")
    for name, table in parts.items() if isinstance(parts, dict) else ():
        with about(path):
            policy = convert(table, PartPolicy, f"parts.{name}")
        if name not in part_names() and not policy.folder:
            advice = no_such_part(name, part_names())
            raise StaffError(f"{path}: parts.{name}: {advice} (a part of your own needs a folder)")
        if "points" not in table and not policy.given:
            raise StaffError(f"{path}: parts.{name}.points: this key is required")
    with about(path):
        config: Config = convert(tables | {"read_from": str(path.absolute())}, Config)
    if not config.enabled:
        raise StaffError(f"{path}: parts: no part is enabled{' and not given' * bool(config.on)}")
    if config.time_zone:
        with about(path, "time_zone"):
            _check_zone(config.time_zone)
    check_named(config)
    draw_what_is_missing(config)
    return config


def _check_zone(name: str) -> None:
    """A name such as EST is refused too, because it stands for a zone with no summer time."""
    zones = sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")
    if name not in zones:
        ending = [zone for zone in zones if zone.lower().endswith(name.lower().replace(" ", "_"))]
        example = [*ending[: len(name) > 3], *get_close_matches(name, zones), "America/New_York"][0]
        raise ValueError(f'there is no zone "{name}": name a region and a city, as in "{example}"')
