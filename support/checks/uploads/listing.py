"""Lists what is in an upload: a folder, a zip or a tar file, with any archives inside it.

The names, links and sizes in an archive are not trusted.
"""

from __future__ import annotations

import io
import os
import stat
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:  # most uploads hold no archive, and lab.py check should not wait for this
    import zipfile

MAX_ZIP_NESTING = 3
MAX_ZIP_BYTES = 100 * 2**20  # of one archive, and of all the archives inside archives together
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"}
VENV_MARK, CONDA_MARK = "pyvenv.cfg", "conda-meta"
VENV_FOLDERS = {"bin", "etc", "include", "lib64", "man", "share", "Include", "Lib", "Scripts"}
ENVIRONMENT_MARKS = {VENV_MARK, CONDA_MARK}
TAR_SUFFIXES = (".tar.gz", ".tgz", ".tar")
UNSUPPORTED_SUFFIXES = (".7z", ".rar", ".tar.bz2", ".tar.xz")
# Python unpacks the other methods without any bound on memory.
READABLE = (0, 8)  # stored and deflated
ENCRYPTED_FLAG, UTF_8_FLAG = 0x1, 0x800
IS_LINK = "is a link or special file, and was left out"
TOP = PurePosixPath()

Key = TypeVar("Key", bound=Hashable)


class Refused(Exception):
    """Part of an upload that we will not or cannot read. Its text says why."""


class TooLarge(Refused):
    """A file that is over a limit."""


@dataclass(frozen=True)
class Item:
    path: PurePosixPath  # within the upload; an archive counts as a folder
    size: int
    opener: Callable[[], IO[bytes]]
    nesting: int = 0  # the archives around it
    on_disk: Path | None = None  # if it is a file of its own, or one that such a notebook writes

    def read(self, most: int | None = None) -> bytes:
        """Raise Refused if it cannot be read, or has more than `most` bytes."""
        if most and self.size > most:
            limit = f"a file may be {most >> 20} MB at most"
            raise TooLarge(f"{self.path} was left out as too large: {limit}")
        try:
            with self.opener() as stream:
                return stream.read(self.size)  # never more than it claimed
        except Exception as error:  # a damaged archive fails in a dozen ways
            raise Refused(f"{self.path} cannot be read ({type(error).__name__})") from None


class Member(NamedTuple):
    """An entry of a folder or archive: a file if it has an opener, or else refused, or a folder."""

    name: PurePosixPath
    size: int = 0
    opener: Callable[[], IO[bytes]] | None = None
    refusal: str = ""
    on_disk: Path | None = None


class Bounds(NamedTuple):
    entries: int = 100_000  # names looked at, wanted or not
    depth: int = 20  # folders
    archive_bytes: int = MAX_ZIP_BYTES
    follow_links: bool = False  # to files: only a student's own folder can be trusted so
    skipped: Collection[str] = ()  # names at the top of a folder


class Upload:
    """The files of `source`. An archive is a single item until `open_zips` is called.

    Close an upload when its items have been read: those of a tar file wait on disk.
    """

    def __init__(self, source: Path | None = None, bounds: Bounds | None = None) -> None:
        self.bounds = bounds or Bounds()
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
        try:
            found = upload._walk(source) if source.is_dir() else upload._open(_file(source))
            upload._add(found, TOP, 0)
        except BaseException:
            upload.close()
            raise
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
        elif _is_installed(name, marks):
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
        waiting, marks = [TOP], set[PurePosixPath]()
        for folder in waiting:
            try:
                names = sorted(os.listdir(top / folder), key=lambda n: (n[-3:] != ".py", n))
            except OSError:
                yield Member(folder, refusal="cannot be read, and was left out")
                continue
            marks |= {folder / mark for mark in ENVIRONMENT_MARKS & {*names}}
            unwanted = () if folder.parts else self.bounds.skipped
            for path in (folder / n for n in names if not is_clutter(n) and n not in unwanted):
                name, real = _plain_path(str(path)), top / path
                is_followed = self.bounds.follow_links and os.path.isfile(real)
                status = real.stat() if is_followed else real.lstat()
                if stat.S_ISREG(status.st_mode):
                    yield Member(name, status.st_size, partial(io.FileIO, real), on_disk=real)
                elif stat.S_ISDIR(status.st_mode):
                    yield Member(name)
                    if len(name.parts) <= self.bounds.depth and not _is_installed(name, marks):
                        waiting.append(path)
                else:
                    yield Member(name, refusal=IS_LINK)

    def _open(self, item: Item) -> Iterator[Member]:
        name, most = item.path.name.lower(), self.bounds.archive_bytes
        if name.endswith(UNSUPPORTED_SUFFIXES):
            raise Refused(f"{item.path} was not opened: only .zip and .tar.gz files can be")
        if item.nesting >= MAX_ZIP_NESTING:
            raise Refused(f"{item.path} was not opened: zips may nest only {MAX_ZIP_NESTING} deep")
        self._zipped += item.size * bool(item.nesting)
        if max(item.size, self._zipped) > most:
            raise Refused(f"{item.path} was not opened: the limit is {most >> 20:,} MB")
        if name.endswith(TAR_SUFFIXES):
            from tempfile import mkdtemp

            self._scratch.append(Path(mkdtemp(prefix="unpacked-")))
            for entry in _tar_entries(item, self._scratch[-1], most - self._zipped):
                self._zipped += entry.size
                yield entry
        elif item.on_disk and item.size > MAX_ZIP_BYTES:  # a whole class, which staff vouch for
            yield from _zip_entries(item, item.on_disk)
        else:
            data = item.read()
            if (entries := data.count(b"PK\x01\x02")) > self.bounds.entries:
                self._count(entries)  # refuses them before they take up any memory
            yield from _zip_entries(item, item.on_disk or data)


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", *TAR_SUFFIXES, *UNSUPPORTED_SUFFIXES))


