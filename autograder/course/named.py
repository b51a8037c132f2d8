"""The files that an assignment.toml names. No other file of the course's folder is ever read."""

from __future__ import annotations

import os
from pathlib import Path

from autograder.course.cases import cases_of, files_of_case
from autograder.course.config import Config, plain_path
from autograder.course.parts import PUBLIC_FILE, SECRET_FILE, SOLUTION, TEXT_FILE
from autograder.course.terms import term_files

LITTER = ("~", ".orig", ".bak", "__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")


#: A folder held in memory: each file's path, with forward slashes, and its bytes.
Files = dict[str, bytes]


def write_files(folder: Path, files: Files) -> None:
    """Fill a temporary folder. What the user keeps goes through an OutputFolder."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def files_under(folder: Path) -> list[str]:
    """List a folder's files at any depth, without what tools and editors leave in it."""
    found = []
    for here, folders, files in os.walk(folder):
        folders[:] = filter(_wanted, folders)
        inner = Path(here).relative_to(folder).as_posix()
        found += [f"{inner}/{name}".removeprefix("./") for name in filter(_wanted, files)]
    return sorted(found)


def handout_files(config: Config, entry: str) -> list[str]:
    """Expand one entry of handout.files, which may be a folder."""
    if config.path(entry).is_dir():
        return [f"{plain_path(entry)}/{name}" for name in files_under(config.path(entry))]
    return [entry]


def secret_files(config: Config) -> list[str]:
    """Those that hold cases, mutants or a part's answers."""
    names = [name for part in config.parts.values() for name in (part.cases, part.mutants) if name]
    names += _case_files(config, public=False)
    for folder in _own_folders(config):
        names += [f"{folder}/{SECRET_FILE}"] * config.path(f"{folder}/{SECRET_FILE}").is_file()
    return names


def named_files(config: Config) -> list[str]:
    """List them all, as `config.path` takes them."""
    names = [
        *config.texts.values(),
        *_case_files(config, public=True),
        *term_files(config).values(),
    ]
    names += [name for entry in config.handout.files for name in handout_files(config, entry)]
    for folder in _own_folders(config):
        solution = [f"{SOLUTION}/{n}" for n in files_under(config.path(folder) / SOLUTION)]
        inside = (f"{folder}/{name}" for name in (PUBLIC_FILE, TEXT_FILE, *solution))
        names += [name for name in inside if config.path(name).is_file()]
    return list(dict.fromkeys([*names, *secret_files(config)]))


def _case_files(config: Config, public: bool) -> list[str]:
    return [
        file
        for part in config.parts
        for case in cases_of(config, part)
        if case.get("public", True) == public
        for file in files_of_case(config, part, case).values()
    ]


def _own_folders(config: Config) -> list[str]:
    return [plain_path(part.folder) for part in config.parts.values() if part.folder]


def _wanted(name: str) -> bool:
    return not name.startswith(".") and not name.endswith(LITTER)
