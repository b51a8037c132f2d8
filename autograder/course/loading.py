"""Reads assignment.toml and the files that it names, checks them, and makes a Course."""

from __future__ import annotations

import json
import posixpath
import re
import sys
from collections.abc import Iterator
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated
from zoneinfo import available_timezones

import msgspec
from msgspec.structs import asdict, replace

from autograder.course import Course
from autograder.course.config import (
    DEFAULT,
    Config,
    PartPolicy,
    Section,
    about,
    about_file,
    convert,
    read_toml,
)
from autograder.course.files import files_under, locate, plain_path
from autograder.course.parts import (
    PUBLIC_FILE,
    SECRET_FILE,
    SOLUTION,
    TEXT_FILE,
    CoursePart,
    Parts,
    no_such_part,
    part_names,
)
from autograder.course.rubric import priceable
from autograder.course.stencil import name_in_handout
from support.checks.files import write_atomically
from support.checks.part import Table

PART_NAME = re.compile(r"[a-z][a-z0-9_-]*")
MOST_BYTES = 2**20  # of a file that a case names


class CasesFile(Section, frozen=True):
    case: tuple[Table, ...] = ()


class AnyCase(msgspec.Struct):
    """The keys that a case of any part has."""

    name: Annotated[str, msgspec.Meta(pattern=r"\S")]
    public: bool = True


def load_config(path: Path = DEFAULT) -> Course:
    tables = read_toml(path)
    with about_file(path):
        config = _checked(tables)
    with about_file(path.absolute()):
        return _Loader(path.absolute(), config).course()


def _checked(tables: Table) -> Config:
    # Parts are checked one by one first, because msgspec does not name the key of a dict.
    parts = tables.get("parts")
    for name, table in parts.items() if isinstance(parts, dict) else ():
        policy = convert(table, PartPolicy, f"parts.{name}")
        if name not in part_names() and not policy.folder:
            advice = no_such_part(name, part_names())
            raise ValueError(f"parts.{name}: {advice} (a part of your own needs a folder)")
        if "points" not in table and not policy.given:
            raise ValueError(f"parts.{name}.points: this key is required")
        if not PART_NAME.fullmatch(name):
            raise ValueError(
                f"parts.{name}: a part's name is a small letter, then a-z, 0-9, _ or -"
            )
    config: Config = convert(tables, Config)
    if not config.enabled:
        raise ValueError(f"parts: no part is enabled{' and not given' * bool(config.on)}")
    if config.time_zone:
        _check_zone(config.time_zone)
    return config


