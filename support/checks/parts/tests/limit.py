"""Finds the test files, and limits the number of tests."""

import re
from collections.abc import Iterable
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


def plainly_too_many(sources: Iterable[bytes]) -> bool:
    """Count the definitions, which takes far less time than importing them."""
    return sum(len(re.findall(rb"(?m)^[ \t]*def test", text)) for text in sources) > MOST_TESTS
