"""Compares this machine's Python, numpy and pytest with those of the official grader."""

from __future__ import annotations

import sys
from functools import cache
from importlib import metadata

from support.course import GRADING_PACKAGES, GRADING_PYTHON

GRADING = {"Python": "{}.{}".format(*GRADING_PYTHON), **GRADING_PACKAGES}


@cache
def installed() -> dict[str, str]:
    versions = {"Python": "{}.{}".format(*sys.version_info)}
    for name in GRADING_PACKAGES:
        try:
            versions[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            versions[name] = "(none)"
    return versions


def differing() -> list[str]:
    return [name for name, version in installed().items() if version != GRADING[name]]


def compared(names: list[str]) -> str:
    here, there = (" and ".join(f"{n} {side[n]}" for n in names) for side in (installed(), GRADING))
    return f"This ran with {here}, and the official grader has {there}."
