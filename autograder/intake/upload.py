"""Lists what is in an upload, folder or zip, without trusting its names, links or sizes."""

from __future__ import annotations

import io
import os
import stat
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

MAX_ENTRIES = 100_000  # names looked at, wanted or not
MAX_DEPTH = 20  # folders
MAX_ZIP_NESTING = 3
MAX_ZIP_BYTES = 100 * 2**20  # of one zip file, and of all the zips inside zips together
# Python unpacks the other methods without any bound on memory.
READABLE = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules"}
ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}


class Refused(Exception):
    """Part of an upload that we will not or cannot read."""


@dataclass(frozen=True)
class Item:
    path: PurePosixPath  # within the upload; a zip counts as a folder
    size: int
    opener: Callable[[], IO[bytes]]
    nesting: int = 0  # the zips around it

    def read(self) -> bytes:
        try:
            with self.opener() as stream:
                return stream.read(self.size)  # never more than it claimed
        except Exception as error:  # a damaged or encrypted zip fails in a dozen ways
            raise Refused(f"{self.path} cannot be read ({type(error).__name__})") from None


class Upload:
    def __init__(self, source: Path) -> None:
        self.notes: list[str] = []
        self._entries = self._zipped = 0
        self.items: list[Item] = []
        if source.is_dir():
            self._add(self._folder(source))
        else:
            self.items = [
                Item(PurePosixPath(source.name), source.stat().st_size, partial(io.FileIO, source))
            ]

    def open_zips(self) -> bool:
        """Replace each zip by its contents, one level deep. Return whether there was one."""
        zips = [item for item in self.items if item.path.suffix.lower() == ".zip"]
        self.items = [item for item in self.items if item.path.suffix.lower() != ".zip"]
        for item in sorted(zips, key=lambda item: item.size):
            self._add(self._zip(item))
        return bool(zips)

    def _add(self, found: Iterator[Item]) -> None:
        try:
            for item in found:
                self.items.append(item)
        except Refused as refusal:
            self.notes.append(f"{refusal}.")

    def _count(self, more: int) -> None:
        self._entries += more
        if self._entries > MAX_ENTRIES:
            raise Refused(f"The upload has more than {MAX_ENTRIES:,} files, so some were not read")

    def _folder(self, top: Path) -> Iterator[Item]:
        for here, folders, files in os.walk(top):
            self._count(len(folders) + len(files))
            inside = PurePosixPath(Path(here).relative_to(top))
            if len(inside.parts) > MAX_DEPTH:
                self.notes.append(f"Folders nested more than {MAX_DEPTH} deep were left out.")
            if len(inside.parts) > MAX_DEPTH or (
                inside.parts and ENVIRONMENT_MARKS & {*folders, *files}
            ):
                folders.clear()
                continue
            folders[:] = sorted(name for name in folders if not is_clutter(name))
            for name in sorted([*folders, *(name for name in files if not is_clutter(name))]):
                status = os.lstat(path := Path(here, name))
                if stat.S_ISREG(status.st_mode):
                    yield Item(inside / name, status.st_size, partial(io.FileIO, path))
                elif not stat.S_ISDIR(status.st_mode):
                    self.notes.append(
                        f"{inside / name} is a link or special file, and was left out."
                    )

    def _zip(self, item: Item) -> Iterator[Item]:
        if item.nesting >= MAX_ZIP_NESTING:
            raise Refused(f"{item.path} was not opened: zips may nest only {MAX_ZIP_NESTING} deep")
        self._zipped += item.size * bool(item.nesting)
        if max(item.size, self._zipped) > MAX_ZIP_BYTES:
            raise Refused(f"{item.path} was not opened: the limit is {MAX_ZIP_BYTES >> 20} MB")
        data = item.read()
        self._count(data.count(b"PK\x01\x02"))  # its entries, before they take up any memory
        try:
            archive = zipfile.ZipFile(io.BytesIO(data) if item.nesting else item.opener())
        except Exception:
            raise Refused(f"{item.path} is not a readable zip file") from None
        names = [(entry, entry_name(entry)) for entry in archive.infolist()]
        environments = {
            name.parts[:index]
            for _, name in names
            for index, part in enumerate(name.parts[:MAX_DEPTH])
            if index and part in ENVIRONMENT_MARKS
        }
        for entry, name in names:
            if name.is_absolute() or ".." in name.parts or stat.S_ISLNK(entry.external_attr >> 16):
                self.notes.append(f"{name} is a link or leads outside the zip, and was left out.")
            elif len(name.parts) > MAX_DEPTH:
                self.notes.append(f"Folders nested more than {MAX_DEPTH} deep were left out.")
            elif (
                entry.filename.endswith(("/", "\\"))
                or not name.parts
                or any(map(is_clutter, name.parts))
            ):
                continue
            elif entry.compress_type not in READABLE:
                raise Refused(f"{item.path} uses an unusual compression: make an ordinary zip")
            elif not any(name.parts[:index] in environments for index in range(len(name.parts))):
                opener = partial(archive.open, entry)
                yield Item(item.path / name, entry.file_size, opener, item.nesting + 1)


def entry_name(entry: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(entry.filename.replace("\\", "/"))


def is_clutter(name: str) -> bool:
    return name in CLUTTER or name.startswith(".")
