"""The student's own tests. Locally we can only run them on the student's own code."""

from support.checks.part import Check, Context, Part, Verdict
from support.checks.parts.tests.task import PYTEST
from support.checks.trouble import printable

CHECKS = (Check("your tests pass on your own code", 1),)


def grade(context: Context) -> list[Verdict]:
    [outcome] = context.student(None).run(PYTEST, [context.limits.test_seconds], scale=120)
    passed, failed = outcome.seen["passed"], outcome.seen["failed"]
    if outcome.trouble:
        return [Verdict.troubled(outcome.trouble, printable(outcome.seen["running"] or "", 200))]
    if failed:
        names = "\n".join(f"  {printable(name, 200)}" for name in failed[:8])
        text = f"{passed} passed, and {len(failed)} did not:\n{names}\nRun `pytest` for details."
        return [Verdict(0, text)]
    if not passed:
        return [Verdict(0, "No test ran. Tests are functions test_... in files test_....py.")]
    return [Verdict(text=f"{passed} passed.")]


PART = Part(
    extra_files=("test_search.py", "test_eight_puzzle.py"),
    needs_one_of=("bfs", "dfs", "astar", "puzzle"),
    checks=CHECKS,
    grade=grade,
    scored_locally=False,
    uses_seed=False,
    local_note="Only the grader can score your tests: it runs them on correct and faulty code of "
    "ours. Passing on your own code does not show that they are valid, or catch anything.",
)
