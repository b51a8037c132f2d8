"""Checks what an assignment.toml says against the parts and files that it names."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import msgspec

from autograder import StaffError
from autograder.course.cases import with_files_read
from autograder.course.config import VISIBILITIES, Config, PartPolicy, Section
from autograder.course.mutants import mutants_of
from autograder.course.named import handout_files, secret_files
from autograder.course.parts import PUBLIC_FILE
from autograder.course.rubric import priceable
from support.checks.part import Part, Table

PART_NAME = re.compile(r"[a-z][a-z0-9_-]*")


class CasesFile(Section, frozen=True):
    case: tuple[Table, ...] = ()


class AnyCase(msgspec.Struct):
    """The keys that a case of any part has."""

    name: Annotated[str, msgspec.Meta(pattern=r"\S")]
    public: bool = True


def check_named(config: Config) -> None:
    """Check the keys that name a file or a check. A part that uses none is not even imported."""
    for name, policy in config.parts.items():
        if folder := config.own_folder(name):
            with about(config.file, f"parts.{name}"):
                if not PART_NAME.fullmatch(name):
                    raise ValueError("a part's name is a small letter, then a-z, 0-9, _ or -")
            with about(config.file, f"parts.{name}.folder"):
                if not (folder / PUBLIC_FILE).is_file():
                    raise ValueError(f"there is no file {folder / PUBLIC_FILE}")
                _check_own_part(config.staff_part(name))
        for key in ("cases", "mutants"):
            _check_file(config, f"parts.{name}.{key}", getattr(policy, key))
    for name, policy in config.parts.items():
        if policy.term:
            with about(config.file, f"parts.{name}.term"):
                _check_term(config.staff_part(name), policy)
        if policy.weights:
            with about(config.file, f"parts.{name}.weights"):
                _check_weights(config.staff_part(name), policy.weights)
        if policy.prices:
            with about(config.file, f"parts.{name}.prices"):
                _check_ids("mistake", policy.prices, priceable(config.staff_part(name)))
        if policy.waive:
            with about(config.file, f"parts.{name}.waive"):
                _check_ids("check", policy.waive, [c.id for c in config.staff_part(name).checks])
        if policy.cases:
            with about(config.file, f"parts.{name}.cases: {policy.cases}"):
                _check_cases(config, name, config.tables[policy.cases])
        if policy.mutants:
            with about(config.file, f"parts.{name}.mutants: {policy.mutants}"):
                _check_mutants(config, name)
    _check_handout(config)


def check_needs(config: Config) -> None:
    """Refuse a homework that no student could finish. Grading alone does not ask for this."""
    for name in config.on:
        part = config.public_part(name)
        with about(config.file, f"parts.{name}"):
            if lacking := [other for other in part.needs if other not in config.on]:
                tables = " and ".join(f"[parts.{other}]" for other in lacking)
                raise ValueError(
                    f"this part needs {' and '.join(lacking)}. Switch {tables} on: with points, "
                    "for students to write, or with `given = true`, to hand it out complete"
                )
            written = set(config.enabled if name in config.enabled else config.on)
            if part.needs_one_of and not written & {*part.needs_one_of}:
                raise ValueError(
                    f"this part needs students to write one of {', '.join(part.needs_one_of)}. "
                    f"Switch one on, without `given = true`, or switch {name} off"
                )


@contextmanager
def about(file: Path, *keys: str) -> Iterator[None]:
    """Turn a ValueError into a message that names the file and the key."""
    try:
        yield
    except ValueError as error:
        raise StaffError(": ".join([str(file), *keys, str(error)])) from None


def convert(value: Any, kind: Any, prefix: str = "") -> Any:
    """Have msgspec hold `value` to `kind`. Raise ValueError with the key that is wrong."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        problem, _, at = str(error).partition(" - at `$")
        field = re.search(r"(?:unknown|required) field `(.*)`", problem)
        key = ".".join(filter(None, (prefix, at.strip(".`"), field and field[1])))
        if field:
            problem = "there is no such key" if "unknown" in problem else "this key is required"
        elif "enum" in problem and key.endswith("visibility"):
            problem += f"; choose from {', '.join(VISIBILITIES)}"
        elif re.match(r"Expected `str`, got `(date|int)", problem):
            problem += "; put it in quotes"
        raise ValueError(f"{key}: {problem}") from None


