"""Finds the submissions in an export or a folder of clones, zipped or not."""

from __future__ import annotations

import os
import stat
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import IO

from autograder import StaffError
from autograder.intake import MAX_FILE_BYTES
from autograder.intake.upload import (
    MAX_DEPTH,
    MAX_ENTRIES,
    MAX_ZIP_BYTES,
    READABLE,
    entry_name,
    is_clutter,
)

METADATA = "submission_metadata.yml"


@dataclass(frozen=True)
class Class:
    """A folder of submissions: `inside`, within the folder or zip `path`."""

    path: Path
    inside: PurePosixPath
    folders: list[str]
    files: list[str]

    @property
    def sources(self) -> list[Source]:
        zips = [name for name in self.files if name.lower().endswith(".zip")]
        return [Source(self.path, self.inside / name) for name in sorted(self.folders + zips)]

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        if self.path.is_dir():
            with (self.path / self.inside / name).open("rb") as stream:
                yield stream
        else:
            with zipfile.ZipFile(self.path) as archive:
                [entry, *_] = (e for e in archive.infolist() if entry_name(e) == self.inside / name)
                yield archive.open(entry)


@dataclass(frozen=True)
class Source:
    """One submission."""

    path: Path
    inside: PurePosixPath

    @property
    def name(self) -> str:
        return self.inside.name

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        if self.path.is_dir():
            yield self.path / self.inside
            return
        with tempfile.TemporaryDirectory(prefix="searchlab-") as folder:
            archive, members = _index(self.path, len(self.inside.parts), os.getpid())
            _unpack(archive, members[self.inside.parts], Path(folder))
            yield Path(folder, self.inside)


def find_class(path: Path, out: Path) -> Class:
    if not path.exists():
        raise StaffError(f"{path} does not exist")
    if out.resolve() == path.resolve():
        raise StaffError("--out must be another folder than the submissions'")
    try:
        found = _listing(path, PurePosixPath(), out)
        # An export, or a zipped folder of clones, is wrapped in one folder.
        while len(found.sources) == len(found.folders) == 1 and METADATA not in found.files:
            inner = _listing(path, found.inside / found.folders[0], out)
            wrapper = path.is_file() or inner.inside.name.endswith("_export")
            if METADATA not in inner.files and (_has_code(inner) or not wrapper):
                break
            found = inner
    except zipfile.BadZipFile:
        raise StaffError(f"{path} is neither a folder nor a readable zip") from None
    if _has_code(found):
        raise StaffError(f"{path} looks like one submission: use searchlab grade")
    if not found.sources:
        raise StaffError(f"{path} holds no submissions: each must be a folder or a zip")
    return found


def _has_code(found: Class) -> bool:
    return not {"search.py", "eight_puzzle.py", "lab.py"}.isdisjoint(found.files)


def _listing(path: Path, inside: PurePosixPath, out: Path) -> Class:
    if path.is_dir():
        children = (path / inside).iterdir()
        kinds = {
            c.name: c.is_dir() for c in children if not out.resolve().is_relative_to(c.resolve())
        }
    else:
        with zipfile.ZipFile(path) as archive:
            names = [(entry_name(entry), entry.is_dir()) for entry in archive.infolist()]
        depth = len(inside.parts)
        kinds = {
            name.parts[depth]: folder or len(name.parts) > depth + 1
            for name, folder in names
            if inside in name.parents and not name.is_absolute()
        }
    wanted = sorted(name for name in kinds if not is_clutter(name))
    return Class(path, inside, [n for n in wanted if kinds[n]], [n for n in wanted if not kinds[n]])


@cache
def _index(
    path: Path, depth: int, pid: int
) -> tuple[zipfile.ZipFile, dict[tuple[str, ...], list[zipfile.ZipInfo]]]:
    """Open the zip once in each process, and group its entries by submission."""
    archive, members = zipfile.ZipFile(path), defaultdict(list)
    for entry in archive.infolist():
        parts = entry_name(entry).parts
        hidden = ".." in parts or any(map(is_clutter, parts[depth:]))
        if not (hidden or stat.S_ISLNK(entry.external_attr >> 16)):
            members[parts[:depth]].append(entry)
    return archive, members


def _unpack(archive: zipfile.ZipFile, entries: list[zipfile.ZipInfo], folder: Path) -> None:
    """Write one submission. A file over its limit is cut just past it, for intake to refuse."""
    room = 2 * MAX_ZIP_BYTES
    entries = sorted(entries, key=lambda e: (not e.filename.endswith(".py"), e.file_size))
    for entry in entries[:MAX_ENTRIES]:
        target = folder.joinpath(*entry_name(entry).parts)
        limit = MAX_ZIP_BYTES if target.suffix.lower() == ".zip" else MAX_FILE_BYTES
        size = min(entry.file_size, limit + 1)
        if entry.compress_type not in READABLE:
            raise ValueError(f"{entry.filename} uses an unusual compression")
        if size <= room and len(entry_name(entry).parts) <= 2 * MAX_DEPTH:
            room -= size
            with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                (target if entry.is_dir() else target.parent).mkdir(parents=True, exist_ok=True)
                with archive.open(entry) as stream:
                    target.write_bytes(stream.read(size))
