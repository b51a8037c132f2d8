"""One file of an upload, and the names that are never a student's work."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"}
VENV_MARK, CONDA_MARK = "pyvenv.cfg", "conda-meta"
VENV_FOLDERS = {"bin", "etc", "include", "lib64", "man", "share", "Include", "Lib", "Scripts"}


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

    def read(self) -> bytes:
        try:
            with self.opener() as stream:
                return stream.read(self.size)  # never more than it claimed
        except Exception as error:  # a damaged archive fails in a dozen ways
            raise Refused(f"{self.path} cannot be read ({type(error).__name__})") from None


def is_clutter(name: str) -> bool:
    return name in CLUTTER or name.startswith(".")


def is_installed(path: PurePosixPath, marks: Collection[PurePosixPath]) -> bool:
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
