"""Which of a student's tests are valid, and why the others are not.

The grader and the local guide both fill in a Review, and wording.py words it for both.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from support.checks.parts.tests.facade import MODULES
from support.checks.parts.tests.freedoms import COMBINATIONS
from support.checks.trouble import Trouble

STATEMENT = re.compile(r"(.+\.py):(\d{1,6})")  # how a line outside the tests is named
OUR_NAMES = (*MODULES, "EightPuzzle")


class Reason(NamedTuple):
    """One way in which a test fails on correct code."""

    trouble: Trouble  # beside the usual kinds, it may be "slow" or "flaky"
    freedoms: Sequence[str] = ()  # which decide whether it fails there


class Comparison(NamedTuple):
    """One test on two correct implementations that differ in `freedom`. None is a pass."""

    freedom: str
    usual: Trouble | None
    varied: Trouble | None


@dataclass
class Review:
    valid: set[str] = field(default_factory=set)
    idle: set[str] = field(default_factory=set)  # valid, but without an assertion
    skipped: set[str] = field(default_factory=set)
    #: Whatever fails on correct code: a test, a file that cannot be imported, or a STATEMENT.
    failing: dict[str, list[Reason]] = field(default_factory=dict)
    uncollected: str = ""  # a note on the tests that pytest does not run

    @property
    def statements(self) -> list[str]:
        return [name for name in self.failing if STATEMENT.fullmatch(name)]

    @property
    def unwritten(self) -> list[str]:
        return [
            name
            for name, (first, *_) in self.failing.items()
            if first.trouble.kind == "not-written" and not STATEMENT.fullmatch(name)
        ]

    @property
    def invalid(self) -> list[str]:
        others = {*self.statements, *self.unwritten}
        return [name for name in self.failing if name not in others]


def reasons(comparisons: Sequence[Comparison]) -> list[Reason]:
    """Give each line at which a test failed, with every freedom that decides whether it does."""
    failures: dict[tuple[float, ...], Trouble] = {}
    freedoms: dict[tuple[float, ...], list[str]] = {}
    for freedom, *results in comparisons:
        failures = {progress(each): each for each in results if each} | failures
        sooner, later = sorted(results, key=progress)
        # Where a test was stopped or crashed says nothing about how far it would have got.
        comparable = later is None or all(each and each.kind == "error" for each in results)
        if comparable and progress(sooner) < progress(later):
            freedoms.setdefault(progress(sooner), []).append(freedom)
    return [Reason(failures[at], _distinct(freedoms.get(at, []))) for at in sorted(failures)]


def progress(result: Trouble | None) -> tuple[float, ...]:
    """Say how far a test got, by the lines of its traceback. A pass is furthest."""
    return tuple(frame.line for frame in result.frames) if result else (math.inf,)


def _distinct(freedoms: Sequence[str]) -> list[str]:
    """Keep one example, in brackets, of each freedom. Name a combination only as a last resort."""
    single = [each for each in freedoms if each not in COMBINATIONS.values()]
    first_example: dict[str, str] = {}
    for each in single or freedoms[:1]:
        first_example.setdefault(each.partition(" (")[0], each)
    return list(first_example.values())


def searched_in(trouble: Trouble) -> str:
    """Name our module or class if the test looked there for a name that it does not have."""
    if not trouble.detail.startswith(("ImportError", "AttributeError")):
        return ""
    return next((name for name in OUR_NAMES if f"'{name}'" in trouble.detail), "")


def quoted_name(trouble: Trouble) -> str:
    """Return the name that an error is about, such as a missing key, attribute or module."""
    quoted = re.findall(r"'([^']+)'", trouble.detail)
    if trouble.detail.startswith("AttributeError"):
        quoted.reverse()  # the first is the class or module
    return next((name for name in quoted if name not in OUR_NAMES), "")
