"""Lists what is in an upload: a folder, a zip or a tar file, with any archives inside it."""

from __future__ import annotations

import io
import os
import stat
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import TypeVar

from support.checks.uploads import archives
from support.checks.uploads.archives import Member, is_archive
from support.checks.uploads.items import (
    CONDA_MARK,
    VENV_MARK,
    Item,
    Refused,
    is_clutter,
    is_installed,
)

MAX_ENTRIES = 100_000  # names looked at, wanted or not
MAX_DEPTH = 20  # folders
MAX_ZIP_NESTING = 3
MAX_ZIP_BYTES = 100 * 2**20  # of one archive, and of all the archives inside archives together
ENVIRONMENT_MARKS = {VENV_MARK, CONDA_MARK}
TOP = PurePosixPath()

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Bounds:
    entries: int
    depth: int
    archive_bytes: int
    follow_links: bool = False  # to files: only a student's own folder can be trusted so
    skipped: Collection[str] = ()  # names at the top of a folder


class Upload:
    """The files of `source`. An archive is a single item until `open_zips` is called.

    Close an upload when its items have been read: those of a tar file wait on disk.
    """

    def __init__(self, source: Path | None = None, bounds: Bounds | None = None) -> None:
        self.bounds = bounds or Bounds(MAX_ENTRIES, MAX_DEPTH, MAX_ZIP_BYTES)
        self.items: list[Item] = []
        self.folders: set[PurePosixPath] = set()  # empty ones too
        self.notes: list[str] = []  # on all that was left out
        self._left_out: list[tuple[PurePosixPath, str]] = []
        self._entries = self._zipped = 0
        self._scratch: list[Path] = []
        if source and source.is_dir():
            self._add_or_note(self._walk(source), TOP, 0)
        elif source:
            self.items = [_file(source)]

    @classmethod
    def inside(cls, source: Path, bounds: Bounds | None = None) -> Upload:
        """List a folder or an archive from its top. Raise Refused unless all of it is listed."""
        upload = cls(None, bounds)
        with ExitStack() as on_failure:
            on_failure.callback(upload.close)
            found = upload._walk(source) if source.is_dir() else upload._open(_file(source))
            upload._add(found, TOP, 0)
            on_failure.pop_all()
        return upload

    def split(
        self, owner: Callable[[PurePosixPath], tuple[Key, PurePosixPath] | None]
    ) -> dict[Key, Upload]:
        """Share the files out. `owner(path)` says whose a file is and its path there, or None."""
        shares: dict[Key, Upload] = defaultdict(Upload)
        for item in self.items:
            if place := owner(item.path):
                shares[place[0]].items.append(replace(item, path=place[1]))
        for path, why in self._left_out:
            if place := owner(path):
                shares[place[0]]._leave_out(place[1], why)
        return dict(shares)

    def open_zips(self) -> bool:
        """Replace each archive by its contents, one level deep. Return whether there was one."""
        packed = [item for item in self.items if is_archive(item.path.name)]
        self.items = [item for item in self.items if not is_archive(item.path.name)]
        for item in sorted(packed, key=lambda item: item.size):
            self._add_or_note(self._open(item), item.path, item.nesting + 1)
        return bool(packed)

    def close(self) -> None:
        while self._scratch:
            from shutil import rmtree

            rmtree(self._scratch.pop(), ignore_errors=True)

    def _add_or_note(self, found: Iterable[Member], top: PurePosixPath, nesting: int) -> None:
        try:
            self._add(found, top, nesting)
        except Refused as refusal:
            self.notes.append(f"{refusal}.")

    def _add(self, found: Iterable[Member], top: PurePosixPath, nesting: int) -> None:
        entries, marks = list[Member](), set[PurePosixPath]()
        try:
            for entry in found:
                self._count(1)
                entries.append(entry)
                for index, part in enumerate(parts := entry.name.parts[: self.bounds.depth]):
                    if part in ENVIRONMENT_MARKS:
                        marks.add(PurePosixPath(*parts[: index + 1]))
        finally:  # what came before a refusal is still good
            for entry in entries:
                self._sort_out(entry, top, nesting, marks)

    def _sort_out(
        self, entry: Member, top: PurePosixPath, nesting: int, marks: set[PurePosixPath]
    ) -> None:
        name, depth = entry.name, self.bounds.depth
        if name.is_absolute() or ".." in name.parts:
            self._leave_out(name, "leads outside the zip, and was left out")
        elif len(name.parts) > depth:
            why = f"holds folders nested more than {depth} deep, which were left out"
            self._leave_out(top.joinpath(*name.parts[:3]), why)
        elif any(map(is_clutter, name.parts)):
            self.folders.add(top.joinpath(*takewhile(lambda p: not is_clutter(p), name.parts)))
        elif is_installed(name, marks):
            pass
        elif entry.refusal:
            self._leave_out(top / name, entry.refusal)
        elif entry.opener and name.parts:
            self.items.append(Item(top / name, entry.size, entry.opener, nesting, entry.on_disk))
        else:
            self.folders.add(top / name)

    def _leave_out(self, path: PurePosixPath, why: str) -> None:
        self._left_out.append((path, why))
        self.notes.append(f"{path} {why}.")

    def _count(self, more: int) -> None:
        self._entries += more
        if self._entries > (most := self.bounds.entries):
            raise Refused(f"The upload has more than {most:,} files, so some were not read")

    def _walk(self, top: Path) -> Iterator[Member]:
        """Shallow files come first, so that bulk further down cannot crowd them out."""
        waiting, marks = [Path()], set[PurePosixPath]()
        for folder in waiting:
            try:
                names = sorted(os.listdir(top / folder), key=lambda n: (n[-3:] != ".py", n))
            except OSError:
                yield Member(
                    PurePosixPath(*folder.parts), refusal="cannot be read, and was left out"
                )
                continue
            marks |= {PurePosixPath(*folder.parts, mark) for mark in ENVIRONMENT_MARKS & {*names}}
            unwanted = () if folder.parts else self.bounds.skipped
            for path in (folder / n for n in names if not is_clutter(n) and n not in unwanted):
                name, status = archives.plain_path(path.as_posix()), (top / path).lstat()
                if self.bounds.follow_links and os.path.isfile(top / path):
                    status = (top / path).stat()
                if stat.S_ISREG(status.st_mode):
                    yield Member(
                        name, status.st_size, partial(io.FileIO, top / path), on_disk=top / path
                    )
                elif stat.S_ISDIR(status.st_mode):
                    yield Member(name)
                    if len(name.parts) <= self.bounds.depth and not is_installed(name, marks):
                        waiting.append(path)
                else:
                    yield Member(name, refusal=archives.IS_LINK)

    def _open(self, item: Item) -> Iterator[Member]:
        name, most = item.path.name.lower(), self.bounds.archive_bytes
        if name.endswith(archives.UNSUPPORTED_SUFFIXES):
            raise Refused(f"{item.path} was not opened: only .zip and .tar.gz files can be")
        if item.nesting >= MAX_ZIP_NESTING:
            raise Refused(f"{item.path} was not opened: zips may nest only {MAX_ZIP_NESTING} deep")
        self._zipped += item.size * bool(item.nesting)
        if max(item.size, self._zipped) > most:
            raise Refused(f"{item.path} was not opened: the limit is {most >> 20:,} MB")
        if name.endswith(archives.TAR_SUFFIXES):
            from tempfile import mkdtemp

            self._scratch.append(Path(mkdtemp(prefix="unpacked-")))
            for entry in archives.tar_entries(item, self._scratch[-1], most - self._zipped):
                self._zipped += entry.size
                yield entry
        elif item.on_disk and item.size > MAX_ZIP_BYTES:  # a whole class, which staff vouch for
            yield from archives.zip_entries(item, item.on_disk)
        else:
            data = item.read()
            if (entries := data.count(b"PK\x01\x02")) > self.bounds.entries:
                self._count(entries)  # refuses them before they take up any memory
            yield from archives.zip_entries(item, item.on_disk or data)


def _file(path: Path) -> Item:
    return Item(
        PurePosixPath(path.name), path.stat().st_size, partial(io.FileIO, path), on_disk=path
    )
