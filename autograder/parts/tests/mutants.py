"""The faults that a course plants: ours and its own, in the parts that its students write."""

from __future__ import annotations

import re
from collections.abc import Collection

import msgspec

from autograder import StaffError
from autograder.parts.tests.implementations import (
    CORRECT,
    FAULTY,
    FILES,
    Implementation,
    from_table,
)
from support.checks.part import Check, Sample, Settings, Table

GROUPS = {
    "bfs": Check("catch faults in bfs", 4, id="bfs"),
    "dfs": Check("catch faults in dfs", 4, id="dfs"),
    "astar": Check("catch faults in astar", 8, id="astar"),
    "statistics": Check("catch faults in the statistics", 3, id="statistics"),
    "puzzle": Check("catch faults in the eight puzzle", 6, id="puzzle"),
}


def every_mutant(settings: Settings) -> list[Implementation]:
    return [*FAULTY, *(read_own(name, table) for name, table in settings.mutants.items())]


def planted(settings: Settings, parts: Collection[str]) -> list[Implementation]:
    """Students cannot be asked to test what they were not asked to write."""
    written = FILES.keys() & parts or FILES.keys()
    return [each.only_in(written) for each in every_mutant(settings) if written & set(each.parts)]


def read_own(name: str, table: Table) -> Implementation:
    """Read an entry of a course's own file, or raise ValueError."""
    if not isinstance(table, dict):
        raise ValueError("a mutant is a table, such as [astar-gives-up]")
    if any(name == each.name for each in FAULTY):
        raise ValueError("one of searchlab's own mutants has this name")
    try:
        mutant = from_table(name, table)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None
    _check(mutant)
    if all(mutant.source(part) == CORRECT[0].source(part) for part in mutant.parts):
        raise ValueError("its edits change nothing")
    return mutant


def _check(mutant: Implementation) -> None:
    if mutant.group not in GROUPS or not re.fullmatch(r"\w+-[\w-]+", mutant.name):
        starts = ", ".join(f"{group}-" for group in GROUPS)
        raise ValueError(f"its name must be words with hyphens, and start with one of {starts}")
    if not mutant.hint or not mutant.about:
        raise ValueError("it needs a hint and an about")
    if len({FILES[part] for part in mutant.parts}) != 1:
        raise ValueError("its parts must be puzzle alone, or some of bfs, dfs and astar")
    try:
        mutant.bytecode()
        compile(mutant.test, "its test", "exec")
    except StaffError as error:
        raise ValueError(str(error)) from None
    except SyntaxError as error:
        code = "its test" if error.filename == "its test" else "the edited code"
        line = (error.text or "").strip()
        raise ValueError(f"{code} is not Python: {error.msg}: {line}") from None


def samples(settings: Settings) -> list[Sample]:
    """Offer each implementation as a submission, so that `verify` proves what it is said to be.

    The sample without parts is no submission: its files join the solution's.
    """
    for mutant in FAULTY:
        try:
            _check(mutant)
        except ValueError as error:
            raise StaffError(f"the mutant {mutant.name}: {error}") from None
    faulty = every_mutant(settings)
    offered = [sample for each in CORRECT for sample in _correct_samples(each)]
    offered += [
        Sample(each.name, each.parts, _files(each), True, each.diagnosis, each.telltales())
        for each in faulty
    ]
    tests = {f"test_{each.name.replace('-', '_')}.py": each.test for each in faulty if each.test}
    return [*offered, Sample("the mutants' own tests", (), tests)] if tests else offered


def _correct_samples(each: Implementation) -> list[Sample]:
    """One that builds on others may give each of its parts another text of the same file."""
    by_text: dict[tuple[str, str], tuple[str, ...]] = {}
    for part in each.parts:
        key = FILES[part], each.source(part)
        by_text[key] = (*by_text.get(key, ()), part)
    suffix = " in {}" if len(by_text) > 1 else ""
    return [
        Sample(each.name + suffix.format(", ".join(parts)), parts, {file: text})
        for (file, text), parts in by_text.items()
    ]


def _files(implementation: Implementation) -> dict[str, str]:
    return {FILES[part]: implementation.source(part) for part in implementation.parts}
