"""The faults that a course plants: ours and its own, in the parts that its students write."""

from __future__ import annotations

import re
from collections.abc import Collection

import msgspec
from msgspec.structs import replace

from autograder import StaffError
from autograder.parts.tests.implementations import CORRECT, FAULTY, FILES, Implementation
from support.checks.part import Check, Sample, Settings, Table
from support.checks.parts.tests.facade import MODULES

GROUPS = {
    "bfs": Check("catch faults in bfs", 4, id="bfs"),
    "dfs": Check("catch faults in dfs", 4, id="dfs"),
    "astar": Check("catch faults in astar", 8, id="astar"),
    "statistics": Check("catch faults in the statistics", 3, id="statistics"),
    "puzzle": Check("catch faults in the eight puzzle", 6, id="puzzle"),
}


def implementations(settings: Settings) -> list[Implementation]:
    """List ours and then the course's own, correct and faulty alike."""
    return [*CORRECT, *FAULTY, *(read_own(*entry) for entry in settings.mutants.items())]


def planted(settings: Settings, parts: Collection[str]) -> list[Implementation]:
    """Keep the faults that lie in `parts`: students need not test what they did not write."""
    written = set(parts or FILES)
    return [
        replace(each, parts=tuple(part for part in each.parts if part in written))
        for each in implementations(settings)
        if not each.correct and written & set(each.parts)
    ]


def read_own(name: str, table: Table) -> Implementation:
    """Read an entry of a course's own file, or raise ValueError."""
    if not isinstance(table, dict):
        raise ValueError("a mutant is a table, such as [astar-gives-up]")
    if any(name == each.name for each in FAULTY):
        raise ValueError("one of searchlab's own mutants has this name")
    try:
        mutant = msgspec.convert({**table, "name": name}, Implementation)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None
    _check(mutant)
    if all(mutant.source(part) == mutant.base(part) for part in mutant.parts):
        raise ValueError("its edits change nothing")
    return mutant


def _check(mutant: Implementation) -> None:
    if mutant.own:
        if mutant.parts != (mutant.own.part,) or mutant.builds_on:
            raise ValueError(
                f"an entry for {mutant.own.part} names no other part, and builds on nothing"
            )
        if not mutant.own.module.isidentifier() or mutant.own.module in MODULES:
            raise ValueError(
                f"tests can import only a module with a name of its own, not {mutant.own.file}"
            )
    elif unknown := set(mutant.parts) - FILES.keys():
        raise ValueError(
            f"parts: {min(unknown)} is none of {', '.join(FILES)}, nor a part of yours"
        )
    elif len({FILES[part] for part in mutant.parts}) != 1:
        raise ValueError("its parts must be puzzle alone, or some of bfs, dfs and astar")
    groups = [mutant.group] if mutant.own else GROUPS
    if not any(re.fullmatch(rf"{re.escape(group)}-[\w-]+", mutant.name) for group in groups):
        starts = ", ".join(f"{group}-" for group in groups)
        raise ValueError(f"its name must be words with hyphens, and start with one of {starts}")
    if not mutant.about or not (mutant.hint or mutant.correct):
        raise ValueError("it needs an about" if mutant.correct else "it needs a hint and an about")
    try:
        mutant.bytecode([mutant.own] if mutant.own else [])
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
    offered, tests = [], {}
    for each in sorted(implementations(settings), key=lambda each: not each.correct):
        if each.correct:
            offered += _correct_samples(each)
            continue
        files = {each.file(part): each.source(part) for part in each.parts}
        offered.append(Sample(each.name, each.parts, files, True, each.diagnosis, each.telltales()))
        if each.test:
            tests[f"test_{each.name.replace('-', '_')}.py"] = each.test
    return [*offered, Sample("the mutants' own tests", (), tests)] if tests else offered


def _correct_samples(each: Implementation) -> list[Sample]:
    """One that builds on others may give each of its parts another text of the same file."""
    by_text: dict[tuple[str, str], tuple[str, ...]] = {}
    for part in each.parts:
        key = each.file(part), each.source(part)
        by_text[key] = (*by_text.get(key, ()), part)
    suffix = " in {}" if len(by_text) > 1 else ""
    return [
        Sample(each.name + suffix.format(", ".join(parts)), parts, {file: text})
        for (file, text), parts in by_text.items()
    ]
