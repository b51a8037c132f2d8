"""The student's own tests. Only the grader can score them; locally they get a guide.

guide.py          the local guide's three checks
local_session.py  their work in the worker
own_code.py       the student's code, made to use the freedoms of freedoms.py
faults.py         the student's code with small faults

The grader also uses these:

reading.py        what the test files show without being run
session.py        pytest
facade.py         the modules that tests import
review.py         why a test is invalid, and the words for that
"""

from functools import partial

from support.checks import Check, Context, Part, Verdict
from support.checks.parts.tests.reading import MOST_TESTS

CHECKS = (
    Check("your tests pass on your own code", 1),
    Check(
        "your tests accept every correct solution",
        1,
        id="your-tests-allow-what-the-contract-leaves-free",
    ),
    Check("your tests catch small faults in your own code", 1),
)


def grade(context: Context, with_faults: bool = True) -> list[Verdict | None]:
    from support.checks.parts.tests.guide import guide  # the grader's worker has no use for it

    return guide(context, with_faults)


PART = Part(
    extra_files=("test_search.py", "test_eight_puzzle.py"),
    needs_one_of=("bfs", "dfs", "astar", "puzzle"),
    checks=CHECKS,
    grade=grade,
    quick_grade=partial(grade, with_faults=False),
    scored_locally=False,
    uses_seed=False,
    text_values={"most_tests": f"{MOST_TESTS:,}"},
    local_note="Only the grader can score your tests: it runs them on our correct and faulty code. "
    "What you see here is advice, and not your score.",
)
