"""The limit on the number of tests."""

import re
from collections.abc import Iterable

MOST_TESTS = 2_000
TOO_MANY = (
    f"You have more than {MOST_TESTS:,} tests, so none was run. Each case of a parametrized test "
    "counts as one. A few dozen well-chosen tests are enough for full marks."
)


class TooManyTests(KeyboardInterrupt):
    """It is of the one kind that pytest does not take for an error in a single file."""


def plainly_too_many(sources: Iterable[bytes]) -> bool:
    """Count the definitions, which takes far less time than importing them."""
    return sum(len(re.findall(rb"(?m)^[ \t]*def test", text)) for text in sources) > MOST_TESTS