def _check_file(config: Config, key: str, name: str) -> None:
    with about(config.file, key):
        if name and not config.path(name).is_file():
            raise ValueError(f"there is no file {config.path(name)}")


def _check_own_part(part: Part) -> None:
    ids = [check.id for check in part.checks]
    if not ids:
        raise ValueError("the part has no checks")
    if twice := [each for each in ids if ids.count(each) > 1]:
        raise ValueError(f"two checks have the id {twice[0]!r}")


def _check_term(part: Part, policy: PartPolicy) -> None:
    if not part.draw or policy.given:
        raise ValueError(f"{'a given' if part.draw else 'this'} part draws nothing for a term")
    if not re.fullmatch(r"\w[\w .-]{0,59}", policy.term):
        raise ValueError('it names a file, so use letters, digits and hyphens: "2027-spring"')


def _check_ids(kind: str, given: Iterable[str], known: Collection[str]) -> None:
    if unknown := [each for each in given if each not in known]:
        advice = f"choose from {', '.join(known)}" if known else "this part has none"
        raise ValueError(f"there is no {kind} {unknown[0]!r}; {advice}")


def _check_weights(part: Part, weights: dict[str, float]) -> None:
    own = {check.id: check.weight for check in part.checks}
    _check_ids("check", weights, own)
    if not any((own | weights).values()):
        raise ValueError("at least one check needs a weight above 0")


def _check_cases(config: Config, part_name: str, tables: Table) -> None:
    part = config.staff_part(part_name)
    if not part.validate_case:
        raise ValueError("this part takes no cases")
    try:
        cases = convert(tables, CasesFile).case
    except ValueError as error:
        raise ValueError(f"{error}. Begin each case with [[case]], in double brackets") from None
    if not cases:
        raise ValueError("it holds no case. Begin each with [[case]], or take this key out")
    names = set()
    for number, case in enumerate(cases, 1):
        try:
            name = convert(case, AnyCase).name
            if name in names:
                raise ValueError("an earlier case has the same name")
            if part.case_keys:
                _check_keys(case, part.case_keys)
            part.validate_case(with_files_read(config, part_name, case))
        except (ValueError, TypeError) as error:
            raise ValueError(f"case {case.get('name') or number!r}: {error}") from None
        names.add(name)


def _check_keys(case: Table, keys: type) -> None:
    # msgspec refuses unknown keys only for its own structs, and students do not have msgspec.
    if unknown := case.keys() - {field.name for field in fields(keys)}:
        raise ValueError(f"{min(unknown)}: there is no such key")
    convert(case, keys)


def _check_mutants(config: Config, part_name: str) -> None:
    part = config.staff_part(part_name)
    if not part.validate_mutant:
        raise ValueError("this part takes no mutants")
    if not config.tables[config.parts[part_name].mutants]:
        raise ValueError("it holds no mutant. Begin each with its [name], or take this key out")
    for name, table in mutants_of(config, part_name).items():
        try:
            if not isinstance(table, dict):
                raise ValueError("begin each mutant with its [name], in single brackets")
            part.validate_mutant(name, table)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None


def _check_handout(config: Config) -> None:
    named = list(config.texts.items())
    named += [
        ("handout.files", n) for each in config.handout.files for n in handout_files(config, each)
    ]
    secrets = [config.file, *map(config.path, secret_files(config))] if named else []
    for key, name in named:
        _check_file(config, key, name)
        with about(config.file, key):
            if any(map(config.path(name).samefile, secrets)):
                raise ValueError(f"{name} holds secrets, so students must not get it")
