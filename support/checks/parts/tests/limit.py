"""Finds the test files, and limits how many tests there are and what they cost."""

import re
from collections.abc import Container, Iterable, Mapping
from itertools import accumulate
from pathlib import Path

MOST_TESTS = 2_000
TOO_MANY = (
    f"You have more than {MOST_TESTS:,} tests, so none was run. Each case of a parametrized test "
    "counts as one. A few dozen well-chosen tests are enough for full marks."
)


class TooManyTests(KeyboardInterrupt):
    """It is a KeyboardInterrupt, since pytest catches anything else while it imports a file."""


def find_test_files(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("test_*.py") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def over_budget(costs: Mapping[str, float], budget: float, first: Container[str] = ()) -> list[str]:
    """Return the costliest tests, as many as must go for the rest to fit. Drop `first` first."""
    tests = sorted(costs, key=lambda test: (test in first, costs[test]))
    totals = accumulate(max(costs[test], 0) for test in tests)
    return [test for test, total in zip(tests, totals, strict=True) if total > budget]


def plainly_too_many(sources: Iterable[bytes]) -> bool:
    """Count the definitions, which takes far less time than importing them."""
    return sum(len(re.findall(rb"(?m)^[ \t]*def test", text)) for text in sources) > MOST_TESTS
