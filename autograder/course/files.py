"""Reads and writes the files of a course."""

from __future__ import annotations

import os
import posixpath
from pathlib import Path, PureWindowsPath

from autograder import ROOT, StaffError

OURS = ROOT / "solution"
STAND_ALONE = "given.py"  # in OURS, and in no handout: the version of each search that is given
PACKED = "course-files"  # the folder of the staff zip that holds the files which a course names
LITTER = ("~", ".orig", ".bak", "__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")

#: A folder held in memory: each file's path, with forward slashes, and its bytes.
Files = dict[str, bytes]


def locate(config_file: Path, name: str) -> Path:
    """Find a file that an assignment.toml names, in the course's folder or in its staff zip."""
    if config_file.parent == ROOT and (ROOT / PACKED).is_dir():
        return ROOT / packed_name(name)
    return config_file.parent / plain_path(name)


def plain_path(name: str) -> str:
    """Spell a path one way, though it was typed on Windows or with ./ in front."""
    return PureWindowsPath(name).as_posix()


def packed_name(name: str) -> str:
    """Where a named file lies in the staff zip, even one from outside the course's folder."""
    steps = posixpath.normpath(plain_path(name)).split("/")
    return posixpath.normpath(
        "/".join([PACKED, *({"..": "__up__", "": "__root__"}.get(step, step) for step in steps)])
    )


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


def _wanted(name: str) -> bool:
    return not name.startswith(".") and not name.endswith(LITTER)


def read_folder(folder: Path) -> Files:
    """Read a folder with Unix line ends, without what tools and editors leave in it."""
    return {name: unix_lines((folder / name).read_bytes()) for name in files_under(folder)}


def unix_lines(data: bytes) -> bytes:
    return data if b"\0" in data else data.replace(b"\r\n", b"\n")


def decode(data: bytes, label: str) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise StaffError(f"{label}, line {line}: not UTF-8 text: save it again as UTF-8") from None
    if "\0" in text:
        raise StaffError(f"{label} is not UTF-8 text: save it again as UTF-8")
    return text