def is_clutter(name: str) -> bool:
    return name in CLUTTER or name.startswith(".")


def _is_installed(path: PurePosixPath, marks: Collection[PurePosixPath]) -> bool:
    """Is `path` a piece of a Python environment? `marks` are the upload's files that show one.

    After `python -m venv .` the work lies among those pieces, so a venv is not skipped whole.
    """
    for folder in path.parents if marks else ():
        first, *rest = path.parts[len(folder.parts) :]
        if folder / CONDA_MARK in marks and (folder.parts or first == CONDA_MARK):
            return True
        in_library = first == "lib" and len(rest) > 1
        if folder / VENV_MARK in marks and (first in {*VENV_FOLDERS, VENV_MARK} or in_library):
            return True
    return False


def _file(path: Path) -> Item:
    name, size = PurePosixPath(path.name), path.stat().st_size
    return Item(name, size, partial(io.FileIO, path), on_disk=path)


def _plain_path(name: str) -> PurePosixPath:
    """Undo what Windows does to slashes and macOS to accents."""
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _zip_entries(item: Item, source: Path | bytes) -> Iterator[Member]:
    """List the zip `item`, which is the file or the bytes `source`. Nothing is unpacked yet."""
    import zipfile

    try:
        archive = zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
    except Exception:
        raise Refused(
            f"{item.path} is not a readable zip file: it is damaged, cut short, or no zip at all"
        ) from None
    open_member: Callable[[zipfile.ZipInfo], IO[bytes]] = archive.open
    if isinstance(source, Path):
        archive.close()
        open_member = partial(_open_member, source, source.stat().st_mtime_ns)
    for entry in archive.infolist():
        name = _plain_path(entry.filename)
        if not entry.flag_bits & UTF_8_FLAG:  # macOS and Linux write UTF-8 without saying so
            with suppress(UnicodeError):
                name = _plain_path(entry.filename.encode("cp437").decode())
        if entry.filename.endswith(("/", "\\")):
            yield Member(name)
        elif stat.S_ISLNK(entry.external_attr >> 16):
            yield Member(name, refusal=IS_LINK)
        elif entry.flag_bits & ENCRYPTED_FLAG:
            yield Member(name, refusal="needs a password: make a zip without one")
        elif entry.compress_type not in READABLE:
            yield Member(name, refusal="uses an unusual compression: make an ordinary zip")
        else:
            yield Member(name, entry.file_size, partial(open_member, entry))


def _open_member(path: Path, version: int, entry: zipfile.ZipInfo) -> IO[bytes]:
    return _open_zip(path, version, os.getpid()).open(entry)


@lru_cache(maxsize=1)
def _open_zip(path: Path, version: int, pid: int) -> zipfile.ZipFile:
    """Open a zip once in each process: forked ones would share its position."""
    import zipfile

    return zipfile.ZipFile(path)


def _tar_entries(item: Item, scratch: Path, most_bytes: int) -> Iterator[Member]:
    """List the tar file `item`. It can only be read in order, so its files wait in `scratch`."""
    import shutil
    import tarfile

    try:
        with item.opener() as stream, tarfile.open(fileobj=stream, mode="r|*") as archive:
            for member in archive:
                name, kept = _plain_path(member.name), scratch / str(member.offset)
                if member.offset_data + member.size > most_bytes:
                    limit = f"{most_bytes >> 20:,} MB"
                    raise Refused(f"{item.path} was read only in part: it unpacks to over {limit}")
                if member.isdir() or any(map(is_clutter, name.parts)):
                    yield Member(name)
                elif member.isreg() and not member.issparse():
                    with kept.open("wb") as copy:
                        shutil.copyfileobj(archive.extractfile(member), copy)  # type: ignore[arg-type]
                    yield Member(name, member.size, partial(io.FileIO, kept))
                else:
                    yield Member(name, refusal=IS_LINK)
    except (tarfile.TarError, EOFError, ValueError, RecursionError):
        raise Refused(
            f"{item.path} is not a readable tar file: it is damaged, cut short, or no tar at all"
        ) from None
