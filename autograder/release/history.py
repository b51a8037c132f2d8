"""Reads what a git repository would give to anyone who clones it."""

from __future__ import annotations

import io
import subprocess
from pathlib import Path

from autograder import StaffError
from autograder.course.named import Files

IN_HISTORY = "in git's history"


def past_files(repository: Path) -> Files:
    """Return each version of each file that is committed on any branch, or is staged."""
    if repository.is_dir() and not (repository / "objects").exists():
        return {}
    objects = _git(repository, "rev-list", "--objects", "--all", "--indexed-objects")
    heading = "--batch=%(objecttype) %(objectname) %(objectsize) %(rest)"
    stream, files = io.BytesIO(_git(repository, "cat-file", heading, given=objects)), {}
    while line := stream.readline():
        kind, digest, size, name = line.decode(errors="replace").rstrip("\n").split(" ", 3)
        content = stream.read(int(size) + 1)[:-1]
        if kind == "blob":
            files[f"{name} ({digest[:8]} {IN_HISTORY})"] = content
    return files


def _git(repository: Path, *arguments: str, given: bytes = b"") -> bytes:
    command = ["git", f"--git-dir={repository}", *arguments]
    try:
        return subprocess.run(command, input=given, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        why = getattr(error, "stderr", b"").decode(errors="replace").strip() or error
        raise StaffError(
            f"cannot search {repository} for answers ({why}): install git, or move that folder"
        ) from None
