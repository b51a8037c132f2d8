"""Words the local guide. `seen` is what the task FREEDOMS saw."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from support.checks import Verdict
from support.checks.parts.tests.assertions import is_assertion
from support.checks.parts.tests.facade import MODULES
from support.checks.text import paragraph, printable
from support.checks.trouble import Trouble

if TYPE_CHECKING:
    from support.checks.parts.tests.faults import Fault

MOST_IN_FULL, MOST_NAMED = 8, 60
Failure = dict[str, Any]

# The grader says these too.
DEPENDS = "This test depends on {}. Correct code may differ in that."
ONLY_GIVEN_NAMES = (
    "The grader uses our code, which has only the names in the files that you were given."
)
TOO_SLOW = (
    "It ran out of time and was stopped. Is its problem too large? For example, a search "
    "from an unsolvable board must try 181,440 boards."
)


def names(tests: Sequence[str], most: int = MOST_NAMED) -> str:
    listed = ", ".join(printable(test.split("::", 1)[-1], 100) for test in tests[:most] if test)
    return listed + f" and {len(tests) - most} more" * (len(tests) > most)


def on_stopping(tests: Sequence[str], trouble: Trouble) -> Verdict:
    """The run was given up, at the last of these tests."""
    verdict = Verdict.troubled(trouble, names(tests))
    if trouble.kind == "timeout" and "::" in tests[-1]:
        return replace(verdict, text=f"{names(tests)}\n\n{paragraph(TOO_SLOW)}")
    return verdict


def on_own_code(seen: dict[str, Any], stopped: dict[str, Trouble]) -> Verdict:
    failed = {each["test"]: _trouble(each) for each in seen["failed"]} | stopped
    # These may well pass under pytest, so they say nothing about the student's code.
    unavailable = [test for test, why in failed.items() if _is_unavailable(why)]
    failed = {test: why for test, why in failed.items() if test not in unavailable}
    passed, blocks = len(seen["passed"]), []
    if failed:
        lines = [f"  {printable(test, 200)}: {_briefly(why)}" for test, why in failed.items()]
        heading = f"{passed} passed, and {len(failed)} did not:"
        blocks += ["\n".join([heading, *lines[:MOST_IN_FULL], "Run `pytest` for details."])]
        slow = [test for test, why in failed.items() if why.kind == "timeout"]
        blocks += [paragraph(f"{names([test])}: {TOO_SLOW}") for test in slow[:1]]
    elif passed:
        blocks += [f"{passed} passed."]
    elif not unavailable:
        blocks += ["No test ran. A test is a function named test_* in a file named test_*.py."]
    if unavailable:
        why = "Invalid on the grader, because they use a name or module that it does not have"
        blocks += [paragraph(f"{why}: {names(unavailable)}.")]
    if seen["uncollected"]:
        blocks += [printable(seen["uncollected"], 5_000)]
    if seen["idle"]:
        idle = names(seen["idle"])
        blocks += [paragraph(f"These have no assertion, so they catch nothing: {idle}.")]
    for statement in seen["statements"][:MOST_IN_FULL]:
        trouble = _trouble(statement)
        fails = "will fail on the grader" if _lacks_a_name(trouble) else "fails"
        title = paragraph(f"This line {fails}. Only the tests that need it are affected.")
        blocks += [f"{title}\n{textwrap.indent(_explained(trouble), '  ')}"]
    not_begun = failed and not passed and all(why.kind == "not-written" for why in failed.values())
    diagnosis = "not-written" if not_begun else None
    text = "\n\n".join(blocks)
    return Verdict(bool(passed and not failed), text, diagnosis, data={"idle": seen["idle"]})


def worth_naming(invalid: Sequence[Failure]) -> list[Failure]:
    """A test that is not written yet has been named already."""
    return [each for each in invalid if _trouble(each).kind != "not-written"]


def on_freedoms(seen: dict[str, Any], correct: list[str], unchecked: list[str]) -> Verdict:
    invalid, blocks = worth_naming(seen["invalid"]), []
    if correct:
        found = f"{len(invalid)} of them would be invalid" if invalid else "All seem to be valid"
        blocks += [
            paragraph(
                "The assignment lets correct code differ in some ways, so we ran your tests on "
                f"other correct versions of your {', '.join(correct)}. {found}."
            )
        ]
    rest: dict[str, list[str]] = {}
    for each in invalid[MOST_IN_FULL:]:
        rest.setdefault(_reason(each), []).append(each["test"])
    blocks += map(_in_full, invalid[:MOST_IN_FULL])
    blocks += [paragraph(f"Also invalid: {names(tests)}. {why}") for why, tests in rest.items()]
    if unchecked:
        parts = ", ".join(unchecked)
        blocks += [paragraph(f"Tests of {parts} can be tried once that code passes its checks.")]
    if seen["large"]:
        blocks += [paragraph(f"These are too large for us to check: {names(seen['large'], 8)}.")]
    data = {"invalid": {each["test"]: each["depends_on"] for each in invalid}}
    return Verdict(not invalid, "\n\n".join(blocks), data=data)


def on_faults(tried: dict[Fault, bool], survivors: list[Fault], unused: list[str]) -> Verdict:
    """`tried` says whether each was caught. `survivors` are those to show."""
    by_part: dict[str, list[bool]] = {}
    for fault, caught in tried.items():
        by_part.setdefault(fault.part, []).append(caught)
    counts = ", ".join(f"{part} {sum(each)} of {len(each)}" for part, each in by_part.items())
    blocks = [
        paragraph(
            f"We made {len(tried)} small changes to copies of your code, and each one fails our "
            f"checks. Your valid tests catch {sum(tried.values())} of them: {counts}."
        ),
        *map(_survivor, survivors),
    ]
    if unused:
        why = "Not used here, because they take long or write files"
        blocks += [paragraph(f"{why}: {names(unused, 8)}.")]
    data = {"caught": sum(tried.values()), "tried": len(tried)}
    return Verdict(any(tried.values()), "\n\n".join(blocks), data=data)


def _survivor(fault: Fault) -> str:
    before, after = fault.source.split("\n"), fault.edited().split("\n")
    first = fault.source.count("\n", 0, fault.edit.start)
    while before[first:] and after[first:] and before[first] == after[first]:
        first += 1
    while before[first:] and after[first:] and before[-1] == after[-1]:
        del before[-1], after[-1]
    heading = f"No test notices this change to {fault.part}, at line {first + 1} of {fault.file}"
    changed = textwrap.dedent("\n".join([*before[first:], *after[first:]])).split("\n")
    signs = "-" * len(before[first:]) + "+" * len(after[first:])
    lines = [f"  {sign} {printable(line, 120)}" for sign, line in zip(signs, changed, strict=False)]
    return "\n".join([paragraph(f'{heading}. It fails our check "{fault.fails}":'), *lines[:12]])


def _in_full(invalid: Failure) -> str:
    trouble = _trouble(invalid)
    more = trouble.traceback() if is_assertion(trouble.detail) else _explained(trouble)
    text = textwrap.indent(f"{paragraph(_reason(invalid))}\n{more}", "  ")
    return f"Invalid: {printable(invalid['test'], 200)}\n{text}"


def _reason(invalid: Failure) -> str:
    choice = invalid["depends_on"]
    if _is_unavailable(_trouble(invalid)):
        return "It uses something that the grader does not have."
    return DEPENDS.format(choice) if choice else "It fails on code that passes our checks."


def _trouble(failure: Failure) -> Trouble:
    return Trouble.reported(failure["trouble"])


def _lacks_a_name(trouble: Trouble) -> bool:
    ours = any(f"'{name}'" in trouble.detail for name in (*MODULES, "EightPuzzle"))
    return ours and trouble.detail.startswith(("ImportError", "AttributeError"))


def _is_unavailable(trouble: Trouble) -> bool:
    return trouble.kind == "missing-import" or _lacks_a_name(trouble)


def _explained(trouble: Trouble) -> str:
    return f"{trouble}\n{paragraph(ONLY_GIVEN_NAMES)}" if _lacks_a_name(trouble) else str(trouble)


def _briefly(trouble: Trouble) -> str:
    if trouble.kind == "not-written":
        return "not written yet"
    if trouble.kind == "timeout":
        return "ran out of time"
    text = trouble.detail if trouble.kind == "error" else str(trouble)
    return printable(text.partition("\n")[0], 100)
