"""Compares this machine's Python, numpy and pytest with those of the official grader."""

import os
import re
import sys
from contextlib import suppress
from functools import cache

from support.course import GRADING_PACKAGES, GRADING_PYTHON

GRADING = {"Python": "{}.{}".format(*GRADING_PYTHON), **GRADING_PACKAGES}


@cache
def installed() -> dict[str, str]:
    python = "{}.{}".format(*sys.version_info)
    return {"Python": python} | {name: _version_of(name) for name in GRADING_PACKAGES}


def _version_of(package: str) -> str:
    """Read it from the name of the package's metadata: importlib.metadata is slow to load."""
    for folder in sys.path:
        with suppress(OSError):
            for name in os.listdir(folder or "."):
                if found := re.fullmatch(rf"{package}-(\d[^-]*)(-.*)?\.(dist|egg)-info", name):
                    return found[1]
    return "(none)"


def differing() -> list[str]:
    return [name for name, version in installed().items() if version != GRADING[name]]


def compared(names: list[str]) -> str:
    here, there = (" and ".join(f"{n} {side[n]}" for n in names) for side in (installed(), GRADING))
    return f"This ran with {here}, and the official grader has {there}."