class _Loader:
    """Notes each file as it finds it. A part that names no file or id is not even imported."""

    def __init__(self, file: Path, config: Config) -> None:
        self.file, self.config = file, config
        self.named: dict[str, Path] = {}
        self.secrets = [file]

    def course(self) -> Course:
        parts = {name: self.part(name, policy) for name, policy in self.config.parts.items()}
        texts = {f"parts.{name}.text": part.text for name, part in parts.items()}
        texts["handout.intro"] = self.config.handout.intro
        texts["handout.background"] = self.config.handout.background or ""
        for key, name in texts.items():
            if name:
                self.for_students(key, name)
        added = tuple(self.handout_files(parts))
        keys: Table = asdict(self.config) | {"parts": parts}
        course = Course(**keys, file=self.file, named=self.named, added=added)
        for name, part in parts.items():
            for mutant, table in course.mutants(name).items():
                with about(f"parts.{name}.mutants: {part.mutants}: {mutant}"):
                    assert part.staff.validate_mutant
                    part.staff.validate_mutant(mutant, table)
        for part in parts.values():  # last, because it takes a minute
            if (path := part.term_file) and not path.exists() and part.staff.draw:
                print(
                    f"Drawing the {part.name} of {part.term} into {path}: keep that file",
                    file=sys.stderr,
                )
                write_atomically(path, json.dumps(part.staff.draw(part.term)) + "\n")
        return course

    def find(self, name: str, secret: bool = False) -> Path:
        if not (path := locate(self.file, name)).is_file():
            raise ValueError(f"there is no file {path}")
        self.named[name] = path
        if secret:
            self.secrets.append(path)
        return path

    def for_students(self, key: str, name: str) -> Path:
        with about(key):
            if any(map((path := self.find(name)).samefile, self.secrets)):
                raise ValueError(f"{name} holds secrets, so students must not get it")
        return path

    def handout_files(self, parts: Parts) -> Iterator[tuple[str, Path]]:
        for entry in self.config.handout.files:
            names = [entry]
            if (folder := locate(self.file, entry)).is_dir():
                names = [f"{plain_path(entry)}/{name}" for name in files_under(folder)]
            for name in names:
                yield name_in_handout(entry, name, parts), self.for_students("handout.files", name)

    def part(self, name: str, policy: PartPolicy) -> CoursePart:
        """Check each key that is set, and add to the part what that key names."""
        part = CoursePart(**asdict(policy), name=name, written=tuple(self.config.enabled))
        readers = {
            "folder": self.with_folder,
            "mutants": self.with_mutants,
            "cases": self.with_cases,
            "term": self.with_term,
        }
        for key, read in readers.items():
            if getattr(policy, key):
                with about(f"parts.{name}.{key}"):
                    part = read(part)
        if part.weights or part.prices or part.waive:
            _check_rubric(part)
        return part

    def with_folder(self, part: CoursePart) -> CoursePart:
        folder, path = plain_path(part.folder), locate(self.file, part.folder)
        self.find(f"{folder}/{PUBLIC_FILE}")
        solution = [f"{SOLUTION}/{name}" for name in files_under(path / SOLUTION)]
        for name in (TEXT_FILE, SECRET_FILE, *solution):
            if (path / name).is_file():
                self.find(f"{folder}/{name}", secret=name == SECRET_FILE)
        part = replace(part, own_folder=path)
        if not (ids := [check.id for check in part.staff.checks]):
            raise ValueError("the part has no checks")
        if twice := [each for each in ids if ids.count(each) > 1]:
            raise ValueError(f"two checks have the id {twice[0]!r}")
        return part

    def with_term(self, part: CoursePart) -> CoursePart:
        if not part.staff.draw or part.given:
            raise ValueError(
                f"{'a given' if part.staff.draw else 'this'} part draws nothing for a term"
            )
        if not re.fullmatch(r"\w[\w .-]{0,59}", part.term):
            raise ValueError('it names a file, so use letters, digits and hyphens: "2027-spring"')
        if not part.enabled:
            return part
        name = f"{part.name}-{part.term}.json"
        self.named[name] = locate(self.file, name)
        return replace(part, term_file=self.named[name])

    def with_mutants(self, part: CoursePart) -> CoursePart:
        """Note which of the course's own parts each edits. Leave it out if that part is off."""
        path = self.find(part.mutants, secret=True)
        with about(part.mutants):
            if not part.staff.validate_mutant:
                raise ValueError("this part takes no mutants")
            if not (mutants := read_toml(path)):
                raise ValueError(
                    "it holds no mutant. Begin each with its [name], or take this key out"
                )
        own, mutated = sorted(self.config.parts.keys() - part_names()), {}
        for name, table in list(mutants.items()):
            if not isinstance(table, dict):
                raise ValueError(
                    f"{part.mutants}: {name}: begin each mutant with its [name], in single brackets"
                )
            listed = table.get("parts")
            edited = next((each for each in own if isinstance(listed, list) and each in listed), "")
            if edited in self.config.on:
                mutated[name] = edited
            elif edited:
                del mutants[name]
        return replace(part, own_mutants=mutants, mutated=mutated)

    def with_cases(self, part: CoursePart) -> CoursePart:
        path, cases = self.find(part.cases, secret=True), dict[str, Table]()
        with about(part.cases):
            if not (validate := part.staff.validate_case):
                raise ValueError("this part takes no cases")
            for number, case in enumerate(_listed_cases(read_toml(path)), 1):
                try:
                    if (name := convert(case, AnyCase).name) in cases:
                        raise ValueError("an earlier case has the same name")
                    if part.staff.case_keys:
                        _check_keys(case, part.staff.case_keys)
                    cases[name] = case | dict(self.texts_of(case, part))
                    validate(cases[name])
                except (ValueError, TypeError) as error:
                    raise ValueError(f"case {case.get('name') or number!r}: {error}") from None
        return replace(part, own_cases=tuple(cases.values()))

    def texts_of(self, case: Table, part: CoursePart) -> Iterator[tuple[str, str]]:
        """Read each file that a case names: `maze_text` for `maze`. It lies beside the cases."""
        folder = posixpath.dirname(plain_path(part.cases))
        for key in (key for key in part.public.case_files if key in case):
            with about(key):
                name = posixpath.join(folder, plain_path(case[key]))
                path = self.find(name, secret=not case.get("public", True))
                if path.stat().st_size > MOST_BYTES:
                    raise ValueError(f"{path} is over {MOST_BYTES >> 20} MB")
                try:
                    yield f"{key}_text", path.read_text(encoding="utf-8-sig")
                except UnicodeDecodeError:
                    raise ValueError(f"{path} is not UTF-8 text: save it again as UTF-8") from None


def _listed_cases(tables: Table) -> tuple[Table, ...]:
    try:
        cases: tuple[Table, ...] = convert(tables, CasesFile).case
    except ValueError as error:
        raise ValueError(f"{error}. Begin each case with [[case]], in double brackets") from None
    if not cases:
        raise ValueError("it holds no case. Begin each with [[case]], or take this key out")
    return cases


def _check_keys(case: Table, keys: type) -> None:
    # msgspec refuses unknown keys only for its own structs, and students do not have msgspec.
    if unknown := case.keys() - {field.name for field in fields(keys)}:
        raise ValueError(f"{min(unknown)}: there is no such key")
    convert(case, keys)


def _check_rubric(part: CoursePart) -> None:
    weights = {check.id: check.weight for check in part.staff.checks}
    for key, kind, known in (
        ("weights", "check", weights),
        ("prices", "mistake", priceable(part.staff)),
        ("waive", "check", weights),
    ):
        if unknown := [each for each in getattr(part, key) if each not in known]:
            advice = f"choose from {', '.join(known)}" if known else "this part has none"
            raise ValueError(
                f"parts.{part.name}.{key}: there is no {kind} {unknown[0]!r}; {advice}"
            )
    if part.weights and not any((weights | part.weights).values()):
        raise ValueError(f"parts.{part.name}.weights: at least one check needs a weight above 0")


def _check_zone(name: str) -> None:
    """A name such as EST is refused too, because it stands for a zone with no summer time."""
    zones = sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")
    if name not in zones:
        ending = [zone for zone in zones if zone.lower().endswith(name.lower().replace(" ", "_"))]
        example = [*ending[: len(name) > 3], *get_close_matches(name, zones), "America/New_York"][0]
        raise ValueError(
            f'time_zone: there is no zone "{name}": name a region and a city, as in "{example}"'
        )
