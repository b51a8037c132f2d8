"""Finds a submission's files as Windows does: in any case, and with either kind of slash."""

from __future__ import annotations

import builtins
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

from support.checks.worker.errors import FOLDER

# All other ways to reach a file go through these. Python 3.10's Path keeps its own copies.
LOOKUPS = (
    *((builtins, "open"), (io, "open"), (os, "stat"), (os, "listdir"), (os, "scandir")),
    *((Path, "open"), (Path, "stat")),
)
_listdir = os.listdir


def forgive_spelling() -> None:
    numpy_files = sys.modules.get("numpy.lib._datasource")  # has a copy too, once it is imported
    lookups = (*LOOKUPS, (numpy_files, "open")) if numpy_files else LOOKUPS
    for owner, name in lookups if os.name != "nt" else ():
        strict = getattr(owner, name)
        setattr(owner, name, lenient := _lenient(strict))
        for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if strict in able:
                able.add(lenient)


def _lenient(strict: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(strict)
    def lenient(*arguments: Any, **keywords: Any) -> Any:
        try:
            return strict(*arguments, **keywords)
        except FileNotFoundError:
            found = _spellings(arguments[0]) if arguments and not keywords.get("dir_fd") else []
            if not found:
                raise
        path = Path(min(found)) if isinstance(arguments[0], Path) else min(found)
        return strict(path, *arguments[1:], **keywords)

    return lenient


def _spellings(path: Any) -> list[str]:
    """List what is in the submission and differs from `path` only in its case and slashes."""
    whole = os.path.abspath(os.fsdecode(path).replace("\\", "/"))
    found = [FOLDER] if whole.startswith(FOLDER) else []
    for step in whole.removeprefix(FOLDER).casefold().split("/"):
        folders, found = found, []
        for folder in folders:
            with suppress(OSError):
                names = (name for name in _listdir(folder) if name.casefold() == step)
                found += [os.path.join(folder, name) for name in names]
    return found
