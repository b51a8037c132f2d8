"""Reads the entries of a zip or a tar file, without trusting their names, links or sizes."""

from __future__ import annotations

import io
import os
import stat
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, NamedTuple

from support.checks.uploads.items import Item, Refused, is_clutter

if TYPE_CHECKING:  # most uploads hold no archive, and lab.py check should not wait for this
    import zipfile

TAR_SUFFIXES = (".tar.gz", ".tgz", ".tar")
UNSUPPORTED_SUFFIXES = (".7z", ".rar", ".tar.bz2", ".tar.xz")
# Python unpacks the other methods without any bound on memory.
READABLE = (0, 8)  # stored and deflated
ENCRYPTED_FLAG, UTF_8_FLAG = 0x1, 0x800
IS_LINK = "is a link or special file, and was left out"


class Member(NamedTuple):
    """A file, if it has an opener. Otherwise a folder, or something left out for a reason."""

    name: PurePosixPath
    size: int = 0
    opener: Callable[[], IO[bytes]] | None = None
    refusal: str = ""
    on_disk: Path | None = None


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", *TAR_SUFFIXES, *UNSUPPORTED_SUFFIXES))


def plain_path(name: str) -> PurePosixPath:
    """Undo what Windows does to slashes and macOS to accents."""
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def entry_name(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & UTF_8_FLAG:  # macOS and Linux write UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return plain_path(name)


def zip_entries(item: Item, source: Path | bytes) -> Iterator[Member]:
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
        name = entry_name(entry)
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


def tar_entries(item: Item, scratch: Path, most_bytes: int) -> Iterator[Member]:
    """List the tar file `item`. It can only be read in order, so its files wait in `scratch`."""
    import shutil
    import tarfile

    try:
        with item.opener() as stream, tarfile.open(fileobj=stream, mode="r|*") as archive:
            for member in archive:
                name, kept = plain_path(member.name), scratch / str(member.offset)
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
